"""What replies are billed for, and what that costs."""

from collections.abc import Mapping
from typing import TYPE_CHECKING

from pydantic import Field

from metagauge.core.section import Section

if TYPE_CHECKING:
    from metagauge.models.exchange import Reply
    from metagauge.models.store.records import Record

CACHE_WRITE_MARKUP = 1.25
BATCH = "batch_"
TOKENS = ("input_tokens", "cached_tokens", "cache_write_tokens", "output_tokens")


def bill(reply: "Reply | Record", description: str) -> dict[str, int]:
    """The reply's `TOKENS`, which add up over replies.

    A reply without token counts is `unmetered`, and `unmetered_input` bounds its prompt, since no
    token is shorter than a byte. A reply from a batch has every count again, under `batch_`.
    """
    counts = {name: getattr(reply, name) for name in TOKENS}
    wrote = bool(reply.text or reply.reasoning)
    # An error that is stored as the prompt's outcome names no model, and is not billed.
    answered = wrote or reply.model_version or reply.outcome in ("ok", "empty")
    if answered and (not reply.input_tokens or (wrote and not reply.output_tokens)):
        counts |= unmetered(description)
    return as_batched(counts) if reply.batched else counts


def unmetered(description: str) -> dict[str, int]:
    return {"unmetered": 1, "unmetered_input": len(description)}


def as_batched(counts: dict[str, int]) -> dict[str, int]:
    return counts | {BATCH + name: count for name, count in counts.items()}


class Prices(Section):
    """Per million tokens, in the currency of `budget`."""

    input: float = Field(ge=0)
    output: float = Field(ge=0)
    cached_input: float | None = Field(default=None, ge=0)
    cache_write: float | None = Field(default=None, ge=0)
    batch_discount: float = Field(default=0.5, ge=0, le=1)

    def cost(self, counts: Mapping[str, float], output_cap: int, part: str = "") -> float:
        """Of summed `bill`s, without a discount. Unmetered replies cost the most that they can."""
        read, cached, cache_write, written = (counts.get(part + name, 0) for name in TOKENS)
        write_price = self.cache_write
        if write_price is None:
            write_price = CACHE_WRITE_MARKUP * self.input
        cached_price = self.input if self.cached_input is None else self.cached_input
        return (
            (read - cached - cache_write) * self.input
            + cached * cached_price
            + cache_write * write_price
            + counts.get(f"{part}unmetered_input", 0) * max(self.input, write_price)
            + (written + counts.get(f"{part}unmetered", 0) * output_cap) * self.output
        ) / 1e6
