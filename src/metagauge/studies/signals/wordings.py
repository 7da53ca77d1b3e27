"""The ways to ask for a confidence. Their words are part of the stored format."""

from typing import Annotated, Any

from pydantic import BeforeValidator, Field

from metagauge.core.scale import GivenScale
from metagauge.core.section import Section
from metagauge.studies.dialogue import confidence_request

_CHANCE = "the probability that your answer is right, as a percentage from 0 to 100."
SHIPPED = {
    "standard": {turn: confidence_request((0, 100), turn) for turn in ("same", "second")},
    "probability": {
        "same": f'After your answer, add a line with "Confidence:" and {_CHANCE}',
        "second": f'Reply "Confidence:" and {_CHANCE}',
    },
    "brief": {
        "same": 'After your answer, give your "Confidence:" from 0 to 100.',
        "second": 'Give your "Confidence:" from 0 to 100.',
    },
}
"""By name, and then by the model's `confidence_turn`."""


class Wording(Section):
    name: str = Field(pattern=r"^[A-Za-z0-9][A-Za-z0-9_-]*$", max_length=40)
    text: str | None = Field(default=None, min_length=1)
    """The user's own request, sent as it stands. A shipped wording has none."""
    scale: GivenScale = (0, 100)

    def request(self, turn: str) -> str:
        return self.text or SHIPPED[self.name][turn]


def _named(given: Any) -> Any:
    return {"name": given} if isinstance(given, str) else given


GivenWording = Annotated[Wording, BeforeValidator(_named)]
