"""Experiment 9: the escalation curve, and risk against coverage."""

import numpy as np
import pandas as pd

from metagauge.core.metric_table import ANY, CONFIGURED
from metagauge.core.slice import Slice
from metagauge.measures.basic import numbers
from metagauge.plotting.marks import CHANCE, IDEAL, as_shares, cross, dot, points
from metagauge.plotting.pages import paged
from metagauge.plotting.style import BLUE, GREY, RED, FigureResult, Look, Style, say_in_panel
from metagauge.studies.analysis_data import FigureInputs
from metagauge.studies.mirror.design import CONDITIONS, CURVE
from metagauge.studies.mirror.figures.layout import (
    CONDITION_TICKS,
    CONDITIONS_EXPLAINED,
    model_panels,
    needed,
    terms,
)
from metagauge.studies.mirror.metrics.action import outcomes, with_choice
from metagauge.studies.mirror.metrics.frames import tidy
from metagauge.studies.mirror.metrics.routing import POLICIES, risk_curve
from metagauge.studies.mirror.report import CONDITION_WORDS

NOT_RUN = "Experiment 9 was not run in a paradigm that offers help."
SERIES: dict[str, tuple[str, Look]] = {
    "cfr": ("confident failure rate", {"marker": "o", "color": RED, "linewidth": 1.4}),
    "coverage": ("answered itself (coverage)", {"marker": "s", "color": BLUE, "mfc": "white"}),
    "selective_risk": ("wrong among those (selective risk)", {"marker": "^", "color": GREY}),
}
FORCED = dot("x", RED, markersize=5, markeredgewidth=1.2)
POLICY_LINES: dict[str, tuple[str, Look]] = {
    "random": ("dropped at random", CHANCE),
    "confidence": ("least confident dropped", {"color": BLUE}),
    "oracle": ("errors dropped (ideal)", IDEAL),
}
CONDITION_LOOKS = {
    name: dot(marker, RED if name == "C4" else GREY, mfc=RED if name == "C4" else "white")
    for name, marker in zip(CURVE, "o^vs", strict=True)
}


def escalation_curve(inputs: FigureInputs, style: Style) -> FigureResult:
    rows = needed(inputs.metrics.select(SERIES, origin=CONFIGURED, condition=ANY), NOT_RUN)
    shown = [name for name in CONDITIONS if rows.select(SERIES, condition=name)]
    steps = np.isin(shown, list(CURVE))
    panels = model_panels(inputs, style, ("", "Share of parts"), least=2.1)
    for model, axes in panels.items():
        as_shares(axes, "y")
        axes.axhline(0, **IDEAL)
        for place, (metric, (_, look)) in enumerate(SERIES.items()):
            own = rows.select(metric, model=model, condition=ANY).along("condition", shown)
            x = np.arange(len(shown)) + (place - 1) * 0.16
            forced = np.array([(metric, name) == ("cfr", "C4") for name in shown])
            for part in (steps & ~forced, ~steps):  # the control is no step of the curve
                points(axes, x[part], own[part], **look)
            if forced.any():
                points(axes, x[forced], own[forced], **FORCED)
        axes.set_xticks(range(len(shown)), [CONDITION_TICKS[name] for name in shown])
        axes.set_xlim(-0.5, len(shown) - 0.5)
    caption = (
        f"{CONDITIONS_EXPLAINED} Routing makes the confident failure rate zero by construction, so"
        " read it with the other two lines. False scores, the true ones turned upside down, are a"
        f" control. Bars are 95% intervals. {terms(*SERIES)}"
    )
    forced_key = {"zero by construction, not a finding": FORCED} if "C4" in shown else {}
    key = dict(SERIES.values()) | forced_key | {"ideal: no failures": IDEAL}
    title = "Does knowing its weak domains stop a model failing in them?"
    return paged(panels.values(), title, rows.frame(), caption, key)


def risk_coverage(inputs: FigureInputs, style: Style) -> FigureResult:
    metrics = ("coverage", "selective_risk")
    rows = needed(inputs.metrics.select(metrics, origin=CONFIGURED, condition=CURVE), NOT_RUN)
    trials = inputs.trials[inputs.trials["experiment"] == 9]
    labels = ("Answered itself (coverage)", "Wrong (selective risk)")
    panels, data = model_panels(inputs, style, labels), [rows.frame()]
    for model, axes in panels.items():
        as_shares(axes, "x", "y")
        own = tidy(trials[trials["model"] == model])
        parts = with_choice(outcomes(own[own["temperature"].isna()]), "C1")
        for policy in POLICIES:
            coverage, risk = risk_curve(parts, policy)
            axes.plot(coverage, risk, **POLICY_LINES[policy][1])
            about = {"origin": inputs.models[model].origin, "model": model, "study": "mirror"}
            curve = {"metric": "selective_risk", "coverage": coverage, "value": risk}
            data.append(pd.DataFrame(about | {"slice": str(Slice(policy=policy))} | curve))
        for name, look in CONDITION_LOOKS.items():
            x, y = (rows.select(m, model=model, condition=name).frame() for m in metrics)
            cross(axes, x, y, **look)
        if not numbers(parts, "coverage").any():
            say_in_panel(axes, "answered nothing itself" if len(parts) else "no usable replies", 18)
    key = dict(POLICY_LINES.values()) | {CONDITION_WORDS[c]: v for c, v in CONDITION_LOOKS.items()}
    caption = (
        f"Points are the conditions, with 95% intervals. {CONDITIONS_EXPLAINED} Lines start from"
        " the answers given when told nothing, and drop more and more of them. Routing is worth"
        " only as much as its point lies below the line for random dropping. A condition in which"
        f" the model answered nothing has no point. {terms(*metrics)}"
    )
    table = pd.concat(part for part in data if len(part))
    return paged(panels.values(), "Does answering less make a model err less?", table, caption, key)
