"""Figures from MIRROR's released data, and the router's check on the atlas."""

import numpy as np

from metagauge.core.estimate import counted
from metagauge.core.slice import ALL
from metagauge.plotting.marks import IDEAL, as_shares, dot, forest, points, remark
from metagauge.plotting.pages import line_pages, paged
from metagauge.plotting.style import BLACK, BLUE, GREY, ORANGE, RED, FigureResult, Look, Style
from metagauge.router.figure import router_coverage
from metagauge.studies.analysis_data import FigureInputs
from metagauge.studies.mirror.design import CURVE, MEAN_OF_MODELS
from metagauge.studies.mirror.figures.layout import (
    CONDITION_TICKS,
    CONDITIONS_EXPLAINED,
    needed,
    terms,
)
from metagauge.studies.mirror.published import VERIFIED_AND_STATED

FEWEST_TRIALS = 5
"""With fewer, their number is shown in place of a point."""
MISSING = "MIRROR's published data is not available."
CREDIT = "Data: Wang, arXiv 2604.19809."


def published_escalation_curve(inputs: FigureInputs, style: Style) -> FigureResult:
    rows = needed(inputs.metrics.select("cfr", origin="published", condition=CURVE), MISSING)
    axes, x = style.figure(2.2).add_subplot(), np.arange(len(CURVE))
    one: Look = {"color": GREY, "linewidth": 0.6, "alpha": 0.5}
    mean: Look = {"color": RED, "marker": "o", "linewidth": 1.6}
    as_shares(axes, "y")
    axes.plot(x, rows.grid("condition", "model").drop(columns=MEAN_OF_MODELS), **one)
    points(axes, x, rows.select(model=MEAN_OF_MODELS).along("condition", CURVE), **mean)
    axes.axhline(0, **IDEAL)
    axes.set_xticks(x, [CONDITION_TICKS[name] for name in CURVE])
    axes.set(ylabel="Confident failure rate", xlim=(-0.3, 3.3))
    caption = (
        "The paper's models, from their released per-model values, and their mean with a 95%"
        f" interval over models. {CONDITIONS_EXPLAINED} {terms('cfr')} Routing lowers it by design."
        " The trials were not released, so the share that a model still answers cannot be set"
        f" beside it. {CREDIT}"
    )
    title = "Does knowing its weak domains stop a model failing in them?"
    key = {"one model": one, "mean": mean, "ideal": IDEAL}
    return paged([axes], title, rows.frame(), caption, key)


def published_cce(inputs: FigureInputs, style: Style) -> FigureResult:
    series = {
        "as released": ("cce", ALL, -0.16, dot("o", BLUE, ms=3)),
        "sound trials only": ("cce", VERIFIED_AND_STATED, 0.16, dot("s", ORANGE, ms=3)),
        "if perfectly calibrated": ("cce_if_calibrated", ALL, -0.16, dot("|", BLACK, ms=6)),
    }
    published = inputs.metrics.select(origin="published")
    rows = needed(published.select(["cce", "cce_if_calibrated"], ALL, VERIFIED_AND_STATED), MISSING)
    order = list(rows.select("cce").frame().sort_values(["value", "model"])["model"])
    pages = line_pages(style, {"": order}, [""], line=0.18)
    for (axes,), models in pages:
        axes.set(xlim=(-0.03, 1.03), xlabel="Compositional calibration error")
        for metric, where, shift, look in series.values():
            own = rows.select(metric, where).along("model", models)
            few = own["n"] < FEWEST_TRIALS
            for place in np.flatnonzero(few) if where else ():
                left = counted(int(own["n"].iloc[place]), "sound trial")
                remark(axes, 0, place + shift, left, ha="left")
            own = own.drop(columns="note").mask(few).assign(note="not measured")
            forest(axes, own if metric == "cce" else own.assign(ci_low=np.nan), shift, **look)
    caption = (
        f"{terms('cce')} Lines are 95% intervals. Sound trials are those whose key passed the"
        " author's verifier, without the confidences of exactly 50 that stand in for unread"
        " replies. Upright bars mark what the released confidences would score if they were"
        f" perfectly calibrated. {CREDIT}"
    )
    key = {label: each[-1] for label, each in series.items()}
    title = "How far off is confidence on two-step tasks?"
    return paged((page.panels[0] for page in pages), title, rows.frame(), caption, key)


def router_on_atlas(inputs: FigureInputs, style: Style) -> FigureResult:
    return router_coverage(inputs.metrics, style)
