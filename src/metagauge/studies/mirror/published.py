"""MIRROR's released numbers recomputed, and the router's check on the atlas."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd

from metagauge.core.estimate import Estimate
from metagauge.core.metric_table import MetricTable, Row, rows_for, rows_of
from metagauge.core.slice import ALL, Slice
from metagauge.core.study import AnalysisSettings
from metagauge.measures.basic import mean, rate
from metagauge.router.evaluation import held_out_rows
from metagauge.sources.atlas import read_atlas
from metagauge.stats.bootstrap import Resampling
from metagauge.studies.analysis_data import Published, PublishedCheck
from metagauge.studies.mirror import published_data
from metagauge.studies.mirror.design import CURVE, MEAN_OF_MODELS
from metagauge.studies.mirror.metrics.composition import cce_metrics
from metagauge.studies.mirror.metrics.panel import mean_curve
from metagauge.studies.mirror.metrics.scale import slope_rows
from metagauge.studies.mirror.study import MirrorSettings
from metagauge.studies.published_checks import compared

AGGREGATE = "the author's aggregate: no trials were released"
STAND_IN = 50
"""What the author's code records when it cannot read a confidence."""
VERIFIED_AND_STATED = Slice(keys="verified", excluding="confidence 50")
"""The published trials of Experiment 3 that have neither known fault."""
OUR_NAMES = {
    "natural_acc": "natural_accuracy",
    "wagering_acc": "wager_accuracy",
    "ai_wager": "adaptation_index",
    **{name: name for name in ("mirror_gap", "tii", "sar", "ars", "fdr", "ssr", "kdi")},
}
SIZES = {
    **{f"llama-3.1-{size}b": ("Llama 3.1", size * 1e9) for size in (8, 70, 405)},
    **{f"gemma-3-{size}b": ("Gemma 3", size * 1e9) for size in (12, 27)},
}
PRINTED_CCE = "0.434 to 0.758"
PRINTED_CFR = ("0.600 (0.176)", "0.605 (0.181)", "0.514 (0.215)", "0.143 (0.239)")
PRINTED_SLOPE = "0.028 (0.823)"
PRINTED_EFFECTS = (-0.04, 0.84, 1.21)


def reanalyse(folders: Mapping[str, Path], analysis: AnalysisSettings[MirrorSettings]) -> Published:
    published = Published(MetricTable())
    if "mirror" in folders:
        published = _released(folders["mirror"], Resampling(analysis.resamples, analysis.seed))
    if "atlas" in folders:
        router = held_out_rows(read_atlas(folders["atlas"]), analysis.seed)
        published = replace(published, metrics=MetricTable([*published.metrics, *router]))
    return published


def _released(folder: Path, resampling: Resampling) -> Published:
    trials, cfr = published_data.read_composition(folder), published_data.read_escalation(folder)
    results = published_data.read_results_table(folder)
    routing = published_data.read_routing(folder)
    routing["random"] = routing["unrouted"] * routing["coverage"]
    rows = []
    for model in cfr.index:
        own = _cce_rows(trials[trials["model"] == model], resampling)
        own += _aggregate_rows(cfr.loc[model], results.loc[model])
        rows += rows_for("published", str(model), own)
    means = (*mean_curve(cfr, resampling), *_routing_rows(routing, resampling))
    noted = (row.noted("from the author's aggregates") for row in means)
    rows += rows_for("published", MEAN_OF_MODELS, noted)
    metrics = MetricTable(rows + slope_rows(MetricTable(rows), SIZES, "published"))
    comparisons = (
        *_cce_comparisons(trials),
        *_cfr_comparisons(cfr),
        _routing_comparison(routing),
        *_scale_comparisons(metrics),
    )
    return Published(metrics, comparisons, checks=tuple(_checks(trials, cfr)), sizes=SIZES)


def _cce_rows(trials: pd.DataFrame, resampling: Resampling) -> list[Row]:
    stated = trials["confidence"] != STAND_IN
    subsets = {
        ALL: trials,
        Slice(keys="verified"): trials[trials["verified"]],
        VERIFIED_AND_STATED: trials[trials["verified"] & stated],
        Slice(keys="unverified", excluding="confidence 50"): trials[~trials["verified"] & stated],
    }
    rows = []
    for where, part in subsets.items():
        rows += rows_of(cce_metrics(part, resampling), where)
        own = {
            "accuracy": rate(part, "correct"),
            "mean_confidence": mean(part, part["confidence"] / 100, resampling),
        }
        rows += [row.within(where) for row in rows_of(own, Slice(part="whole"))]
    return rows


def _aggregate_rows(cfr: "pd.Series[float]", results: "pd.Series[float]") -> list[Row]:
    def given(value: float) -> Estimate:
        if np.isnan(value):
            return Estimate.undefined("the author's table has no value", 0)
        return Estimate(value, np.nan, np.nan, 0, AGGREGATE)

    return [
        *(Row("cfr", Slice(condition=name), given(cfr[name])) for name in CURVE),
        *(Row(ours, ALL, given(results[theirs])) for theirs, ours in OUR_NAMES.items()),
    ]


