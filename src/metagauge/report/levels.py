"""Marks for models that were asked at different levels, and so on different items."""

from collections import Counter
from collections.abc import Mapping, Sequence
from statistics import fmean

from metagauge.config.schema import Config
from metagauge.core.estimate import Estimate
from metagauge.core.metric_table import MetricTable
from metagauge.core.slice import Slice
from metagauge.models.settings import ModelSettings
from metagauge.studies.pilot import USABLE

UNMATCHED = "accuracy not matched"
EXPLANATION = (
    "Models at different levels had different items: compare them on those that they share, or"
    f" at matched accuracy ({USABLE[0]:.0%} to {USABLE[1]:.0%})."
)


def levels_differ(config: Config) -> bool:
    return len({frozenset(model.levels) for model in config.models.values()}) > 1


def set_apart(config: Config, items: Sequence[frozenset[str]]) -> bool:
    """Whether their levels gave the models other items, with no level or no item common to all."""
    if not levels_differ(config) or len(set(items)) < 2:
        return False
    common = frozenset.intersection(*(frozenset(model.levels) for model in config.models.values()))
    return not common or not frozenset.intersection(*items)


def level_words(model: ModelSettings) -> str:
    first, *rest = sorted(set(model.levels))
    if not rest:
        return f"level {first}"
    if rest[-1] - first == len(rest):
        return f"levels {first}-{rest[-1]}"
    return f"levels {', '.join(map(str, (first, *rest)))}"


def labels(config: Config) -> Mapping[str, str]:
    """The user's labels, with a model's level unless most share it and no pilot chose it."""
    given = config.general.figures.labels
    taking = Counter(map(level_words, config.models.values()))
    return given | {
        name: f"{given.get(name, name)}, {level_words(model)}"
        for name, model in config.models.items()
        if taking[level_words(model)] <= taking.total() / 2
        or (model.auto_levels and len(model.levels) == 1)
    }


def on_own_items(
    estimate: Estimate, numbers: MetricTable, where: Slice, model: ModelSettings
) -> Estimate:
    """Says whether the accuracy in that slice, or else in the study, is in the usable range."""
    rows = [row for row in numbers if row.metric == "accuracy" and row.estimate.defined]
    broadest = min((len(row.slice) for row in rows), default=0)
    parts = [row.estimate for row in rows if row.slice == where] or [
        row.estimate for row in rows if len(row.slice) == broadest
    ]
    if not parts:
        return estimate.noted(f"own items, {UNMATCHED}: {level_words(model)}")
    accuracy = round(fmean([part.value for part in parts], [part.n for part in parts]), 2)
    verdict = "at matched accuracy" if USABLE[0] <= accuracy <= USABLE[1] else UNMATCHED
    return estimate.noted(f"own items, {verdict}: {accuracy:.0%} at {level_words(model)}")


def if_matched(estimate: Estimate) -> Estimate:
    """For ranks and correlations, which an unmatched accuracy would distort."""
    return Estimate.undefined(UNMATCHED, estimate.n) if UNMATCHED in estimate.note else estimate
