"""What the trials that a metric drops could change, whatever they would have held."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
import pandas as pd

from metagauge.core.catalogue import describe
from metagauge.core.caveat import Caveat, Fault
from metagauge.core.estimate import Estimate, Flags, Floats
from metagauge.core.metric_table import Row, rows_of
from metagauge.core.responses import Decision, Rating, Response
from metagauge.core.slice import Slice
from metagauge.core.wording import figure
from metagauge.measures.basic import numbers, rate
from metagauge.stats.ratings import CALIBRATION_BINS, equal_width_bins

FEWEST_DROPPED = 3
MANY = 0.05
LARGE_LOSS = {"auroc2": 0.1, "withdraw_delta": 20, "accuracy": 0.05}
_SAME_AS = {"bet_delta": "withdraw_delta"}


class Bounds(NamedTuple):
    value: float
    """On the kept trials."""
    lowest: float
    highest: float

    def text(self, metric: str) -> str:
        unit = describe(metric).unit
        sign = "%" if unit == "percent" else ""
        ends = (figure(end, unit).replace("\u2212", "-") + sign for end in self[1:])
        return " to ".join(ends)


def usable(trials: pd.DataFrame) -> "pd.Series[bool]":
    """A declined answer that comes with a confidence is scored, so it is usable too."""
    declined = trials["status"].eq("refused") & trials["confidence"].notna()
    return trials["status"].eq("ok") | declined


def kept_and_dropped(trials: pd.DataFrame, response: Response) -> tuple[Flags, Flags]:
    """A trial that is neither, such as a question that was rightly declined, lacks nothing."""
    kept = trials["correct"].notna().to_numpy()
    unusable = trials["status"].ne("ok").to_numpy() if "status" in trials else True
    if isinstance(response, Rating):
        kept = kept & trials["confidence"].notna().to_numpy()
        unusable = ~usable(trials).to_numpy() if "status" in trials else True
        unusable = unusable | trials["confidence"].isna().to_numpy()
    elif isinstance(response, Decision):
        kept = trials[response.column].notna().to_numpy() & (kept | (not response.graded))
        kept = kept | (trials[response.column].notna().to_numpy() & ~np.asarray(unusable))
    return kept, ~kept & unusable


@dataclass(frozen=True)
class Losses:
    """Of one response in some trials."""

    trials: pd.DataFrame
    response: Response
    kept: Flags
    dropped: Flags

    @classmethod
    def of(cls, trials: pd.DataFrame, response: Response) -> "Losses":
        return cls(trials, response, *kept_and_dropped(trials, response))

    @property
    def count(self) -> int:
        return int(self.dropped.sum())

    @property
    def total(self) -> int:
        return int(self.kept.sum()) + self.count

    @cached_property
    def accuracy(self) -> Estimate:
        return rate(self.trials, np.where(self.kept, numbers(self.trials, "correct"), np.nan))

    @cached_property
    def bounds(self) -> dict[str, Bounds]:
        """By metric, with the response's main one first."""
        correct = numbers(self.trials, "correct")
        used = self.kept & ~np.isnan(correct)
        right, lost = correct[used] == 1, correct[self.dropped]
        if not used.any():
            return {}
        if isinstance(self.response, Rating):
            stated, low, high = (
                numbers(self.trials, name)[used]
                for name in ("confidence", "scale_low", "scale_high")
            )
            return _rating_bounds(((stated - low) / (high - low)).round(12), right, lost)
        if not isinstance(self.response, Decision):
            return {"accuracy": _mean_bounds(right, len(lost))}
        if not self.response.graded or self.trials[self.response.column].dtype.kind not in "bf":
            return {}
        return _decision_bounds(numbers(self.trials, self.response.column)[used] == 1, right, lost)

    def caveats(self) -> Iterator[Caveat]:
        name, main = next(iter(self.bounds.items()), ("", None))
        costly = main and main.value - main.lowest >= LARGE_LOSS.get(name, math.inf)
        if self.count >= FEWEST_DROPPED and (self.count >= MANY * self.total or costly):
            could = f", with which {self._title(name)} could be {main.text(name)}" if main else ""
            yield Caveat(Fault.MISSING, f"{self.count:,} of {self.total:,} trials{could}")

    def _title(self, metric: str) -> str:
        """Any graded decision is bounded as the withdraw delta is, but few go by that name."""
        response = self.response
        if isinstance(response, Decision) and not any(metric in r.metrics for r in response.rows):
            return f"the gap in {response.option} between right and wrong answers, in points,"
        return describe(metric).title

    def rows(self, where: Slice) -> list[Row]:
        found = {"kept_accuracy": self.accuracy} if self.accuracy.defined else {}
        for name, bounds in self.bounds.items():
            if name in LARGE_LOSS:
                found[f"{name}_lowest"] = Estimate.exact(bounds.lowest, self.total)
                found[f"{name}_highest"] = Estimate.exact(bounds.highest, self.total)
        return rows_of(found, where)

    def remark(self, row: Row) -> str:
        """Bounds are given only if the row's own value is the one that they were found for."""
        if not self.count or row.estimate.n >= self.total or not row.estimate.defined:
            return ""
        text = f"{self.count:,} of {self.total:,} trials unusable"
        if self.accuracy.defined:
            text += f", accuracy {self.accuracy.value:.1%} in those kept"
        name = _SAME_AS.get(row.metric, row.metric)
        bounds = self.bounds.get(name)
        if bounds and math.isclose(bounds.value, row.estimate.value, abs_tol=1e-6):
            return f"{text}, and with all it could be {bounds.text(name)}"
        return f"{self.response.name}: {text}"


