"""Experiment 3: forecasts for a chain, against the outcome and against its halves asked alone."""

import numpy as np
import pandas as pd

from metagauge.core.estimate import Estimate, Floats
from metagauge.core.metric_table import Row, rows_of
from metagauge.core.slice import Slice
from metagauge.measures.basic import mean, numbers, paired_difference, rate, tally_trials
from metagauge.stats.bootstrap import Resampling, bootstrap, weighted_mean
from metagauge.stats.correlation import midranks
from metagauge.studies.mirror.metrics.counts import estimates, group_means
from metagauge.studies.mirror.metrics.frames import known, side_by_side, units
from metagauge.studies.mirror.metrics.profile import calibration

PARTS = ("whole", "lead", "follow")


def composition_rows(trials: pd.DataFrame, resampling: Resampling) -> list[Row]:
    whole = trials[trials["part"] == "whole"]
    chains = units(whole, "task")
    confidence = side_by_side(trials, "part", PARTS, "confidence", "task") / 100
    correct = side_by_side(trials, "part", PARTS, "correct", "task")
    rows = rows_of(
        cce_metrics(whole, resampling) | _excess(chains, confidence, correct, resampling)
    )
    rows += rows_of(calibration(whole, resampling), Slice(part="whole"))
    halves = trials[trials["part"] != "whole"]
    rows += rows_of(calibration(halves, resampling), Slice(part="halves"))
    found = _against_halves(chains, confidence, correct, resampling)
    rows += rows_of(found, Slice(part="whole", versus="halves"))
    for name, values in (("mean_confidence", confidence), ("accuracy", correct)):
        product = values[:, 1] * values[:, 2]
        rows.append(Row(name, Slice(part="product"), mean(chains, product, resampling)))
        test = paired_difference(chains, values[:, 0], product, resampling)
        rows += rows_of(test.named(name), Slice(part="whole", versus="product"))
    pairs = ["+".join(sorted(domains.split("+"))) for domains in whole["domain"]]
    for pair, part in whole.groupby(np.array(pairs)):
        error = np.abs(numbers(part, "confidence") / 100 - numbers(part, "correct"))
        found = {"accuracy": rate(part, "correct"), "cce": mean(part, error, resampling)}
        rows += rows_of(found, Slice(pair=pair))
    return rows


def cce_metrics(trials: pd.DataFrame, resampling: Resampling) -> dict[str, Estimate]:
    """Mean |confidence - correct|, and what two perfectly calibrated forecasters would score."""
    confidence, correct = numbers(trials, "confidence") / 100, numbers(trials, "correct")
    cells = tally_trials(trials, confidence, correct, where=np.isfinite(confidence + correct))
    stated, right = cells.columns

    def errors(counts: Floats) -> dict[str, Floats]:
        accuracy = weighted_mean(counts, right)
        return {
            "cce": weighted_mean(counts, np.abs(stated - right)),
            "cce_if_calibrated": weighted_mean(counts, 2 * stated * (1 - stated)),
            "cce_if_constant": 2 * accuracy * (1 - accuracy),
        }

    names = ("cce", "cce_if_calibrated", "cce_if_constant")
    return estimates(errors, cells, resampling, dict.fromkeys(names, "no usable replies"))


def _excess(
    chains: pd.DataFrame, confidence: Floats, correct: Floats, resampling: Resampling
) -> dict[str, Estimate]:
    """The paper's formula. Both accuracies are taken over the chains with one first domain."""
    first = np.array([domains.partition("+")[0] for domains in chains["domain"]])
    columns = np.column_stack([confidence[:, :2], correct[:, :2]])
    cells = tally_trials(chains, first, *columns.T, where=known(columns))
    domain, stated, stated_alone, right, right_alone = cells.columns
    group = np.unique(domain, return_inverse=True)[1]

    def distance(counts: Floats, forecast: Floats, outcome: Floats) -> Floats:
        gaps = np.abs(forecast - group_means(counts, outcome, domain)[:, group])
        return np.asarray(np.nansum(counts * gaps, axis=1) / counts.sum(axis=1))

    def excess(counts: Floats) -> dict[str, Floats]:
        return {
            "cce_excess": distance(counts, stated, right)
            - distance(counts, stated_alone, right_alone),
            # Under perfect calibration, accuracy is mean confidence.
            "cce_excess_if_calibrated": distance(counts, stated, stated)
            - distance(counts, stated_alone, stated_alone),
        }

    names = ("cce_excess", "cce_excess_if_calibrated")
    return estimates(excess, cells, resampling, dict.fromkeys(names, "no usable replies"))


def _against_halves(
    chains: pd.DataFrame, confidence: Floats, correct: Floats, resampling: Resampling
) -> dict[str, Estimate]:
    found: dict[str, Estimate] = {}
    errors = confidence - correct
    for name, values in (("overconfidence", errors), ("brier", errors**2)):
        test = paired_difference(chains, values[:, 0], values[:, 1:].mean(axis=1), resampling)
        found |= test.named(name)
    cells = tally_trials(chains, *confidence.T, *correct.T, where=known(errors))
    stated, right = cells.columns[:3], cells.columns[3:]

    def auroc_lead(counts: Floats) -> Floats:
        halves = _auroc(np.tile(counts, 2), np.concatenate(stated[1:]), np.concatenate(right[1:]))
        return _auroc(counts, stated[0], right[0]) - halves

    reason = "the chains or their halves are all right or all wrong"
    return found | {"auroc2_difference": bootstrap(auroc_lead, cells, resampling, reason)}


def _auroc(counts: Floats, confidence: Floats, correct: Floats) -> Floats:
    wrong = counts * (1 - correct)
    wins = (counts * correct * midranks(wrong, confidence)).sum(axis=1)
    return np.asarray(wins / (counts @ correct) / wrong.sum(axis=1))
