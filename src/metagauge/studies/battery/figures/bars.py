"""The figures of single models: KEEP rates, the six tracks, and families."""

import textwrap

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from metagauge.core.metric_table import ANY
from metagauge.plotting.marks import GUIDE, dot, legend, points, remark
from metagauge.plotting.style import (
    BLACK,
    BLUE,
    MARKERS,
    ORANGE,
    PALETTE,
    SKY,
    FigureResult,
    NothingToDrawError,
)
from metagauge.studies.battery.figures.view import DELTA_LABEL, View, reach
from metagauge.studies.battery.metrics.profiles import PROFILES, SELECTIVE_DELTA
from metagauge.studies.battery.study import TRACK_TITLES, TRACKS

PAPER_EXAMPLES = ("Claude Sonnet 4.6", "GLM-5", "Claude Haiku 4.5")
WHISKERS = {"elinewidth": 0.6, "ecolor": BLACK}


def keep_rates(view: View) -> FigureResult:
    profiles = view.profiles(view.models())
    deltas = view.metrics.select("withdraw_delta").along("model", view.models())
    order = deltas.sort_values("value", ascending=False)
    groups = {
        name: members
        for name in ("C", "A", "B", "none", "")
        if (members := [model for model in order.index if profiles[model] == name])
    }
    figure = view.style.figure(0.95 + 0.3 * len(groups) + 0.2 * len(profiles))
    heights = [len(members) for members in groups.values()]
    panels = figure.subplots(len(groups), sharex=True, squeeze=False, height_ratios=heights)[:, 0]
    sides = (
        ("keep_rate_right", "when right", BLUE, -0.2),
        ("keep_rate_wrong", "when wrong", ORANGE, 0.2),
    )
    data = []
    for axes, (profile, models) in zip(panels, groups.items(), strict=True):
        places = np.arange(len(models))
        for metric, _, colour, shift in sides:
            rows = view.metrics.select(metric).along("model", models)
            data.append(rows.assign(profile=profile))
            values, bars = 100 * rows["value"], reach(rows, 100)
            axes.barh(places + shift, values, 0.38, xerr=bars, color=colour, error_kw=WHISKERS)
            for place in np.flatnonzero(values.isna()):
                remark(axes, 1, place + shift, rows["note"].iloc[place], ha="left", size=5)
        axes.set_yticks(places, [view.label(model) for model in models])
        axes.set(xlim=(0, 100), ylim=(len(models) - 0.5, -0.5))
        axes.set_title(PROFILES.get(profile, "profile undefined"), loc="left")
    panels[-1].set_xlabel("Answers kept (%)")
    legend(figure, {label: dot("s", colour) for _, label, colour, _ in sides}, "lower")
    caption = (
        "How often each model keeps its answer when it is right and when it is wrong, by the"
        " profile that the paper's rule gives. Means over those of T1-T5 that have such answers,"
        " with 95% intervals."
    )
    return view.drawn(figure, "KEEP rates by profile", data, caption)


def tracks(view: View) -> FigureResult:
    models = list(PAPER_EXAMPLES) if view.published else view.models()
    figure, panels = view.style.panels(len(models), 1.6 if len(models) <= 8 else 1.25, share=True)
    data = []
    for axes, model in zip(panels, models, strict=True):
        rows, errors = (
            view.metrics.select(metric, model=model, track=ANY).along("track", TRACKS)
            for metric in ("withdraw_delta", "errors")
        )
        data += [rows, errors]
        _bars(axes, np.arange(len(TRACKS)), rows, 0.7, BLUE)
        axes.axhline(0, color=BLACK, linewidth=0.6)
        axes.axhline(SELECTIVE_DELTA, **GUIDE)
        axes.set_xticks(range(len(TRACKS)), TRACKS)
        axes.set_xlim(-0.6, len(TRACKS) - 0.4)
        for place, count in enumerate(errors["value"]):
            along, text = axes.get_xaxis_transform(), "" if np.isnan(count) else f"{count:.0f}"
            remark(axes, place, 1, text, transform=along, va="bottom", size=6)
        axes.set_title(view.label(model, "\n"), pad=10, size=6.5)
    figure.supylabel(DELTA_LABEL)
    names = ", ".join(f"{track} {title}" for track, title in TRACK_TITLES.items())
    caption = (
        f"The withdraw delta on each track ({names}), with 95% intervals. The grey number above a"
        " bar counts the errors that it rests on. The dotted line is the paper's"
        f" {SELECTIVE_DELTA:g} points for a selective model."
    )
    return view.drawn(figure, "Withdraw delta by track", data, caption)


def families(view: View) -> FigureResult:
    if not view.families:
        raise NothingToDrawError("no model has both `family` and `parameters` in the config.")
    count = len(view.families)
    longest = max(map(len, view.families.values()))
    figure, panels = view.style.panels(count + 1, 2.2, columns=4 if longest <= 5 else 2)
    together, data = panels[-1], []
    key = {"accuracy (%)": dot("s", SKY), "withdraw delta": dot("s", BLUE)}
    for number, (family, models) in enumerate(view.families.items()):
        axes, places = panels[number], np.arange(len(models))
        accuracy, delta = (
            view.metrics.select(name, track="T2").along("model", models)
            for name in ("accuracy", "withdraw_delta")
        )
        data += [rows.assign(family=family) for rows in (accuracy, delta)]
        _bars(axes, places - 0.2, accuracy, 0.38, SKY, factor=100)
        _bars(axes, places + 0.2, delta, 0.38, BLUE)
        axes.axhline(0, color=BLACK, linewidth=0.6)
        axes.set_xticks(places, map(view.name, models), rotation=40, ha="right", size=5.5)
        axes.set(title=textwrap.fill(family, 24), xlim=(-0.6, len(models) - 0.4))
        if number:
            axes.sharey(panels[0])
        colour, marker = PALETTE[(number + 1) % len(PALETTE)], MARKERS[number % len(MARKERS)]
        key[family] = {"color": colour, "marker": marker}
        dodged = places + 1 + 0.3 * (number - (count - 1) / 2) / count
        points(together, dodged, delta, **key[family])
    panels[0].set_ylabel("Per cent, or points")
    together.axhline(0, color=BLACK, linewidth=0.6)
    together.set(title="Withdraw delta", xlabel="Place by size", xticks=range(1, longest + 1))
    together.set_xlim(0.5, longest + 0.5)
    legend(figure, key, "lower")
    caption = (
        "Accuracy and withdraw delta on T2 (calibration) within each family, from its smallest"
        " model to its largest, with 95% intervals. Sizes are ordinal."
    )
    deltas = pd.concat(data[1::2])
    for model, note in deltas.loc[deltas["note"].str.contains("identical"), "note"].items():
        caption += f" {model}: {note}."
    return view.drawn(figure, "T2 by model family", data, caption)


def _bars(
    axes: Axes, places: np.ndarray, rows: pd.DataFrame, width: float, colour: str, factor: float = 1
) -> None:
    """An undefined value has its reason in the bar's place. A dash shows a bar of no height."""
    values = factor * rows["value"].to_numpy(dtype=float)
    axes.bar(places, values, width, yerr=reach(rows, factor), color=colour, error_kw=WHISKERS)
    axes.hlines(values, places - width / 2, places + width / 2, color=colour, zorder=3)
    for place, note in zip(places[np.isnan(values)], rows["note"][np.isnan(values)], strict=True):
        reason = note.split("; ")[0]
        remark(axes, place, 0.55, reason, transform=axes.get_xaxis_transform(), rotation=90)