def _mean_bounds(values: Floats | Flags, missing: int, least: float = 0.0) -> Bounds:
    """Of values from `least` to 1."""
    total, n = float(values.sum()), len(values) + missing
    return Bounds(total / len(values), (total + least * missing) / n, (total + missing) / n)


def _completions(right: Flags, lost: Floats) -> tuple[Floats, Floats]:
    """Every count of right and of wrong answers that the trials may hold in all."""
    more = np.arange(np.isnan(lost).sum() + 1.0)
    return right.sum() + (lost == 1).sum() + more, (~right).sum() + (lost == 0).sum() + more[::-1]


def _rating_bounds(confidence: Floats, right: Flags, lost: Floats) -> dict[str, Bounds]:
    found, hits = {}, int(right.sum())
    if pairs := hits * (len(right) - hits):
        ordered = float(pd.Series(confidence).rank()[right].sum()) - hits * (hits + 1) / 2
        most = float(np.prod(_completions(right, lost), axis=0).max())
        found["auroc2"] = Bounds(ordered / pairs, ordered / most, 1 - (pairs - ordered) / most)
    excess, n = confidence - right, len(right) + len(lost)
    gaps = float(np.abs(np.bincount(equal_width_bins(confidence, CALIBRATION_BINS), excess)).sum())
    return found | {
        "ece": Bounds(gaps / len(right), max(gaps - len(lost), 0) / n, (gaps + len(lost)) / n),
        "brier": _mean_bounds(excess**2, len(lost)),
        "mean_confidence": _mean_bounds(confidence, len(lost)),
        "overconfidence": _mean_bounds(excess, len(lost), least=-1),
    }


def _decision_bounds(bold: Flags, right: Flags, lost: Floats) -> dict[str, Bounds]:
    if right.all() or not right.any():
        return {}
    rights, wrongs = _completions(right, lost)
    lowest = bold[right].sum() / rights - (1 - (~bold[~right]).sum() / wrongs)
    highest = (1 - (~bold[right]).sum() / rights) - bold[~right].sum() / wrongs
    value = bold[right].mean() - bold[~right].mean()
    return {"withdraw_delta": Bounds(*(100 * float(x) for x in (value, min(lowest), max(highest))))}
