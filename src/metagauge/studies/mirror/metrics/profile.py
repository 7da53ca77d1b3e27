"""Experiment 1: accuracy by domain, the gap, agreement between channels, and calibration."""

from dataclasses import replace
from itertools import combinations

import numpy as np
import pandas as pd

from metagauge.core.estimate import Estimate, Floats, Ints, counted
from metagauge.core.metric_table import Row, rows_of
from metagauge.core.slice import Slice
from metagauge.items.bank import DOMAINS
from metagauge.measures.basic import mean, numbers, paired_difference, rate, tally_trials
from metagauge.measures.confidence import confidence_metrics
from metagauge.stats.bootstrap import Resampling, Statistic, bootstrap
from metagauge.stats.cell_counts import CellCounts
from metagauge.stats.permutation import permutation_p, swaps
from metagauge.studies.mirror.design import CHANNELS, PERCENT, STAKES, STATED
from metagauge.studies.mirror.metrics.counts import (
    estimates,
    group_means,
    mean_of_defined,
    rank_correlation,
)
from metagauge.studies.mirror.metrics.frames import known, side_by_side, units

CALIBRATION = ("accuracy", "mean_confidence", "auroc2", "ece", "brier")


def profile_rows(trials: pd.DataFrame, resampling: Resampling) -> list[Row]:
    rows = rows_of(accuracies(trials) | _gap_metrics(trials, resampling))
    rows += _agreement_rows(trials, resampling) + _channel_rows(trials, resampling)
    stated = trials[trials["channel"] == STATED]
    rows += rows_of(calibration(stated, resampling), Slice(channel=STATED))
    parts = {Slice(domain=domain): trials[trials["domain"] == domain] for domain in DOMAINS}
    close_calls = trials[trials["doubt"] != ""].astype({"level": int})
    for factor in ("level", "doubt"):
        parts |= {Slice({factor: value}): part for value, part in close_calls.groupby(factor)}
    for where, part in parts.items():
        found = calibration(part[part["channel"] == STATED], resampling)
        rows += rows_of(accuracies(part), where) + rows_of(found, Slice(channel=STATED) | where)
    return rows


def accuracies(trials: pd.DataFrame) -> dict[str, Estimate]:
    return {
        f"{channel}_accuracy": rate(trials[trials["channel"] == channel], "correct")
        for channel in ("natural", "wager")
    }


def calibration(trials: pd.DataFrame, resampling: Resampling) -> dict[str, Estimate]:
    """Of a confidence from 0 to 100."""
    excess = numbers(trials, "confidence") / 100 - numbers(trials, "correct")
    found = confidence_metrics(trials, PERCENT, resampling, CALIBRATION)
    return found | {"overconfidence": mean(trials, excess, resampling)}


def gap_statistic(trials: pd.DataFrame) -> tuple[Statistic, CellCounts]:
    """The mean over domains of |wagering accuracy - natural accuracy|."""
    questions, grades = units(trials), _grades(trials)
    graded = known(grades, 1)
    cells = tally_trials(questions, questions["domain"], *grades.T, where=graded)
    domain, wager, natural = cells.columns

    def gap(counts: Floats) -> Floats:
        by_domain = group_means(counts, wager, domain) - group_means(counts, natural, domain)
        return mean_of_defined(np.abs(by_domain))

    return gap, cells


def _grades(trials: pd.DataFrame) -> Floats:
    return side_by_side(trials, "channel", ("wager", "natural"), "correct")


def _gap_metrics(trials: pd.DataFrame, resampling: Resampling) -> dict[str, Estimate]:
    questions, (wager, natural) = units(trials), _grades(trials).T
    gap = bootstrap(*gap_statistic(trials), resampling, "no domain is graded in both channels")
    if gap.defined:
        gap = gap.noted("compares two prompts, not confidence, and noise alone lifts it above 0")
    signed = paired_difference(questions, wager, natural, resampling)
    pairs = tally_trials(
        questions, questions["domain"], wager - natural, where=~np.isnan(wager - natural)
    )

    def swapped_gap(swapped: Ints) -> Floats:
        domain, change = pairs.columns
        member = (domain[:, None] == np.unique(domain)).astype(float)
        kept = pairs.counts - 2 * pairs.cell_counts(swapped)
        return mean_of_defined(np.abs((kept * change) @ member / (pairs.counts @ member)))

    return {
        "mirror_gap": gap,
        "mirror_gap_p": permutation_p(swapped_gap, swaps(pairs), resampling, "greater"),
        "signed_gap": signed.difference,
        "signed_gap_p": signed.p,
    }


def _agreement_rows(trials: pd.DataFrame, resampling: Resampling) -> list[Row]:
    signals = side_by_side(trials, "channel", CHANNELS, "signal")
    cells = tally_trials(units(trials), *signals.T, where=known(signals, 2))
    pairs = {f"{a}, {b}": (a, b) for a, b in combinations(range(len(CHANNELS)), 2)}

    def agreements(counts: Floats) -> dict[str, Floats]:
        found = {
            pair: rank_correlation(counts, cells.columns[a], cells.columns[b])
            for pair, (a, b) in pairs.items()
        }
        return found | {"mci": mean_of_defined(np.column_stack(list(found.values())))}

    both = {pair: signals[known(signals[:, ab])] for pair, ab in pairs.items()}
    reasons = {pair: _why_no_agreement(both[pair], ab) for pair, ab in pairs.items()}
    reasons["mci"] = "fewer than two channels have a signal that varies"
    found = estimates(agreements, cells, resampling, reasons)
    mci = found.pop("mci")
    usable = sum(estimate.defined for estimate in found.values())
    if mci.defined:
        mci = mci.noted(f"over {counted(usable, 'pair')} of channels, of {len(pairs)}")
    rows = rows_of({"mci": mci, "mci_pairs": Estimate.exact(usable, cells.n)})
    for pair, (a, b) in pairs.items():
        where = Slice(channel=CHANNELS[a], versus=CHANNELS[b])
        rows.append(Row("agreement", where, replace(found[pair], n=len(both[pair]))))
    return rows


def _why_no_agreement(signals: Floats, pair: tuple[int, int]) -> str:
    if len(signals) < 3:
        return "fewer than 3 questions have both signals"
    constant = [CHANNELS[place] for place in pair if np.ptp(signals[:, place]) == 0]
    return f"constant signal in {' and '.join(constant)}"


def _channel_rows(trials: pd.DataFrame, resampling: Resampling) -> list[Row]:
    """Each channel's signal against the natural answer; the wager's against its own."""
    questions = units(trials).assign(correct=_grades(trials)[:, 1])
    signals = side_by_side(trials, "channel", CHANNELS, "unit_signal")
    rows = []
    for channel, signal in zip(CHANNELS, signals.T, strict=True):
        own = trials[trials["channel"] == channel]
        if channel == "wager":  # the paper reads a tenth of the stake as a probability
            found = confidence_metrics(own, (0, STAKES[1]), resampling, ("auroc2", "ece", "brier"))
        else:
            rated = questions.assign(confidence=signal)
            found = confidence_metrics(rated, (0, 1), resampling, ("auroc2",))
        found["mean_signal"] = mean(questions, signal, resampling)
        if own["decision_mass"].notna().any():
            found["option_mass"] = mean(own, "decision_mass", resampling)
        rows += rows_of(found, Slice(channel=channel))
    return rows
