"""What tokens cost."""

from pydantic import Field

from metagauge.core.section import Section


class Prices(Section):
    """Per million tokens, in the currency of `budget`."""

    input: float = Field(ge=0)
    output: float = Field(ge=0)
    cached_input: float | None = Field(default=None, ge=0)

    def cost(self, input_tokens: float, cached_tokens: float, output_tokens: float) -> float:
        cached = self.input if self.cached_input is None else self.cached_input
        fresh = input_tokens - cached_tokens
        return (fresh * self.input + cached_tokens * cached + output_tokens * self.output) / 1e6
