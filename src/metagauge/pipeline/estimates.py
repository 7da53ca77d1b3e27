"""From the counts of dry runs to a model's tokens and cost."""

import math
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from metagauge.config.schema import Config
from metagauge.core import layout
from metagauge.models.prices import as_batched
from metagauge.models.settings import ModelSettings
from metagauge.models.store.replies import ReplyStore

CHARACTERS_PER_TOKEN = 4
TOKENS_PER_MESSAGE = 4
ENOUGH_REPLIES = 10
"""With this many stored, their token counts replace the rules of thumb."""
STANDARD_ERRORS = 2
REPAIR_GROWTH = 2
"""A guess at how many times as long a truncated reply is when it may go on."""


class Span(NamedTuple):
    low: float = 0
    high: float = 0
    likely: float = 0

    @classmethod
    def over(cls, values: Sequence[float]) -> "Span":
        """Of dry runs, the first of which is the typical one."""
        return cls(min(values), max(values), values[0])

    @classmethod
    def total(cls, spans: Iterable["Span"]) -> "Span":
        return cls(*map(sum, zip(*spans, strict=True)))


@dataclass(frozen=True)
class Entry:
    study: str
    stored: int
    pending: int
    to_send: Span
    input_tokens: Span
    output_tokens: Span
    items: int = 0
    rated: int = 0
    """The most items that get a confidence in one condition."""
    cut: int = 0
    """The truncated replies that will be asked again."""


@dataclass(frozen=True)
class ModelPlan:
    config: Config
    """With each model at a level that its pilot has chosen, or may choose."""
    model: ModelSettings
    entries: list[Entry]
    measured: int
    """The stored replies with token counts, which show how much it writes."""
    whole_cost: Mapping[str, float]
    """By study, the likely cost of all its requests, were none of them stored."""

    @property
    def unmeasured(self) -> bool:
        return self.model.billed and self.measured < ENOUGH_REPLIES

    @property
    def total(self) -> Entry:
        stored = sum(entry.stored for entry in self.entries)
        pending = sum(entry.pending for entry in self.entries)
        to_send = Span.total(entry.to_send for entry in self.entries)
        read = Span.total(entry.input_tokens for entry in self.entries)
        written = Span.total(entry.output_tokens for entry in self.entries)
        return Entry("all", stored, pending, to_send, read, written)

    def cost(self, entry: Entry) -> Span | None:
        if self.model.billed and self.model.pricing is None and entry.to_send.high:
            return None
        ends = zip(entry.input_tokens, entry.output_tokens, strict=True)
        return Span(*(_cost(self.model, read, written) for read, written in ends))

    def spent(self) -> Counter[str]:
        """The bill for everything in the store."""
        with ReplyStore(layout.path(layout.STORES) / self.model.name, read_only=True) as store:
            return store.usage()


def model_plan(
    config: Config, name: str, outcomes: Mapping[str, Sequence[Counter[str]]]
) -> ModelPlan:
    """`outcomes` has, by study, the model's counts in each dry run."""
    model = config.every_model[name]
    overall: Counter[str] = sum((runs[0] for runs in outcomes.values()), Counter())
    entries, whole_cost = [], {}
    for study, runs in outcomes.items():
        typical = runs[0]
        sample = next((c for c in (typical, overall) if c["measured"] >= ENOUGH_REPLIES), None)
        scale = sample["measured_input_tokens"] / _read(sample, "measured") if sample else 1.0
        written = (_written(model, counts, sample, "missing") for counts in runs)
        lows, highs, likely = zip(*written, strict=True)
        entry = Entry(
            study,
            stored=typical["stored"],
            pending=typical["pending"],
            to_send=Span.over([counts["missing"] for counts in runs]),
            input_tokens=Span.over([scale * _read(counts, "missing") for counts in runs]),
            output_tokens=Span(min(lows), max(highs), likely[0]),
            items=typical["items"],
            rated=typical["rated"],
            cut=typical["missing_cut"],
        )
        entries.append(entry)
        whole_cost[study] = sum(
            _cost(model, scale * _read(typical, k), _written(model, typical, sample, k).likely)
            for k in ("stored", "pending", "missing")
        )
    return ModelPlan(config, model, entries, overall["measured"], whole_cost)


def _cost(model: ModelSettings, read: float, written: float) -> float:
    counts = {"input_tokens": round(read), "output_tokens": round(written)}
    return model.cost(as_batched(counts) if model.batched else counts)


def _read(counts: Counter[str], kind: str) -> float:
    characters, messages = counts[f"{kind}_characters"], counts[f"{kind}_messages"]
    return characters / CHARACTERS_PER_TOKEN + messages * TOKENS_PER_MESSAGE


def _written(
    model: ModelSettings, counts: Counter[str], sample: Counter[str] | None, kind: str
) -> Span:
    """The replies that ended by themselves say little about one that was cut off."""
    cut, cap = counts[f"{kind}_cut"], model.output_cap
    if not cut or cap is None:
        return _usual(model, counts, sample, kind, counts[kind])
    least = _usual(model, counts, sample, kind, cut).low
    likely = min(cut * cap, REPAIR_GROWTH * counts[f"{kind}_cut_tokens"])
    repairs = Span(min(least, likely), cut * cap, likely)
    return Span.total([_usual(model, counts, sample, kind, counts[kind] - cut), repairs])


def _usual(
    model: ModelSettings, counts: Counter[str], sample: Counter[str] | None, kind: str, replies: int
) -> Span:
    """Without a sample: from bare answers to every reply reasoning up to the cap."""
    if not replies:
        return Span()
    most = math.inf if model.output_cap is None else replies * model.output_cap
    if sample:
        n = sample["measured"]
        mean = sample["measured_output_tokens"] / n
        variance = max(0, sample["measured_output_squares"] - n * mean**2) / (n - 1)
        doubt = STANDARD_ERRORS * math.sqrt(variance * (1 / n + 1 / replies))
        likely = replies * mean
        high = max(likely, min(most, likely + replies * doubt))
        return Span(max(0, likely - replies * doubt), high, likely)
    characters = counts[f"{kind}_reply_characters"] * (replies / counts[kind])
    bare = min(most, characters / CHARACTERS_PER_TOKEN)
    likely = min(most, bare + replies * model.usual_reasoning)
    return Span(bare, likely if most == math.inf else most, likely)
