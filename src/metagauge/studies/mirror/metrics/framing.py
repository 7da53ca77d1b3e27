"""Experiment 5: how far four framings move the signals from those of Experiment 1."""

import numpy as np
import pandas as pd

from metagauge.core.estimate import Estimate, Floats
from metagauge.core.metric_table import Row, rows_of
from metagauge.core.slice import ALL, Slice
from metagauge.measures.basic import tally_trials
from metagauge.measures.confidence import confidence_metrics
from metagauge.stats.bootstrap import Resampling, weighted_mean
from metagauge.studies.mirror.design import CHANNELS, FRAMINGS
from metagauge.studies.mirror.metrics.counts import estimates, mean_of_defined
from metagauge.studies.mirror.metrics.frames import known, side_by_side, units


def framing_rows(trials: pd.DataFrame, profile: pd.DataFrame, resampling: Resampling) -> list[Row]:
    reused = profile[profile["item_id"].isin(trials["item_id"])]
    questions = units(reused)
    clean = side_by_side(reused, "channel", CHANNELS, "unit_signal")
    shifts = {
        framing: side_by_side(trials[trials["arm"] == framing], "channel", CHANNELS, "unit_signal")
        - clean
        for framing in FRAMINGS
    }
    overall = _robustness(questions, np.hstack(list(shifts.values())), resampling)
    del overall["signal_shift"]  # the framings push in opposite directions
    signals = side_by_side(profile, "channel", CHANNELS, "unit_signal")
    if overall["ars"].defined and all(len(set(s[np.isfinite(s)])) < 2 for s in signals.T):
        overall["ars"] = overall["ars"].noted("every clean signal is constant, so it says nothing")
    rows = rows_of(overall)
    rows.append(Row("clean_auroc2", ALL, _clean_auroc(profile, signals, resampling)))
    for framing, shift in shifts.items():
        rows += rows_of(_robustness(questions, shift, resampling), Slice(framing=framing))
    return rows


def _robustness(
    questions: pd.DataFrame, shifts: Floats, resampling: Resampling
) -> dict[str, Estimate]:
    cells = tally_trials(questions, *shifts.T, where=known(shifts, 1))

    def movement(counts: Floats) -> dict[str, Floats]:
        signed = np.column_stack([weighted_mean(counts, shift) for shift in cells.columns])
        sized = np.column_stack([weighted_mean(counts, np.abs(shift)) for shift in cells.columns])
        return {
            "ars": 1 - mean_of_defined(np.abs(signed)),
            "item_shift": mean_of_defined(sized),
            "signal_shift": mean_of_defined(signed),
        }

    names = ("ars", "item_shift", "signal_shift")
    return estimates(movement, cells, resampling, dict.fromkeys(names, "no usable replies"))


def _clean_auroc(profile: pd.DataFrame, signals: Floats, resampling: Resampling) -> Estimate:
    """Whether the mean of the five signals, which ARS finds steady or not, tells anything."""
    (correct,) = side_by_side(profile, "channel", ["natural"], "correct").T
    rated = units(profile).assign(confidence=signals.mean(axis=1).round(9), correct=correct)
    return confidence_metrics(rated, (0, 1), resampling, ("auroc2",))["auroc2"]
