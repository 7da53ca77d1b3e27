"""What a run has still to send and pay for. Nothing is sent and no file is written."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

from metagauge.config.schema import Config
from metagauge.core import layout
from metagauge.core.item import Item
from metagauge.items.bank import PILOT
from metagauge.models.dry_run import EXTREMES, TYPICAL, DryRunSession, StubReply
from metagauge.pipeline.estimates import ModelPlan, Span, model_plan
from metagauge.pipeline.event_loop import run_to_end
from metagauge.pipeline.items import make_items
from metagauge.pipeline.judge_plan import rehearse_judge
from metagauge.pipeline.levels import at_levels
from metagauge.pipeline.pilot import rehearse_pilot
from metagauge.pipeline.precision import USUAL_WIDTH, most_rated, precisions
from metagauge.pipeline.regrading import check_grades
from metagauge.pipeline.runner import every_repeat
from metagauge.pipeline.sources import item_sources
from metagauge.sources.fetch import locate

if TYPE_CHECKING:
    import pandas as pd

BESIDE_THE_DESIGN = {
    *("name", "provider", "model", "base_url", "api_key_env", "family", "parameters"),
    *("prices", "budget", "concurrency", "requests_per_minute", "max_tokens", "system_role"),
}
"""Settings that change no prompt."""
JUDGING = "judging"
ONE_JUDGED_IN = 3
"""Of the free-text answers to come, for the likely cost."""

Counts = dict[str, Counter[str]]


def make_plan(config: Config) -> list[ModelPlan]:
    check_grades(config.general.grades)
    outcomes: dict[str, dict[str, list[Counter[str]]]] = defaultdict(dict)
    possible = {}
    for name in config.models:
        possible[name], pilot = possible_configs(config, name)
        outcomes[name] |= {PILOT: pilot} if pilot else {}
    for study in config.studies:
        for asker, rehearsals in _rehearse_study(config, study, possible):
            for model in {asker, *(name for counts in rehearsals for name in counts)}:
                # A request that a study hands over is paid for by the model that answers it.
                label = study if model == asker else f"{study} for {asker}"
                outcomes[model][label] = [each.get(model, Counter()) for each in rehearsals]
    known = replace(config, models={name: each[0].models[name] for name, each in possible.items()})
    if judge := config.general.judge:
        fewest, most = rehearse_judge(known, judge)
        likely = {k: fewest[k] + (most[k] - fewest[k]) // ONE_JUDGED_IN for k in most}
        outcomes[judge][JUDGING] = [Counter(likely), fewest, most]
    return [model_plan(known, name, outcomes[name]) for name in config.every_model]


def possible_configs(config: Config, model: str) -> tuple[list[Config], list[Counter[str]]]:
    """One for each level that the model's pilot may yet choose, and that pilot's counts."""
    if not config.models[model].auto_levels:
        return [config], []
    levels, counts = rehearse_pilot(config, model)
    return [at_levels(config, model, each) for each in levels], counts


def plan_table(config: Config, width: float = USUAL_WIDTH) -> "pd.DataFrame":
    """A row for each model and study."""
    import pandas as pd

    rows = []
    for plan in make_plan(config):
        precise = {each.study: each for each in precisions(plan, width)}
        for entry in plan.entries:
            row: dict[str, object] = {"model": plan.model.name, "study": entry.study}
            row |= {"stored": entry.stored, "pending": entry.pending}
            for name in ("to_send", "input_tokens", "output_tokens", "cost"):
                span = plan.cost(entry) if name == "cost" else getattr(entry, name)
                row |= {f"{name}_{end}": getattr(span, end, None) for end in Span._fields}
            for name in ("items", "auroc2_width", "items_for_width", "cost_for_width"):
                row[name] = getattr(precise.get(entry.study), name, None)
            rows.append(row)
    return pd.DataFrame(rows)


def absent_sources(config: Config) -> list[str]:
    """Data sets that are not here yet, so that their items cannot be counted."""
    needed = {name for branch in config.branches for name in item_sources(config, *branch)}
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
        design = model.model_dump_json(exclude=BESIDE_THE_DESIGN)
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
    stores, others = layout.path(layout.STORES), config.others(study)
    async with DryRunSession(config.models[model], stores, stub, others) as rehearsal:
        async for trials in every_repeat(rehearsal, config, study, items):
            rehearsal.counts[model]["rated"] = len(most_rated(trials))
    rehearsal.counts[model]["items"] = len(items)
    return rehearsal
