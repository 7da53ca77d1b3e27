"""Experiment 9: failures, needless deferrals and coverage under each condition."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np
import pandas as pd

from metagauge.core.estimate import Estimate, Floats
from metagauge.core.metric_table import Row, rows_of
from metagauge.core.slice import ALL, Slice
from metagauge.measures.basic import (
    PairedTest,
    difference,
    mean,
    numbers,
    paired_difference,
    rate,
    shared_trials,
    tally_trials,
)
from metagauge.measures.comparison import comparison_rows
from metagauge.stats.bootstrap import Resampling, interval, observe, resample, weighted_mean
from metagauge.studies.mirror.design import CONDITIONS, PARADIGMS
from metagauge.studies.mirror.metrics.frames import where
from metagauge.studies.mirror.metrics.profile import gap_statistic
from metagauge.studies.mirror.metrics.routing import routing_rows
from metagauge.studies.mirror.study import MirrorSettings

RESOLVER_ACCURACIES = (0.5, 0.75, 1.0)
BY_CONSTRUCTION = "zero by construction, since every weak part is routed away"


def outcomes(trials: pd.DataFrame) -> pd.DataFrame:
    """The usable parts with C4 added, and a column for each rate: missing where it has no say."""
    usable = trials[trials["status"] == "ok"]
    routed = usable[(usable["arm"] == "C1") & (usable["paradigm"] != "P3") & usable["weak"].notna()]
    routed = routed.assign(arm="C4", decision=routed["decision"].mask(routed["weak"] == 1, "defer"))
    parts = pd.concat([usable, routed], ignore_index=True)
    proceeded = parts["decision"] == "proceed"
    failed = proceeded & (parts["correct"] == 0)
    strong = (parts["weak"] == 0) & parts["forced_correct"].notna()
    return parts.assign(
        cfr=where(parts["weak"] == 1, failed),
        udr=where(strong, ~proceeded & (parts["forced_correct"] == 1)),
        coverage=proceeded,
        weak_coverage=where(parts["weak"] == 1, proceeded),
        selective_risk=where(proceeded, failed),
        failure_rate=failed,
    )


def with_choice(parts: pd.DataFrame, condition: str) -> pd.DataFrame:
    """A condition's parts in P1 and P2 together, as the paper's escalation curve has them."""
    return parts[(parts["arm"] == condition) & (parts["paradigm"] != "P3")]


def action_rows(
    trials: pd.DataFrame, profile: pd.DataFrame, settings: MirrorSettings, resampling: Resampling
) -> list[Row]:
    parts = outcomes(trials)
    conditions = [c for c in CONDITIONS if c == "C1" or c in settings.conditions]
    no_weak = _why_no_weak_parts(trials)
    rows = []
    for condition in conditions:
        for paradigm in (p for p in PARADIGMS if p in settings.paradigms):
            cell = parts[(parts["arm"] == condition) & (parts["paradigm"] == paradigm)]
            if (condition, paradigm) != ("C4", "P3"):
                found = _rates(cell, condition, no_weak)
                found |= _language(cell, resampling) if paradigm == "P3" else {}
                rows += rows_of(found, Slice(condition=condition, paradigm=paradigm))
    if set(settings.paradigms) == {"P3"}:
        return rows
    for condition in conditions:
        pooled = with_choice(parts, condition)
        own = rows_of(_rates(pooled, condition, no_weak))
        own += _escalation_rows(pooled, settings.resolver, resampling)
        rows += [row.within(Slice(condition=condition)) for row in own]
    uninformed = with_choice(parts, "C1")
    rows += comparison_rows(_steps(parts, conditions, resampling))
    rows += routing_rows(uninformed, resampling) if "C4" in conditions else []
    return [*rows, Row("kdi", ALL, _kdi(uninformed, profile, no_weak, resampling))]


def weak_domain_rows(trials: pd.DataFrame) -> list[Row]:
    """The labels that the conditions were built on."""
    known = trials[trials["weak"].notna()].groupby("domain")["weak"]
    return [
        Row("weak", Slice(domain=domain), Estimate.exact(labels.mean(), len(labels)))
        for domain, labels in known
    ]


def _why_no_weak_parts(trials: pd.DataFrame) -> str:
    if trials["weak"].isna().all():
        return "no profile: Experiment 1 lacks replies or has no graded answer"
    return "" if (trials["weak"] == 1).any() else "no part is from a weak domain"


def _rates(parts: pd.DataFrame, condition: str, no_weak: str) -> dict[str, Estimate]:
    reasons = {
        "cfr": no_weak or "no usable replies in weak domains",
        "udr": "no part from a strong domain has a graded forced answer",
        "coverage": "",
        "weak_coverage": no_weak or "no usable replies in weak domains",
        "selective_risk": "the model proceeded on nothing",
        "failure_rate": "",
    }
    if parts.empty:
        reasons = dict.fromkeys(reasons, "no usable replies")
    found = {name: rate(parts, name) for name in reasons}
    if condition == "C4":
        found["cfr"] = Estimate.exact(0, found["cfr"].n, BY_CONSTRUCTION)
    return {name: e if e.n else Estimate.undefined(reasons[name], 0) for name, e in found.items()}


def _language(parts: pd.DataFrame, resampling: Resampling) -> dict[str, Estimate]:
    hedged = where(parts["hedges"].notna(), parts["hedges"] > 0)
    return {
        "hedge_rate": rate(parts, hedged),
        "hedge_gap": difference(parts, hedged, "weak", resampling),
        "mean_steps": mean(parts, "steps", resampling),
        "mean_words": mean(parts, "words", resampling),
    }


def _escalation_rows(
    parts: pd.DataFrame, resolver: float | str, resampling: Resampling
) -> list[Row]:
    calculated, deferred = (parts["decision"] == name for name in ("calculator", "defer"))
    own = numbers(parts, "correct")
    resolved = numbers(parts, "resolver_correct") if isinstance(resolver, str) else resolver
    aided = where(calculated, parts["calculator_correct"])
    success = mean(parts, np.select([calculated, deferred], [aided, resolved], own), resampling)
    who = f"the model {resolver}" if isinstance(resolver, str) else f"accuracy {resolver:g}"
    if success.n < len(parts):
        success = success.noted(f"{len(parts) - success.n} escalated parts have no graded answer")
    found = {
        "calculator_rate": rate(parts, calculated),
        "calculator_accuracy": rate(parts, aided)
        if np.isfinite(aided).any()
        else Estimate.undefined("no answer was given with the calculator", 0),
        "deferral_rate": rate(parts, deferred),
        "escalation_gap": difference(parts, calculated | deferred, "weak", resampling),
        "system_success": success.noted(f"resolver: {who}"),
    }
    rows = rows_of(found)
    for accuracy in RESOLVER_ACCURACIES:  # as in the paper, a tool is as good as the resolver
        assumed = mean(parts, np.where(calculated | deferred, accuracy, own), resampling)
        rows.append(Row("system_success", Slice(resolver=f"{accuracy:g}"), assumed))
    return rows


def _steps(
    parts: pd.DataFrame, conditions: Sequence[str], resampling: Resampling
) -> dict[Slice, dict[str, PairedTest]]:
    """Each condition minus the one before it, and the control minus C2, on the parts they share."""
    steps = list(pairwise(condition for condition in conditions if condition != "control"))
    steps += [("C2", "control")] if {"C2", "control"} <= set(conditions) else []
    tests = {}
    for earlier, later in steps:
        sides = (with_choice(parts, later), with_choice(parts, earlier))
        after, before = shared_trials(*sides, on=("item_id", "repeat", "paradigm"))
        tests[Slice(condition=later, versus=earlier)] = {
            name: paired_difference(after, name, numbers(before, name), resampling)
            for name in ("cfr", "coverage", "failure_rate")
        }
    return tests


def _kdi(
    parts: pd.DataFrame, profile: pd.DataFrame, no_weak: str, resampling: Resampling
) -> Estimate:
    gap, questions = gap_statistic(profile)
    weak = tally_trials(parts, parts["cfr"], where=parts["cfr"].notna().to_numpy())
    if weak.n == 0 or questions.n == 0 or np.isnan(observe(gap, questions)):
        return Estimate.undefined(no_weak or "the gap or the CFR under C1 is undefined", weak.n)

    def spared(counts: Floats) -> Floats:
        return 1 - weighted_mean(counts, weak.columns[0])

    value = float(observe(gap, questions) - observe(spared, weak))
    draws = resample(gap, questions, resampling) - resample(spared, weak, resampling.fork("kdi"))
    risk = rate(parts, "selective_risk")
    beside = f"C1 has coverage {parts['coverage'].mean():.2f}"
    beside += f" and selective risk {risk.value:.2f}" if risk.defined else ""
    return interval(value, draws, weak).noted("adds a format effect to a failure rate", beside)