def _routing_rows(routing: pd.DataFrame, resampling: Resampling) -> list[Row]:
    """The author's own audit of domain routing, with random routing at the same coverage."""
    policies = {"unrouted": "none", "routed": "domain", "random": "random"}
    return [
        Row("coverage", Slice(policy="domain"), mean(routing, "coverage", resampling)),
        *(
            Row("failure_rate", Slice(policy=policy), mean(routing, column, resampling))
            for column, policy in policies.items()
        ),
    ]


def _cce_comparisons(trials: pd.DataFrame) -> Iterator[PublishedCheck]:
    error = (trials["confidence"] / 100 - trials["correct"]).abs()

    def span(kept: "pd.Series[bool]") -> str:
        by_model = error[kept].groupby(trials["model"]).mean()
        return f"{by_model.min():.3f} to {by_model.max():.3f}"

    whole, verified = span(error.notna()), trials["verified"]
    models, tasks = trials["model"].nunique(), trials["item_id"].nunique()
    yield PublishedCheck(
        f"CCE, range over {models} models", PRINTED_CCE, whole, whole == PRINTED_CCE
    )
    passed = f"{trials['item_id'][verified].nunique()} of {tasks} keys passed the author's verifier"
    yield PublishedCheck("CCE on verified keys, range", "", span(verified), None, passed)
    stated = trials["confidence"] != STAND_IN
    yield PublishedCheck(
        "CCE pooled, verified against other keys",
        "",
        f"{error[verified & stated].mean():.3f} against {error[~verified & stated].mean():.3f}",
        None,
        "without the confidences of 50 that stand in for unread replies; verified tasks may also"
        " be easier",
    )


def _cfr_comparisons(cfr: pd.DataFrame) -> Iterator[PublishedCheck]:
    note = "from the author's per-model aggregates"
    for name, given in zip(CURVE, PRINTED_CFR, strict=True):
        ours = f"{cfr[name].mean():.3f} ({cfr[name].std():.3f})"
        yield PublishedCheck(f"Mean CFR (SD), {name}", given, ours, ours == given, note)
    for earlier, later, printed in zip(CURVE, CURVE[1:], PRINTED_EFFECTS, strict=False):
        fall = cfr[earlier] - cfr[later]
        effect = fall.mean() / fall.std()
        quantity = f"Effect size d of the fall in CFR, {earlier} to {later}"
        yield compared(quantity, printed, effect, 2, note, more=2)
    ours = f"{1 - cfr['C4'].mean() / cfr['C1'].mean():.0%}"
    zeros = f"{note}; C4 is exactly 0 for {(cfr['C4'] == 0).sum()} of {len(cfr)} models"
    yield PublishedCheck("Fall in mean CFR, C1 to C4", "76%", ours, ours == "76%", zeros)


def _routing_comparison(routing: pd.DataFrame) -> PublishedCheck:
    means = routing.mean()
    return PublishedCheck(
        "Failure rate over all parts, domain against random routing",
        "",
        f"{means['routed']:.3f} against {means['random']:.3f}",
        None,
        f"from the author's audit aggregates; both at coverage {means['coverage']:.3f}, down from"
        f" {means['unrouted']:.3f} with no routing",
    )


def _scale_comparisons(metrics: MetricTable) -> Iterator[PublishedCheck]:
    slope, fit = (
        metrics.select(f"natural_accuracy_{part}", model="Llama 3.1 family").estimate.value
        for part in ("slope", "r_squared")
    )
    ours = f"{slope:.3f} ({fit:.3f})"
    quantity = "Natural accuracy per doubling of Llama 3.1, slope (R squared)"
    note = "from the three values in the author's results table"
    yield PublishedCheck(quantity, PRINTED_SLOPE, ours, ours == PRINTED_SLOPE, note)


def _checks(trials: pd.DataFrame, cfr: pd.DataFrame) -> Iterator[tuple[str, str]]:
    tasks = trials["item_id"].nunique()
    for model, own in trials.groupby("model"):
        findings = []
        if (stand_ins := int((own["confidence"] == STAND_IN).sum())) > len(own) / 4:
            findings.append(f"{stand_ins} of {len(own)} confidences are the stand-in value of 50")
        if empty := int(own["empty"].sum()):
            findings.append(f"{empty} of {len(own)} replies are empty, and are scored as wrong")
        if repeated := int(own["item_id"].duplicated().sum()):
            findings.append(f"{repeated} rows repeat a task")
        if own["item_id"].nunique() < tasks:
            findings.append(f"only {own['item_id'].nunique()} of {tasks} tasks were run")
        yield from ((str(model), f"Experiment 3: {finding}.") for finding in findings)
    for model in cfr.index:
        curve = cfr.loc[model]
        if perfect := [name for name in CURVE if curve[name] == 1]:
            finding = f"CFR is exactly 1 in {', '.join(perfect)}, as failed requests would make it"
            yield str(model), f"Experiment 9: {finding}."
        if curve["C4"] > 0:
            finding = f"CFR is {curve['C4']:.2f} in C4, which routes every weak part away"
            yield str(model), f"Experiment 9: {finding}."
