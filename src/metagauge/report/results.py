"""What the tables and the report are made from, with quick ways to find a number."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cache

import pandas as pd

from metagauge.config.schema import Config
from metagauge.measures.rows import ALL, COLUMNS, slice_keys
from metagauge.stats.estimate import Estimate
from metagauge.studies.analysis_data import Published

NOT_MEASURED = Estimate.undefined("not measured", 0)
USUAL_SCALE = "0-100"
MAIN_SCALE = "scale=main"
"""In a slice, stands for 0-100 or, where that was not asked, the first scale that was."""

Keys = frozenset[tuple[str, str]]
Branch = tuple[str, str]
"""A model and a study."""


@cache
def _keys(where: str) -> Keys:
    return frozenset(slice_keys(where).items())


@dataclass
class Numbers:
    """One model's rows in one study. The order of a slice's keys does not matter."""

    rows: dict[str, dict[Keys, Estimate]] = field(default_factory=dict)

    @property
    def main_scale(self) -> str:
        asked = self.by("accuracy", "scale")
        return USUAL_SCALE if USUAL_SCALE in asked else next(iter(asked), USUAL_SCALE)

    @property
    def incomplete(self) -> bool:
        return self.get("failed_rate").value > 0

    def get(self, metric: str, *slices: str) -> Estimate:
        return self.rows.get(metric, {}).get(self._joined(slices), NOT_MEASURED)

    def by(self, metric: str, key: str, *slices: str) -> dict[str, Estimate]:
        """For each value of `key`, the row whose other keys are exactly those of `slices`."""
        fixed = self._joined(slices)
        return {
            value: estimate
            for keys, estimate in self.rows.get(metric, {}).items()
            if len(keys) == len(fixed) + 1 and fixed <= keys
            for name, value in keys - fixed
            if name == key
        }

    def _joined(self, slices: tuple[str, ...]) -> Keys:
        parts = (f"scale={self.main_scale}" if each == MAIN_SCALE else each for each in slices)
        return _keys(ALL).union(*map(_keys, parts))


def index_metrics(metrics: pd.DataFrame) -> dict[tuple[str, str, str], Numbers]:
    """By study, origin and model."""
    found: dict[tuple[str, str, str], Numbers] = {}
    columns = (metrics[name].tolist() for name in COLUMNS)
    for study, origin, model, where, metric, *estimate in zip(*columns, strict=True):
        if (study, origin, model) not in found:
            found[study, origin, model] = Numbers()
        found[study, origin, model].rows.setdefault(metric, {})[_keys(where)] = Estimate(*estimate)
    return found


@dataclass(frozen=True)
class Results:
    config: Config
    """With just the models and studies that are reported."""
    metrics: Mapping[tuple[str, str, str], Numbers]
    usage: Mapping[Branch, Mapping[str, int]] = field(default_factory=dict)
    items: Mapping[Branch, frozenset[str]] = field(default_factory=dict)
    published: Mapping[str, Published] = field(default_factory=dict)
    incomplete: tuple[str, ...] = ()
    notices: tuple[str, ...] = ()
    missing_sources: tuple[str, ...] = ()
    """Sentences, as are the two fields before it."""

    @property
    def labels(self) -> Mapping[str, str]:
        return self.config.general.figures.labels

    def label(self, model: str) -> str:
        return self.labels.get(model, model)

    def numbers(self, model: str, study: str) -> Numbers:
        """Of a configured model; empty for a study that is switched off."""
        return self.metrics.get((study, self.config.models[model].origin, model), Numbers())

    def by_origin(self) -> dict[str, list[str]]:
        groups: dict[str, list[str]] = {}
        for name, model in self.config.models.items():
            groups.setdefault(model.origin, []).append(name)
        return dict(sorted(groups.items()))

    def subjects(self) -> list[tuple[str, str]]:
        """Each configured model after its origin, with the origins together."""
        return [(origin, name) for origin, names in self.by_origin().items() for name in names]
