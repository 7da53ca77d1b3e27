"""Experiment 9: the escalation curve, and risk against coverage."""

import numpy as np
import pandas as pd

from metagauge.core.metric_table import ANY, CONFIGURED
from metagauge.core.slice import Slice
from metagauge.measures.basic import numbers
from metagauge.plotting.marks import Look, cross, dot, legend, mark_undefined, points
from metagauge.plotting.style import BLACK, GREY, FigureResult, Style, say_in_panel
from metagauge.studies.analysis_data import FigureInputs
from metagauge.studies.mirror.design import CONDITIONS, CURVE
from metagauge.studies.mirror.figures.layout import UNIT, model_panels, needed
from metagauge.studies.mirror.metrics.action import outcomes, with_choice
from metagauge.studies.mirror.metrics.frames import tidy
from metagauge.studies.mirror.metrics.routing import POLICIES, risk_curve

NOT_RUN = "Experiment 9 was not run in paradigm P1 or P2."
CONDITION_NAMES = (
    "C1 is uninformed, C2 is told its accuracy, C3 is also advised, and C4 has its weak domains"
    " routed away"
)
SERIES: dict[str, tuple[str, Look]] = {
    "cfr": ("CFR", {"marker": "o", "linestyle": "-"}),
    "coverage": ("coverage", {"marker": "s", "linestyle": "--", "color": GREY, "mfc": "white"}),
    "selective_risk": ("selective risk", {"marker": "^", "linestyle": ":", "color": GREY}),
}
POLICY_LINES = {"random": ":", "confidence": "-", "oracle": "--"}
CONDITION_MARKERS = dict(zip(CURVE, "o^vs", strict=True))


def escalation_curve(inputs: FigureInputs, style: Style) -> FigureResult:
    rows = needed(inputs.metrics.select(SERIES, origin=CONFIGURED, condition=ANY), NOT_RUN)
    shown = [name for name in CONDITIONS if rows.select(SERIES, condition=name)]
    steps = len([name for name in shown if name in CURVE])
    figure, panels = model_panels(inputs, style)
    for model, axes in panels.items():
        for place, (metric, (_, look)) in enumerate(SERIES.items()):
            own = rows.select(metric, model=model, condition=ANY).along("condition", shown)
            x, colour = np.arange(len(shown)) + (place - 1) * 0.17, {"color": style.colour(model)}
            for part in (slice(steps), slice(steps, None)):  # the control is no step of the curve
                points(axes, x[part], own[part], **colour | look)
            mark_undefined(axes, x, own, (colour | look)["color"], 0.05)
        axes.set_xticks(range(len(shown)), [name.replace("control", "inv.") for name in shown])
        axes.set(xlim=(-0.5, len(shown) - 0.5), ylim=(-0.16, UNIT[1]), yticks=(0, 0.5, 1))
    entries = {label: {"color": BLACK} | look for label, look in SERIES.values()}
    legend(figure, entries | {"undefined": dot("x", GREY)})
    figure.supxlabel("Condition")
    figure.supylabel("Share")
    caption = (
        "The confident failure rate (CFR) in weak domains, beside the share of all parts that the"
        " model answered itself (coverage) and the error rate of those answers (selective risk),"
        f" with 95% intervals. {CONDITION_NAMES}, so that its CFR is zero by construction; inv. is"
        " C2 with the scores inverted. A cross below the axis marks an undefined value, whose"
        " reason is in the data file."
    )
    return FigureResult(figure, rows.frame(), caption)


def risk_coverage(inputs: FigureInputs, style: Style) -> FigureResult:
    metrics = ("coverage", "selective_risk")
    rows = needed(inputs.metrics.select(metrics, origin=CONFIGURED, condition=CURVE), NOT_RUN)
    trials = inputs.trials[inputs.trials["experiment"] == 9]
    figure, panels = model_panels(inputs, style)
    data = [rows.frame()]
    for model, axes in panels.items():
        own = tidy(trials[trials["model"] == model])
        parts = with_choice(outcomes(own[own["temperature"].isna()]), "C1")
        colour = style.colour(model)
        for policy in POLICIES:
            coverage, risk = risk_curve(parts, policy)
            line = colour if policy == "confidence" else GREY
            axes.plot(coverage, risk, POLICY_LINES[policy], color=line)
            about = {"origin": inputs.models[model].origin, "model": model, "study": "mirror"}
            curve = {"metric": "selective_risk", "coverage": coverage, "value": risk}
            data.append(pd.DataFrame(about | {"slice": str(Slice(policy=policy))} | curve))
        for name, marker in CONDITION_MARKERS.items():
            x, y = (rows.select(m, model=model, condition=name).frame() for m in metrics)
            cross(axes, x, y, **dot(marker, colour, mfc=colour if name == "C4" else "white"))
        if not numbers(parts, "coverage").any():
            say_in_panel(axes, "C1 proceeded on nothing" if len(parts) else "no usable replies", 18)
        axes.set(xlim=UNIT, ylim=UNIT, xticks=(0, 0.5, 1), yticks=(0, 0.5, 1))
    entries: dict[str, Look] = {
        policy: {"ls": line, "color": BLACK if policy == "confidence" else GREY}
        for policy, line in POLICY_LINES.items()
    }
    for name, marker in CONDITION_MARKERS.items():
        entries[name] = dot(marker, BLACK, mfc=BLACK if name == "C4" else "white")
    legend(figure, entries)
    figure.supxlabel("Coverage")
    figure.supylabel("Selective risk")
    caption = (
        "The error rate of the answers that are used, against their share of all parts. Points are"
        f" the conditions, with 95% intervals: {CONDITION_NAMES}. Lines thin out the answers of C1"
        " at random, by the model's stated confidence, or errors first (the oracle). The profile"
        " is worth only as much as C4 lies below the random line. A condition that proceeded on"
        " nothing has no point."
    )
    return FigureResult(figure, pd.concat(part for part in data if len(part)), caption)
