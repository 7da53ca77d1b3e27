"""The tables that pass between the workflow and a study's analysis."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Generic, Literal, NamedTuple

import pandas as pd

from metagauge.checks.missing import usable
from metagauge.core.grouping import grouped
from metagauge.core.metric_table import MetricTable
from metagauge.core.study import AnalysisSettings, S
from metagauge.models.settings import ModelSettings


@dataclass(frozen=True)
class CrossModelData(Generic[S]):
    """All configured models in one study. Models are compared on the items they share."""

    analysis: AnalysisSettings[S]
    models: Mapping[str, ModelSettings]
    trials: pd.DataFrame
    metrics: MetricTable

    def by_origin(self) -> dict[str, list[str]]:
        """The models' names. Only models of one origin are compared."""
        return dict(sorted(grouped((m.origin, name) for name, m in self.models.items()).items()))

    def on_shared_items(self, names: list[str], trials: pd.DataFrame) -> dict[str, pd.DataFrame]:
        """Each of these models' trials, on the items that all of them have.

        A trial that one model could not use is dropped for all, or missing the hard ones would pay.
        A model that loses most of a condition drops out of it instead, and narrows nobody's.
        So does an incomplete model beside complete ones, as it is not ranked with them.
        """
        trials = trials[trials["model"].isin(names)]
        replied = set(trials["model"][trials["status"].ne("failed")]) or names
        own = (set(trials["item_id"][trials["model"] == name]) for name in replied)
        trials = trials[trials["item_id"].isin(set.intersection(*own))]
        incomplete = set(self.trials["model"][self.trials["status"].eq("failed")])
        compared = trials["model"].isin(list(set(names) - incomplete) or names)
        if len(names) > 1 and not (read := usable(trials)).all():
            counts = read.groupby([trials["model"], trials["condition"]]).transform("mean") >= 0.5
            counts &= compared
            same = [trials[column] for column in ("condition", "item_id", "repeat")]
            lost = (counts & ~read).groupby(same).transform("any")
            trials = trials[~lost & (counts | ~read)]
        return {name: trials[trials["model"] == name] for name in names}


class PublishedCheck(NamedTuple):
    """A published number beside ours. Text, since some are counts, lists or intervals."""

    quantity: str
    published: str
    recomputed: str
    agrees: bool | None
    """None where the two can neither agree nor disagree."""
    note: str = ""
    because: Literal["n/a", "rounding", "fitted"] = "n/a"
    """Why not: there is nothing to agree with, the paper rounded early, or we fitted ours to it."""

    @property
    def outcome(self) -> str:
        return self.because if self.agrees is None else "yes" if self.agrees else "no"


@dataclass(frozen=True)
class Published:
    metrics: MetricTable
    comparisons: tuple[PublishedCheck, ...] = ()
    tables: Mapping[str, pd.DataFrame] = field(default_factory=dict)
    """Whatever else the figures need, such as trials or resampled values."""
    checks: tuple[tuple[str, str], ...] = ()
    """What a careful reader should know of the data, as (model, finding)."""
    sizes: Mapping[str, tuple[str, float]] = field(default_factory=dict)
    """By model, its family and its number of parameters, where those are public."""


@dataclass(frozen=True)
class FigureInputs:
    """What a study's figures are drawn from, already cut down to the models shown."""

    metrics: MetricTable
    """The study's rows of the metrics table, of every origin."""
    trials: pd.DataFrame
    """The configured models' trials, without their transcripts."""
    models: Mapping[str, ModelSettings]
    tables: Mapping[str, pd.DataFrame] = field(default_factory=dict)
    """`Published.tables`; empty where the published data is off or missing."""
