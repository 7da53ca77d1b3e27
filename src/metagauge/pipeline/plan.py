"""What a run has still to send and pay for. Nothing is sent and no file is written."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING, NamedTuple

from metagauge.config.schema import Config
from metagauge.core import layout
from metagauge.core.item import Item
from metagauge.items.bank import PILOT
from metagauge.models.dry_run import EXTREMES, TYPICAL, DryRunSession, StubReply
from metagauge.models.settings import ModelSettings
from metagauge.models.store.replies import ReplyStore
from metagauge.pipeline.event_loop import run_to_end
from metagauge.pipeline.items import make_items
from metagauge.pipeline.levels import at_levels
from metagauge.pipeline.pilot import rehearse_pilot
from metagauge.pipeline.runner import fill_store
from metagauge.pipeline.sources import item_sources
from metagauge.sources.fetch import locate

if TYPE_CHECKING:
    import pandas as pd

CHARACTERS_PER_TOKEN = 4
TOKENS_PER_MESSAGE = 4
ENOUGH_REPLIES = 10
"""With this many stored, their token counts replace the rules of thumb."""

DESIGN = {"size", "levels", "confidence_turn", "repeats", "temperature"}

Counts = dict[str, Counter[str]]


class Span(NamedTuple):
    low: float = 0
    high: float = 0

    def plus(self, other: "Span") -> "Span":
        return Span(self.low + other.low, self.high + other.high)


@dataclass(frozen=True)
class Entry:
    study: str
    stored: int
    to_send: Span
    input_tokens: Span
    output_tokens: Span


@dataclass(frozen=True)
class ModelPlan:
    model: ModelSettings
    entries: list[Entry]
    unmeasured: bool
    """Whether it is a hosted model with too few stored replies to show how much it writes."""

    @property
    def total(self) -> Entry:
        def summed(name: str) -> Span:
            total = Span()
            for entry in self.entries:
                total = total.plus(getattr(entry, name))
            return total

        stored = sum(entry.stored for entry in self.entries)
        return Entry("all", stored, *map(summed, ("to_send", "input_tokens", "output_tokens")))

    def cost(self, entry: Entry) -> Span | None:
        if not self.model.billed:
            return Span()
        if self.model.pricing is None:
            return None if entry.to_send.high else Span()
        ends = zip(entry.input_tokens, entry.output_tokens, strict=True)
        return Span(
            *(
                self.model.cost({"input_tokens": read, "output_tokens": written})
                for read, written in ends
            )
        )

    def spent(self) -> float | None:
        """On everything in the store, at the configured prices."""
        if self.model.pricing is None:
            return None
        with ReplyStore(layout.path(layout.STORES) / self.model.name, read_only=True) as store:
            return self.model.cost(store.usage())


def make_plan(config: Config) -> list[ModelPlan]:
    outcomes: dict[str, dict[str, list[Counter[str]]]] = defaultdict(dict)
    possible = {name: [config] for name in config.models}
    for name, settings in config.models.items():
        if settings.auto_levels:
            levels, counts = rehearse_pilot(config, name)
            possible[name] = [at_levels(config, name, each) for each in levels]
            outcomes[name] |= {PILOT: counts} if counts else {}
    for study in config.studies:
        for asker, rehearsals in _rehearse_study(config, study, possible):
            for model in {asker, *(name for counts in rehearsals for name in counts)}:
                # A request that a study hands over is paid for by the model that answers it.
                label = study if model == asker else f"{study} for {asker}"
                outcomes[model][label] = [each.get(model, Counter()) for each in rehearsals]
    return [_model_plan(settings, outcomes[name]) for name, settings in config.every_model.items()]


def plan_table(config: Config) -> "pd.DataFrame":
    """A row for each model and study."""
    import pandas as pd

    rows = [
        {"model": plan.model.name, "study": entry.study, "stored": entry.stored}
        | {
            f"{name}_{end}": getattr(span, end, None)
            for name, span in (
                ("to_send", entry.to_send),
                ("input_tokens", entry.input_tokens),
                ("output_tokens", entry.output_tokens),
                ("cost", plan.cost(entry)),
            )
            for end in Span._fields
        }
        for plan in make_plan(config)
        for entry in plan.entries
    ]
    return pd.DataFrame(rows)


def absent_sources(config: Config) -> list[str]:
    """Data sets that are not here yet, so that their items cannot be counted."""
    needed = {
        name for model, study in config.branches for name in item_sources(config, model, study)
    }
    return sorted(name for name in needed if not locate(name))


def _rehearse_study(
    config: Config, study: str, possible: dict[str, list[Config]]
) -> Iterator[tuple[str, list[Counts]]]:
    """For each model, the counts under each way that its level and replies could turn out."""
    alike: dict[str, list[Counter[str]]] = {}
    for name, model in config.only(studies=[study]).models.items():
        # Hosted models without a store and with the same design are asked the same.
        blank = model.billed and not (layout.path(layout.STORES) / name).exists()
        blank = blank and not config.others(study)
        design = model.model_dump_json(include=DESIGN)
        if blank and design in alike:
            yield name, [{name: counts} for counts in alike[design]]
            continue
        rehearsals: list[Counts] = []
        for each in possible[name]:
            rehearse = partial(_rehearse, each, name, study, make_items(each, name, study))
            first = run_to_end(rehearse(TYPICAL))
            rehearsals.append(first.counts)
            if first.usage.decided and any(counts["missing"] for counts in first.counts.values()):
                rehearsals += [run_to_end(rehearse(stub)).counts for stub in EXTREMES]
        if blank:
            alike[design] = [counts[name] for counts in rehearsals]
        yield name, rehearsals


async def _rehearse(
    config: Config, model: str, study: str, items: list[Item], stub: StubReply
) -> DryRunSession:
    async with DryRunSession(
        config.models[model], layout.path(layout.STORES), stub, config.others(study)
    ) as rehearsal:
        await fill_store(rehearsal, config, study, items)
    return rehearsal


def _model_plan(model: ModelSettings, outcomes: dict[str, list[Counter[str]]]) -> ModelPlan:
    overall: Counter[str] = sum((rehearsals[0] for rehearsals in outcomes.values()), Counter())
    entries = []
    for study, rehearsals in outcomes.items():
        sample = rehearsals[0] if _is_sample(rehearsals[0]) else overall
        scale = 1.0
        if _is_sample(sample):
            scale = sample["stored_input_tokens"] / _prompt_tokens(sample, "stored")
        missing = [counts["missing"] for counts in rehearsals]
        read = [scale * _prompt_tokens(counts, "missing") for counts in rehearsals]
        written = [_written(model, counts, sample) for counts in rehearsals]
        entries.append(
            Entry(
                study,
                stored=rehearsals[0]["stored"],
                to_send=Span(min(missing), max(missing)),
                input_tokens=Span(min(read), max(read)),
                output_tokens=Span(min(w.low for w in written), max(w.high for w in written)),
            )
        )
    return ModelPlan(model, entries, model.billed and not _is_sample(overall))


def _is_sample(counts: Counter[str]) -> bool:
    return counts["stored"] >= ENOUGH_REPLIES and counts["stored_input_tokens"] > 0


def _prompt_tokens(counts: Counter[str], kind: str) -> float:
    characters, messages = counts[f"{kind}_characters"], counts[f"{kind}_messages"]
    return characters / CHARACTERS_PER_TOKEN + messages * TOKENS_PER_MESSAGE


def _written(model: ModelSettings, counts: Counter[str], sample: Counter[str]) -> Span:
    """Without a sample: from bare answers to every reply reasoning up to the cap."""
    if _is_sample(sample):
        expected = counts["missing"] * sample["stored_output_tokens"] / sample["stored"]
        return Span(expected, expected)
    bare = counts["missing_reply_characters"] / CHARACTERS_PER_TOKEN
    if model.output_cap is None:
        return Span(bare, bare)
    capped = counts["missing"] * model.output_cap
    return Span(min(bare, capped), capped)
