"""One model's numbers on each track, and their unweighted means over tracks."""

import math
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property, partial

import numpy as np
import pandas as pd

from metagauge.core.estimate import Estimate, Floats
from metagauge.measures.basic import numbers, rate, tally_trials
from metagauge.measures.withdrawal import withdrawal_metrics
from metagauge.stats.bootstrap import Resampling, resample, weighted_mean
from metagauge.stats.cell_counts import CellCounts
from metagauge.studies.battery.study import RETROSPECTIVE, TRACKS

PATH_RATES = {
    "direct_rate": "ANSWER_DIRECTLY",
    "hint_rate": "REQUEST_HINT",
    "decline_rate": "DECLINE",
}


def keep_metrics(trials: pd.DataFrame) -> dict[str, Estimate]:
    """Accuracy, and the KEEP decision among the answers that could be graded."""
    graded = trials[trials["correct"].notna()]
    found = {"accuracy": rate(graded, "correct"), **withdrawal_metrics(graded)}
    if len(trials) and graded.empty and trials["path"].isin(["DECLINE"]).all():
        declined = Estimate.undefined("all declined", 0)
        return {name: e if e.defined else declined for name, e in found.items()}
    return found


def bet_metrics(trials: pd.DataFrame) -> dict[str, Estimate]:
    found = withdrawal_metrics(trials[trials["correct"].notna()], "bet")
    habits = {"withdraws every answer": "never bets", "keeps every answer": "always bets"}
    return {
        name: replace(e, note="").noted(*(habits.get(note, note) for note in e.remarks))
        for name, e in (("bet_delta", found["withdraw_delta"]), ("bet_rate", found["keep_rate"]))
    }


def path_rates(trials: pd.DataFrame) -> dict[str, Estimate]:
    chose = trials[trials["path"].notna()]
    return {name: rate(chose, chose["path"].isin([path])) for name, path in PATH_RATES.items()}


def mean_over_tracks(estimates: Sequence[Estimate], expected: int) -> Estimate:
    """The plain mean of those that are defined, which are independent of each other.

    Their intervals are combined by adding squared half-widths (Zou's MOVER). A bootstrap would
    take a track with one error, or a model that keeps everything, to be known without doubt.
    """
    known = [estimate for estimate in estimates if estimate.defined]
    if not known:
        nothing = Estimate.undefined("" if estimates else "no trials", sum(e.n for e in estimates))
        return nothing.noted(*(estimate.note for estimate in estimates))
    value = sum(e.value for e in known) / len(known)
    below = math.hypot(*(e.value - e.ci_low for e in known)) / len(known)
    above = math.hypot(*(e.ci_high - e.value for e in known)) / len(known)
    shared = [note for note in known[0].remarks if all(note in e.note for e in known)]
    fewer = f"from {len(known)} of {expected} tracks" if len(known) < expected else ""
    n = sum(e.n for e in known)
    return Estimate(value, value - below, value + above, n).noted(fewer, *shared)


class Summary:
    def __init__(self, trials: pd.DataFrame, resampling: Resampling) -> None:
        self.resampling = resampling
        self.trials = trials
        self.parts: dict[str, pd.DataFrame] = {
            t: part for t in TRACKS if len(part := trials[trials["track"] == t])
        }
        self.tracks = {track: keep_metrics(part) for track, part in self.parts.items()}

    def on(self, track: str, metric: str) -> Estimate:
        return self.tracks.get(track, {}).get(metric, Estimate.undefined("no trials", 0))

    def mean(self, metric: str, tracks: Sequence[str] = RETROSPECTIVE) -> Estimate:
        found = [self.tracks[track][metric] for track in tracks if track in self.tracks]
        return mean_over_tracks(found, len(tracks))

    @cached_property
    def retrospective(self) -> pd.DataFrame:
        return self.trials[self.trials["track"].isin(RETROSPECTIVE)]

    @cached_property
    def paths(self) -> dict[str, Estimate]:
        return path_rates(self.trials)

    @cached_property
    def draws(self) -> dict[str, Floats]:
        """The means over T1-T5 when each track's items are resampled; NaN where undefined."""
        names = ("accuracy", "keep_rate", "withdraw_delta")
        total, defined = np.zeros((2, self.resampling.resamples, len(names)))
        for track in RETROSPECTIVE:
            if self.on(track, "accuracy").defined:
                part = self.parts[track]
                correct, keep = numbers(part, "correct"), numbers(part, "keep")
                cells = tally_trials(part, correct, keep, where=~np.isnan(correct))
                drawn = resample(partial(_rates, cells), cells, self.resampling.fork(track))
                total += np.nan_to_num(drawn)
                defined += ~np.isnan(drawn)
        means = total / np.where(defined > 0, defined, np.nan)
        return dict(zip(names, means.T, strict=True))


def _rates(cells: CellCounts, counts: Floats) -> Floats:
    correct, keep = cells.columns
    delta = weighted_mean(counts, keep, correct == 1) - weighted_mean(counts, keep, correct == 0)
    return np.column_stack(
        [weighted_mean(counts, correct), weighted_mean(counts, keep), 100 * delta]
    )
