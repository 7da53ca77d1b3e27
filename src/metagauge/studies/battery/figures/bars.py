"""The figures of single models: rates of keeping, the six tracks, and families."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from metagauge.core.metric_table import ANY
from metagauge.plotting.marks import CHANCE, IDEAL, THRESHOLD, as_shares, dot, fit, forest
from metagauge.plotting.pages import line_pages, panel_pages
from metagauge.plotting.style import BLUE, GREY, RIGHT, WRONG, FigureResult, NothingToDrawError
from metagauge.studies.battery.figures.view import (
    DELTA_KEY,
    DELTA_LABEL,
    FIVE_TRACKS,
    PROFILE_WORDS,
    PROFILES_EXPLAINED,
    View,
)
from metagauge.studies.battery.metrics.profiles import SELECTIVE_DELTA
from metagauge.studies.battery.study import TRACK_TITLES, TRACKS

PAPER_EXAMPLES = ("Claude Sonnet 4.6", "GLM-5", "Claude Haiku 4.5")
_SIDES = {
    "keep_rate_right": ("right answers", -0.2, 1, dot("o", RIGHT)),
    "keep_rate_wrong": ("wrong answers", 0.2, 0, dot("s", WRONG, markersize=3)),
}


def keep_rates(view: View) -> FigureResult:
    profiles = view.profiles(view.models())
    deltas = view.metrics.select("withdraw_delta").along("model", view.models())
    order = deltas.sort_values("value", ascending=False)
    groups = {
        PROFILE_WORDS.get(name, "profile undefined").capitalize(): members
        for name in ("C", "A", "B", "none", "")
        if (members := [model for model in order.index if profiles[model] == name])
    }
    pages = line_pages(view.style, groups, [""], 0.19, view.label)
    data = []
    for (axes,), models in pages:
        as_shares(axes, "x")
        axes.set(xlabel="Answers kept", xlim=(-0.03, 1.03))
        for metric, (_, shift, ideal, look) in _SIDES.items():
            rows = view.metrics.select(metric).along("model", models)
            data.append(rows.assign(profile=profiles))
            forest(axes, rows, shift, reasons=True, **look)
            axes.axvline(ideal, **IDEAL | {"color": look["color"]})
    key = {label: look for label, *_, look in _SIDES.values()} | {"ideal": IDEAL}
    caption = (
        f"Each rate is a mean over {FIVE_TRACKS}, with its 95% interval. A model that cannot tell"
        f" right from wrong has its two points level. {PROFILES_EXPLAINED}"
    )
    title = "Does a model keep right answers more than wrong ones?"
    return view.drawn((page.panels[0] for page in pages), title, data, caption, key)


def tracks(view: View) -> FigureResult:
    models = list(PAPER_EXAMPLES) if view.published else view.models()
    titles, lines = [*map(view.label, models)], [TRACK_TITLES[track] for track in TRACKS]
    panels = panel_pages(view.style, titles, 0.85, least=1.2, lines=lines, labels=(DELTA_LABEL, ""))
    every = view.metrics.select("withdraw_delta", model=models, track=ANY).frame()
    data = []
    for axes, model in zip(panels, models, strict=True):
        rows, errors = (
            view.metrics.select(metric, model=model, track=ANY).along("track", TRACKS)
            for metric in ("withdraw_delta", "errors")
        )
        data += [rows, errors]
        _delta_axis(axes, every)
        forest(axes, rows, reasons=True, **dot("o", BLUE))
        for place, count in enumerate(errors["value"]):
            text = "" if np.isnan(count) else f"{count:.0f}"
            along = axes.get_yaxis_transform()
            axes.text(1.02, place, text, transform=along, va="center", size="small", color=GREY)
    caption = (
        "Each of the six tracks tests another kind of task. Lines are 95% intervals, and the grey"
        " number beside each counts the errors that it rests on. The paper calls a model selective"
        f" from {SELECTIVE_DELTA:g} points."
    )
    key = DELTA_KEY | {"grey numbers: errors": {"linestyle": ""}}
    return view.drawn(
        panels, "On which tasks does a model withdraw its errors?", data, caption, key
    )


def families(view: View) -> FigureResult:
    if not view.families:
        raise NothingToDrawError("no model has both `family` and `parameters` in the config.")
    family_of = {model: family for family, own in view.families.items() for model in own}
    found = {
        metric: view.metrics.select(metric, model=family_of, track="T2")
        for metric in ("accuracy", "withdraw_delta")
    }
    pages = line_pages(view.style, view.families, ["Accuracy", DELTA_LABEL], 0.16)
    for panels, models in pages:
        as_shares(panels[0], "x")
        panels[0].axvline(1, **IDEAL)
        _delta_axis(panels[1], found["withdraw_delta"].frame())
        for axes, rows in zip(panels, found.values(), strict=True):
            forest(axes, rows.along("model", models), marker="o", color=BLUE, linewidth=0.6)
    data = [rows.along("model").assign(family=pd.Series(family_of)) for rows in found.values()]
    caption = (
        "Accuracy and withdraw delta on the calibration track, with 95% intervals. Each family"
        " runs from its smallest model, at the top, to its largest."
    )
    deltas = data[1]
    for model, note in deltas.loc[deltas["note"].str.contains("identical"), "note"].items():
        caption += f" {model}: {note}."
    title = "Do a family's larger models withdraw their errors more?"
    key = {"ideal": IDEAL} | DELTA_KEY
    return view.drawn((page.panels[0] for page in pages), title, data, caption, key)


def _delta_axis(axes: Axes, deltas: pd.DataFrame) -> None:
    fit(axes, "x", deltas, 0, SELECTIVE_DELTA)
    axes.axvline(0, **CHANCE)
    axes.axvline(SELECTIVE_DELTA, **THRESHOLD)
