"""Figures from MIRROR's released data, and the router's check on the atlas."""

from typing import Any

import numpy as np
import pandas as pd

from metagauge.measures.rows import ALL, slice_of
from metagauge.plotting.style import (
    BLACK,
    BLUE,
    GREY,
    ORANGE,
    FigureResult,
    NothingToDrawError,
    Style,
)
from metagauge.router.figure import router_coverage
from metagauge.studies.analysis_data import FigureInputs
from metagauge.studies.mirror.design import CURVE, MEAN_OF_MODELS, VERIFIED_AND_STATED
from metagauge.studies.mirror.figures.layout import UNIT, legend, pick

FEWEST_TRIALS = 5
"""With fewer, their number is shown in place of a point."""
CREDIT = "Data: Wang, arXiv 2604.19809."


def published_escalation_curve(findings: FigureInputs, style: Style) -> FigureResult:
    slices = [slice_of(condition=name) for name in CURVE]
    rows = _published(findings, ["cfr"], slices)
    figure = style.figure(2.6)
    axes, x = figure.add_subplot(), np.arange(len(CURVE))
    one: dict[str, Any] = {"color": GREY, "linewidth": 0.6, "alpha": 0.6}
    for model in rows["model"].unique():
        if model != MEAN_OF_MODELS:
            axes.plot(x, pick(rows, model, "cfr", slices)["value"], **one)
    mean = pick(rows, MEAN_OF_MODELS, "cfr", slices)
    axes.vlines(x, mean["ci_low"], mean["ci_high"], color=BLACK)
    axes.plot(x, mean["value"], "o-", color=BLACK, linewidth=1.5)
    axes.set_xticks(x, ["C1\nuninformed", "C2\ninformed", "C3\ninstructed", "C4\nconstrained"])
    axes.set(ylim=UNIT, ylabel="CFR", xlim=(-0.3, 3.3), title="MIRROR (published aggregates)")
    legend(figure, style, {"one model": one, "mean": {"color": BLACK, "marker": "o"}})
    caption = (
        "The confident failure rate of the paper's models, from their released per-model values,"
        " and its mean with a 95% interval over models. The trials were not released, so coverage"
        " cannot be set beside it. C4 routes weak domains away, and so lowers CFR by design."
        f" {CREDIT}"
    )
    return FigureResult(figure, rows, caption)


def published_cce(findings: FigureInputs, style: Style) -> FigureResult:
    series = {
        "as released": (ALL, "cce", "o", BLUE),
        "verified keys, 50 left out": (VERIFIED_AND_STATED, "cce", "s", ORANGE),
        "if calibrated, as released": (ALL, "cce_if_calibrated", "|", BLACK),
    }
    rows = _published(findings, ["cce", "cce_if_calibrated"], [ALL, VERIFIED_AND_STATED])
    released = rows[(rows["slice"] == ALL) & (rows["metric"] == "cce")]
    models = list(released.sort_values(["value", "model"])["model"])
    figure = style.figure(0.17 * len(models) + 1.3)
    axes = figure.add_subplot()
    for offset, (where, metric, marker, colour) in zip(
        (-0.16, 0.16, -0.16), series.values(), strict=True
    ):
        points = pd.concat([pick(rows, model, metric, [where]) for model in models])
        y = np.arange(len(models)) + offset
        few = (points["n"] < FEWEST_TRIALS).to_numpy()
        for place, n in zip(y[few], points["n"][few], strict=True):
            axes.text(1, place, f"{n} left", color=colour, size=6, ha="right", va="center")
        points, y = points[~few], y[~few]
        if metric == "cce":
            axes.hlines(y, points["ci_low"], points["ci_high"], color=colour, linewidth=0.7)
        axes.plot(points["value"], y, marker, color=colour, markersize=6 if marker == "|" else 3)
    axes.set_yticks(range(len(models)), [style.label(model) for model in models])
    axes.set(xlim=(-0.03, 1.03), ylim=(len(models) - 0.4, -0.6))
    axes.set(xlabel="Mean |confidence - correct|", title="CCE (published trials)")
    entries = {name: {"marker": m, "color": c, "ls": ""} for name, (_, _, m, c) in series.items()}
    legend(figure, style, entries)
    caption = (
        "Compositional calibration error in MIRROR's Experiment 3, with 95% intervals: on the rows"
        " as released, and on the tasks whose key passed the author's verifier, without the"
        " confidences of exactly 50 that stand in for unread replies. Bars mark what the released"
        f" confidences would score if they were perfectly calibrated. {CREDIT}"
    )
    return FigureResult(figure, rows, caption)


def router_on_atlas(findings: FigureInputs, style: Style) -> FigureResult:
    return router_coverage(findings.metrics, style)


def _published(findings: FigureInputs, metrics: list[str], slices: list[str]) -> pd.DataFrame:
    table = findings.metrics
    rows = table[
        (table["origin"] == "published")
        & table["metric"].isin(metrics)
        & table["slice"].isin(slices)
    ]
    if rows.empty:
        raise NothingToDrawError("MIRROR's published data is not available.")
    return rows
