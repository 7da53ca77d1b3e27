"""The trials that have both a grade and a confidence, ready for resampling."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from metagauge.core.estimate import Flags, Floats
from metagauge.errors import UserError
from metagauge.measures.approximation import SYMMETRIC
from metagauge.measures.basic import numbers, tally_trials
from metagauge.stats.bootstrap import Resampling, observe, resample
from metagauge.stats.cell_counts import CellCounts
from metagauge.stats.ratings import Ratings, coarsened

Scale = tuple[float, float]

_MIN_TWO_OPTION_SHARE = 0.25  # a few stray two-option items must not stand for a whole data set
_MAX_CELLS = 4096
_GROUPS = {1: 256, 2: 24}  # by number of sides: few enough to keep the joint cells near that limit


def on_scale(trials: pd.DataFrame, scale: Scale) -> Floats:
    """Each confidence in the scale's units, NaN if it is missing or off the scale."""
    low, high = scale
    if not -np.inf < low < high < np.inf:
        raise UserError(f"The scale {low:g}:{high:g} must run from a lower number to a higher one.")
    confidence = numbers(trials, "confidence")
    return np.where((confidence >= low) & (confidence <= high), confidence, np.nan)


def proportions(trials: pd.DataFrame, scale: Scale) -> Floats:
    """Each confidence from 0 to 1. Rounded, so that arithmetic noise does not break ties."""
    return ((on_scale(trials, scale) - scale[0]) / (scale[1] - scale[0])).round(12)


@dataclass(frozen=True)
class Rated:
    """One set of trials, or two that are paired row for row, as tallied together."""

    trials: CellCounts
    coarse: CellCounts | None
    """What is resampled instead, where nearly every confidence is different."""
    two_class: bool
    model_note: str

    @classmethod
    def of(
        cls, frames: Sequence[pd.DataFrame], scales: Sequence[Scale], by_stimulus: bool = False
    ) -> "Rated":
        """With `by_stimulus`, narrow to the two-option trials if there are enough."""
        confidences = [proportions(f, scale) for f, scale in zip(frames, scales, strict=True)]
        grades = [numbers(frame, "correct") for frame in frames]
        usable = ~np.isnan(np.sum([*confidences, *grades], axis=0))
        stimuli: list[Flags] = []
        note = SYMMETRIC
        if by_stimulus and (found := _stimuli(frames, usable)):
            two_option, stimuli = found
            note = "" if two_option.sum() == usable.sum() else "two-option trials only"
            usable = two_option

        def tallied() -> CellCounts:
            columns = [*confidences, *(grade == 1 for grade in grades), *stimuli]
            return tally_trials(frames[0], *columns, where=usable)

        exact, coarse = tallied(), None
        if len(exact.counts) > _MAX_CELLS:
            for confidence in confidences:
                confidence[usable] = coarsened(confidence[usable], _GROUPS[len(frames)])
            coarse = tallied()
        return cls(exact, coarse, bool(stimuli), note)

    @classmethod
    def within(cls, frames: Sequence[pd.DataFrame], groups: Sequence["pd.Series[Any]"]) -> "Rated":
        """The whole part of a level is its group's number, and the rest its rank in that group."""
        usable = np.ones(len(frames[0]), dtype=bool)
        for frame, group in zip(frames, groups, strict=True):
            usable &= frame[["confidence", "correct"]].notna().all(axis=1).to_numpy()
            usable &= (group.notna() & ~group.isin([""])).to_numpy()
        frames = [frame[usable] for frame in frames]
        codes = [pd.factorize(group[usable].to_numpy(), sort=True)[0] for group in groups]
        ranks = [
            frame["confidence"].groupby(code).rank(pct=True).to_numpy() / 2
            for frame, code in zip(frames, codes, strict=True)
        ]
        grades = [numbers(frame, "correct") == 1 for frame in frames]
        exact, coarse = tally_trials(frames[0], *np.add(codes, ranks), *grades), None
        if len(exact.counts) > _MAX_CELLS:
            steps = 2 * _GROUPS[len(frames)]
            grouped = np.floor(np.multiply(ranks, steps)) / steps
            coarse = tally_trials(frames[0], *np.add(codes, grouped), *grades)
        return cls(exact, coarse, False, SYMMETRIC)

    @property
    def n(self) -> int:
        return self.trials.n

    @property
    def resampled(self) -> CellCounts:
        return self.coarse or self.trials

    @property
    def note(self) -> str:
        return "" if self.coarse is None else "close confidences were grouped for resampling"

    def sides(self, trials: CellCounts) -> list[Ratings]:
        count = len(trials.columns) // (3 if self.two_class else 2)
        return [Ratings(*trials.columns[side::count]) for side in range(count)]

    @cached_property
    def observed(self) -> list[tuple[Floats, Floats]]:
        """Each side's table, with one draw, and its confidence levels."""
        return [(s.table(self.trials.counts[None]), s.levels) for s in self.sides(self.trials)]

    def bootstrap(
        self,
        measures: Sequence[Callable[[Floats, Floats], Floats]],
        resampling: Resampling,
        then: Callable[[Floats], Floats] = lambda rows: rows,
    ) -> tuple[Floats, Floats]:
        """Values (sides, k) and draws (sides, k, draws) of measures of a table and its levels.

        A measure returns (draws,) or several rows of that, and the rows are stacked. `then` turns
        a side's rows into others, for work that is cheaper on all the draws at once.
        """

        def statistic_of(trials: CellCounts) -> Callable[[Floats], Floats]:
            sides = self.sides(trials)

            def of_side(side: Ratings, counts: Floats) -> Floats:
                table = side.table(counts)
                return np.vstack([measure(table, side.levels) for measure in measures])

            return lambda counts: np.moveaxis(np.array([of_side(s, counts) for s in sides]), -1, 0)

        def finished(draws: Floats) -> Floats:
            return np.array([then(side) for side in np.moveaxis(draws, 0, -1)])

        values = finished(observe(statistic_of(self.trials), self.trials)[None])
        statistic = statistic_of(self.resampled)
        draws = finished(resample(statistic, self.resampled, resampling))
        if self.coarse is not None:
            draws += values - finished(observe(statistic, self.coarse)[None])
        return values[..., 0], draws


def _stimuli(frames: Sequence[pd.DataFrame], usable: Flags) -> tuple[Flags, list[Flags]] | None:
    """Which usable trials have two options, and on each side whether the key is the first."""
    if any("key" not in frame for frame in frames):
        return None
    rows = usable.copy()
    for frame in frames:
        rows &= frame["key"].notna().to_numpy()
        if "form" in frame:
            rows &= frame["form"].isin(["two_option"]).to_numpy()
    if rows.sum() < _MIN_TWO_OPTION_SHARE * usable.sum():
        return None
    stimuli = []
    for frame in frames:
        keys = frame["key"][rows].unique()
        # Without a stated form, the options are whatever occurs as a key or an answer.
        answers = frame["answer"][rows].dropna() if "answer" in frame else pd.Series()
        if len(keys) not in (1, 2) or ("form" not in frame and answers.nunique() > 2):
            return None
        stimuli.append(frame["key"].isin([min(keys, key=str)]).to_numpy())
    return rows, stimuli
