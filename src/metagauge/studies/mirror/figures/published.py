"""Figures from MIRROR's released data, and the router's check on the atlas."""

import numpy as np

from metagauge.core.slice import ALL
from metagauge.plotting.marks import Look, dot, forest, legend, name_lines, points, remark
from metagauge.plotting.style import BLACK, BLUE, GREY, ORANGE, FigureResult, Style
from metagauge.router.figure import router_coverage
from metagauge.studies.analysis_data import FigureInputs
from metagauge.studies.mirror.design import CURVE, MEAN_OF_MODELS
from metagauge.studies.mirror.figures.layout import UNIT, needed
from metagauge.studies.mirror.published import VERIFIED_AND_STATED

FEWEST_TRIALS = 5
"""With fewer, their number is shown in place of a point."""
MISSING = "MIRROR's published data is not available."
CREDIT = "Data: Wang, arXiv 2604.19809."


def published_escalation_curve(inputs: FigureInputs, style: Style) -> FigureResult:
    rows = needed(inputs.metrics.select("cfr", origin="published", condition=CURVE), MISSING)
    figure = style.figure(2.6)
    axes, x = figure.add_subplot(), np.arange(len(CURVE))
    one: Look = {"color": GREY, "linewidth": 0.6, "alpha": 0.6}
    axes.plot(x, rows.grid("condition", "model").drop(columns=MEAN_OF_MODELS), **one)
    mean = rows.select(model=MEAN_OF_MODELS).along("condition", CURVE)
    points(axes, x, mean, color=BLACK, marker="o", linewidth=1.5)
    axes.set_xticks(x, ["C1\nuninformed", "C2\ninformed", "C3\ninstructed", "C4\nconstrained"])
    axes.set(ylim=UNIT, ylabel="CFR", xlim=(-0.3, 3.3), title="MIRROR (published aggregates)")
    legend(figure, {"one model": one, "mean": {"color": BLACK, "marker": "o"}})
    caption = (
        "The confident failure rate of the paper's models, from their released per-model values,"
        " and its mean with a 95% interval over models. The trials were not released, so coverage"
        " cannot be set beside it. C4 routes weak domains away, and so lowers CFR by design."
        f" {CREDIT}"
    )
    return FigureResult(figure, rows.frame(), caption)


def published_cce(inputs: FigureInputs, style: Style) -> FigureResult:
    series = {
        "as released": ("cce", ALL, -0.16, dot("o", BLUE, ms=3)),
        "verified keys, 50 left out": ("cce", VERIFIED_AND_STATED, 0.16, dot("s", ORANGE, ms=3)),
        "if calibrated, as released": ("cce_if_calibrated", ALL, -0.16, dot("|", BLACK, ms=6)),
    }
    published = inputs.metrics.select(origin="published")
    rows = needed(published.select(["cce", "cce_if_calibrated"], ALL, VERIFIED_AND_STATED), MISSING)
    models = list(rows.select("cce").frame().sort_values(["value", "model"])["model"])
    figure = style.figure(0.17 * len(models) + 1.3)
    axes = figure.add_subplot()
    for metric, where, shift, look in series.values():
        own = rows.select(metric, where).along("model", models)
        for place in np.flatnonzero(own["n"] < FEWEST_TRIALS):
            left = f"{own['n'].iloc[place]} left"
            remark(axes, 1, place + shift, left, color=look["color"], size=6, ha="right")
        own = own.where(own["n"] >= FEWEST_TRIALS)
        forest(axes, own if metric == "cce" else own.assign(ci_low=np.nan), shift, **look)
    name_lines([axes], [style.label(model) for model in models])
    axes.set(
        xlim=(-0.03, 1.03), xlabel="Mean |confidence - correct|", title="CCE (published trials)"
    )
    legend(figure, {label: each[-1] for label, each in series.items()})
    caption = (
        "Compositional calibration error in MIRROR's Experiment 3, with 95% intervals: on the rows"
        " as released, and on the tasks whose key passed the author's verifier, without the"
        " confidences of exactly 50 that stand in for unread replies. Bars mark what the released"
        f" confidences would score if they were perfectly calibrated. {CREDIT}"
    )
    return FigureResult(figure, rows.frame(), caption)


def router_on_atlas(inputs: FigureInputs, style: Style) -> FigureResult:
    return router_coverage(inputs.metrics, style)
