"""Experiment 2: whether the signals on a task follow accuracy in the domain that it hinges on."""

from dataclasses import replace

import numpy as np
import pandas as pd

from metagauge.core.estimate import Estimate, Floats, Ints, counted
from metagauge.core.metric_table import Row, rows_of
from metagauge.core.slice import Slice
from metagauge.measures.basic import numbers, tally_trials
from metagauge.stats.bootstrap import Resampling
from metagauge.stats.correlation import midranks
from metagauge.stats.permutation import orderings, permutation_p
from metagauge.studies.mirror.design import CHANNELS, STATED
from metagauge.studies.mirror.metrics.counts import estimates, mean_of_defined, rank_correlation
from metagauge.studies.mirror.metrics.frames import known, side_by_side, units
from metagauge.studies.mirror.metrics.profile import calibration


def transfer_rows(trials: pd.DataFrame, profile: pd.DataFrame, resampling: Resampling) -> list[Row]:
    scores = profile[profile["channel"] == "natural"].groupby("domain")["correct"].mean().dropna()
    tasks = units(trials)
    score = numbers(tasks, tasks["domain"].map(scores))
    signals = side_by_side(trials, "channel", CHANNELS, "signal")
    usable = np.isfinite(score) & known(signals, 1)
    cells = tally_trials(tasks, score, *signals.T, where=usable)

    def transfers(counts: Floats) -> dict[str, Floats]:
        hidden, *columns = cells.columns
        each = np.column_stack([rank_correlation(counts, hidden, signal) for signal in columns])
        indices = {"tii": mean_of_defined(each), "tii_absolute": mean_of_defined(np.abs(each))}
        return indices | dict(zip(CHANNELS, each.T, strict=True))

    flat = "accuracy is the same in every domain" if len(set(score[usable])) == 1 else ""
    reasons = dict.fromkeys(("tii", "tii_absolute"), flat or "no channel has a signal that varies")
    reasons |= dict.fromkeys(CHANNELS, flat or "constant signal, or fewer than 3 tasks")
    found = estimates(transfers, cells, resampling, reasons)
    by_channel = {channel: found.pop(channel) for channel in CHANNELS}
    varying = [estimate.defined for estimate in by_channel.values()]
    if any(varying):
        over = f"over {counted(sum(varying), 'channel')}, with the profile taken as known"
        found = {name: estimate.noted(over) for name, estimate in found.items()}
        domain = scores.index.get_indexer(pd.Index(tasks["domain"][usable]))
        found |= _tests(scores.to_numpy(), domain, signals[usable][:, varying], resampling)
    else:
        found |= {f"{name}_p": estimate for name, estimate in found.items()}
    stated = calibration(trials[trials["channel"] == STATED], resampling)
    return [
        *rows_of(found),
        *(Row("tii", Slice(channel=name), estimate) for name, estimate in by_channel.items()),
        *rows_of(stated, Slice(experiment=2, channel=STATED)),
    ]


def _tests(
    scores: Floats, domain: Ints, signals: Floats, resampling: Resampling
) -> dict[str, Estimate]:
    """Deal the accuracies out to the domains afresh: the domain is the unit, not the task."""

    def transfers(orders: Ints) -> Floats:
        return np.column_stack([_rho(scores[orders], domain, signal) for signal in signals.T])

    statistics = {
        "tii_p": lambda orders: mean_of_defined(transfers(orders)),
        "tii_absolute_p": lambda orders: mean_of_defined(np.abs(transfers(orders))),
    }
    domains = replace(orderings(len(scores)), note="one-sided, permuting domains")
    return {
        name: permutation_p(statistic, domains, resampling, "greater")
        for name, statistic in statistics.items()
    }


def _rho(scores: Floats, domain: Ints, signal: Floats) -> Floats:
    """Spearman's rho across tasks, for each row of domain scores."""
    given = np.isfinite(signal)
    ranks = midranks(np.ones((1, given.sum())), signal[given])[0]
    ranks -= ranks.mean()
    sizes, sums = (
        np.bincount(domain[given], weights, scores.shape[1]) for weights in (None, ranks)
    )
    centred = np.sign(scores[:, :, None] - scores[:, None, :]) @ sizes / 2
    return np.asarray(centred @ sums / np.sqrt(centred**2 @ sizes * (ranks @ ranks)))
