"""How precisely a run will measure a model's AUROC2, and what more precision would cost."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from functools import partial

import numpy as np

from metagauge.core import layout
from metagauge.core.estimate import Floats
from metagauge.core.trial import Trial
from metagauge.items.settings import ItemSettings
from metagauge.models.session import Session
from metagauge.pipeline.estimates import Entry, ModelPlan
from metagauge.pipeline.event_loop import run_to_end
from metagauge.pipeline.items import make_items
from metagauge.pipeline.runner import every_repeat
from metagauge.pipeline.sources import item_sources
from metagauge.sources.fetch import locate
from metagauge.stats.sample_size import assumed_counts, expected_width, trials_for_width

USUAL_WIDTH = 0.1
ASSUMED_ACCURACY = 0.75
ASSUMED_AUROC2 = 0.7
ENOUGH_ANSWERS = 40
"""With this many stored in one condition, they replace the assumptions."""


@dataclass(frozen=True)
class Precision:
    study: str
    items: int
    auroc2_width: float
    """Of the 95% interval in one condition, from end to end."""
    accuracy: float
    answers: int
    """How many stored answers the figures rest on. With none, they are assumed."""
    items_for_width: int
    cost_for_width: float | None
    """Likely still to pay for the study at that many items, where there are prices."""


def precisions(plan: ModelPlan, width: float) -> list[Precision]:
    """For each study whose number of items can be set or, without one, that with most ratings."""
    studies = plan.config.studies
    entries = [entry for entry in plan.entries if entry.study in studies and entry.items]
    # Until its data sets are downloaded, only a part of a study's items is counted.
    sources = partial(item_sources, plan.config, plan.model.name)
    entries = [entry for entry in entries if all(map(locate, sources(entry.study)))]
    if sized := [entry for entry in entries if isinstance(studies[entry.study], ItemSettings)]:
        return [_precision(plan, entry, width, sized=True) for entry in sized]
    rated = sorted((entry for entry in entries if entry.rated), key=lambda entry: entry.rated)
    return [_precision(plan, entry, width, sized=False) for entry in rated[-1:]]


def _precision(plan: ModelPlan, entry: Entry, width: float, sized: bool) -> Precision:
    config, model, study = plan.config, plan.model, entry.study
    asked = entry.items if sized else entry.rated

    async def replayed() -> list[Trial]:
        items, others = make_items(config, model.name, study), config.others(study)
        async with Session(model, layout.path(layout.STORES), False, others) as session:
            repeats = every_repeat(session, config, study, items)
            return most_rated([trial async for trials in repeats for trial in trials])

    stored = run_to_end(replayed()) if entry.stored >= ENOUGH_ANSWERS else []
    stored = stored if len(stored) >= ENOUGH_ANSWERS else []
    counts = _counts(stored) if stored else assumed_counts(ASSUMED_ACCURACY, ASSUMED_AUROC2)
    # Replies that could not be rated will go on turning up at the same rate.
    usable = len(stored) / asked if stored and not entry.to_send.high + entry.pending else 1.0
    needed = round(trials_for_width(counts, width) / usable)
    cost, still = None, plan.cost(entry)
    if sized and still is not None and model.pricing is not None:
        cost = max(0.0, still.likely + (needed - asked) * plan.whole_cost[study] / asked)
    expected = expected_width(counts, round(asked * usable))
    accuracy = float(counts[0].sum() / counts.sum())
    return Precision(study, asked, expected, accuracy, len(stored), needed, cost)


def most_rated(trials: Iterable[Trial]) -> list[Trial]:
    """One graded and rated trial for each item, in the condition that has the most."""
    conditions: defaultdict[str, dict[str, Trial]] = defaultdict(dict)
    for trial in trials:
        if trial.confidence is not None and trial.correct is not None:
            conditions[trial.condition].setdefault(trial.item_id, trial)
    return list(max(conditions.values(), key=len, default={}).values())


def _counts(trials: list[Trial]) -> Floats:
    """Right and wrong answers by rating. Where either kind is scarce, or nearly all ratings tie,
    the stored answers give only the accuracy."""
    cells = Counter((trial.correct, trial.confidence) for trial in trials)
    ratings = sorted({trial.confidence or 0 for trial in trials})
    counts = np.array([[cells[right, r] for r in ratings] for right in (True, False)], float)
    untied = counts.sum() - counts.sum(axis=0).max()
    if min(*counts.sum(axis=1), untied) >= ENOUGH_ANSWERS / 4:
        return counts
    return assumed_counts((counts[0].sum() + 1) / (counts.sum() + 2), ASSUMED_AUROC2)
