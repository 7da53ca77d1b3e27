"""The figures that set models against each other: the slope chart and the dissociation."""

from itertools import product

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.transforms import Bbox

from metagauge.core.slice import ALL, SHARED
from metagauge.plotting.fonts import SMALL, text_inches, wrapped
from metagauge.plotting.marks import CHANCE, THRESHOLD, as_shares, cross, dot, fit
from metagauge.plotting.pages import in_parts, stacked_pages, usable_height
from metagauge.plotting.style import BLUE, GREEN, GREY, RED, FigureResult, Look, say_in_panel
from metagauge.studies.battery.figures.view import (
    DELTA_LABEL,
    FIVE_TRACKS,
    PROFILE_LOOKS,
    PROFILES_EXPLAINED,
    View,
    stated,
)
from metagauge.studies.battery.metrics.panel import WITHOUT_B
from metagauge.studies.battery.metrics.profiles import SELECTIVE_DELTA

LARGE_MOVE = 3
MARKED_FAMILY = "GPT-5.4"
"""The paper singles it out."""
_LINE_INCHES, _AROUND = 0.14, 0.6
_ALIGNED = {1: "left", -1: "right", 0: "center"}
"""For a name to the right of its point, to its left, and over it."""
_MOVES: dict[str, Look] = {
    f"up {LARGE_MOVE} places or more": {"color": BLUE},
    f"down {LARGE_MOVE} or more": {"color": RED},
    "about level: the orders agree": {"color": GREY},
    f"{MARKED_FAMILY} family": {"color": GREEN, "linestyle": "--"},
}


def slope_chart(view: View) -> FigureResult:
    where = WITHOUT_B if view.published else ALL  # as the paper has it
    accuracy, delta = (
        view.metrics.select(metric, where).along("model")
        for metric in ("accuracy_rank", "sensitivity_rank")
    )
    before = accuracy.dropna(subset="value").sort_values("value", kind="stable")
    unranked = [] if view.published else [m for m in view.models() if m not in before.index]
    rho = view.metrics.select("rank_rho", where)
    listed = {
        o: [m for m in (*before.index, *unranked) if m in view.models(o)] for o in view.origins
    }
    parts = _parts(view, listed, least=0.4)
    key: dict[str, Look] = {}
    for axes, origin, models in parts:
        axes.set_axis_off()
        found = rho.select(origin=origin).estimate
        count = max(accuracy["n"][accuracy["origin"] == origin], default=0)
        text = stated("Rank correlation", found)
        if found.n > count:  # it rests on models that the checks left unranked
            text = f"Only {count} of {found.n} models can be ranked"
        axes.set_title(wrapped(view.heading(origin, text), view.style.room - 0.2))
        ranked = [model for model in models if model not in unranked]
        key |= _slopes(axes, view, before.loc[ranked], delta.reindex(ranked))
        for place, model in enumerate(models[len(ranked) :], start=len(ranked) + 1):
            axes.text(0.5, place, f"{view.name(model)}: unranked", ha="center", va="center", c=GREY)
        axes.set(xlim=(-0.05, 1.05), ylim=(len(models) + 0.6, -0.6))
    caption = (
        f"Each model's rank by accuracy and by withdraw delta, as means over {FIVE_TRACKS}, on"
        " shared items; 1 is best. Level lines would mean that the two orders agree. The rank"
        " correlation is Spearman's, where 0 is chance. The 95% intervals of the ranks are in the"
        " figure's data, and in brackets where there is room."
    )
    if unranked:
        caption += " A model is unranked if its withdraw delta is undefined, or void by a warning."
    elif left_out := [view.name(model) for model in view.models() if model not in before.index]:
        caption += f" Left out, as in the paper: {', '.join(left_out)}."
    title = "Are the most accurate models the best at withdrawing errors?"
    data = [before, accuracy.drop(before.index), delta, rho.frame()]
    used = {label: look for label, look in _MOVES.items() if label in key and len(before) > 1}
    return view.drawn((p[0] for p in parts), title, data, caption, used)


def _slopes(axes: Axes, view: View, before: pd.DataFrame, after: pd.DataFrame) -> dict[str, Look]:
    """Returns the kinds of line that it drew."""
    # Tied models get lines of their own, so that their names do not overlap.
    left, right = (rows["value"].rank(method="first") for rows in (before, after))
    up, down, level, marked = _MOVES
    text: Look = {"va": "center", "size": "medium" if view.style.wide else "small"}
    key = {}
    for model in before.index:
        gain = before["value"][model] - after["value"][model]
        move = up if gain >= LARGE_MOVE else down if gain <= -LARGE_MOVE else level
        if view.published and model in view.families[MARKED_FAMILY]:
            move = marked
        key[move] = _MOVES[move]
        axes.plot([0, 1], [left[model], right[model]], marker="o", ms=2.5, **key[move])
        first, second = (_rank(rows.loc[model], view) for rows in (before, after))
        axes.text(-0.06, left[model], f"{view.name(model)}  {first}", ha="right", **text)
        axes.text(1.06, right[model], f"{second}  {view.name(model)}", **text)
    axes.text(-0.06, 0, "BY ACCURACY", ha="right", color=GREY, **text)
    axes.text(1.06, 0, "BY WITHDRAW DELTA", color=GREY, **text)
    return key


def dissociation(view: View) -> FigureResult:
    parts = _parts(view, {origin: view.models(origin) for origin in view.origins}, least=1.8)
    r = view.metrics.select("dissociation_r")
    data, left_out = [r.frame()], []
    for axes, origin, models in parts:
        direct = view.metrics.select("direct_rate", SHARED).along("model", models)
        shown, missing = scatter_by_profile(axes, view, direct)
        data += shown
        left_out += missing
        axes.set_xlabel("Answered without help")
        heading = view.heading(origin, stated("Correlation", r.select(origin=origin).estimate))
        axes.set_title(wrapped(heading, 0.62 * view.style.room))
        _name_points(axes, view, *shown)
    caption = (
        f"The vertical axis is its mean over {FIVE_TRACKS}. The horizontal axis is from the"
        " prospective track, where the model may ask for a hint or decline before it answers: the"
        " share of questions on which it did neither. Items are shared, lines are 95% intervals,"
        f" and the correlation is Pearson's. {PROFILES_EXPLAINED}"
    )
    if left_out:
        caption += f" Left out, with one of the two undefined: {', '.join(left_out)}."
    title = "Do models that withdraw errors also seek help beforehand?"
    return view.drawn((p[0] for p in parts), title, data, caption, view.profile_key())


def scatter_by_profile(
    axes: Axes, view: View, rates: pd.DataFrame
) -> tuple[tuple[pd.DataFrame, pd.DataFrame], list[str]]:
    """Mean withdraw delta against a rate. Returns the points, and who has none."""
    deltas = view.metrics.select("withdraw_delta", SHARED).along("model", rates.index)
    both = rates["value"].notna() & deltas["value"].notna()
    x, y = rates[both], deltas[both]
    as_shares(axes, "x")
    fit(axes, "y", y, 0, SELECTIVE_DELTA)
    profiles = view.profiles(list(x.index), SHARED)
    for profile, (colour, marker) in PROFILE_LOOKS.items():
        if (own := profiles == profile).any():
            cross(axes, x[own], y[own], **dot(marker, colour, zorder=3))
    for intervals in axes.collections:
        intervals.set_alpha(0.35)
    if x.empty:
        say_in_panel(axes, "No model has both numbers.")
    axes.axhline(0, **CHANCE)
    axes.axhline(SELECTIVE_DELTA, **THRESHOLD)
    axes.set_ylabel(DELTA_LABEL)
    return (x, y), [view.name(model) for model in rates.index[~both]]


def _name_points(axes: Axes, view: View, x: pd.DataFrame, y: pd.DataFrame) -> None:
    """A name stands by its point where there is room, and else in a column beside the panel."""
    across, up = x["value"], y["value"]
    tall = 0.05 * np.ptp(axes.get_ylim())
    dots = [
        Bbox.from_bounds(a - 0.01, b - tall / 4, 0.02, tall / 2)
        for a, b in zip(across, up, strict=True)
    ]
    taken, crowded = dict(zip(up.index, dots, strict=True)), []
    for model in up.sort_values(kind="stable", ascending=False).index:
        name, place = view.name(model), (across[model], up[model])
        length = (text_inches(name, SMALL) + 0.1) / max(0.8, view.style.room - 2)
        others = [box for owner, box in taken.items() if owner != model]
        for right, above in (*product((1, -1), repeat=2), (0, 1)):
            box = Bbox.from_bounds(*place, length, above * tall)
            box = box.translated((right - 1) * length / 2, 0)
            if box.xmin >= 0 and box.xmax <= 0.9 and not box.count_overlaps(others):
                side: Look = {"ha": _ALIGNED[right], "size": "small"}
                side["va"] = "bottom" if above > 0 else "top"
                offset = 2 * right, above if right else 3
                axes.annotate(name, place, offset, textcoords="offset points", **side)
                taken[f"name of {model}"] = box
                break
        else:
            crowded.append((name, place))
    leader = {"arrowstyle": "-", "color": GREY, "lw": 0.3, "relpos": (0, 0.5), "patchA": None}
    look: Look = {"textcoords": "axes fraction", "va": "center", "size": "small"}
    for number, (name, place) in enumerate(reversed(crowded)):
        axes.annotate(name, place, (1.04, (number + 0.5) / len(crowded)), arrowprops=leader, **look)


def _parts(
    view: View, models: dict[str, list[str]], least: float
) -> list[tuple[Axes, str, list[str]]]:
    """A panel for each origin, with a line of text for each model, and more if they are many."""
    most = (usable_height(view.style) - _AROUND) / _LINE_INCHES - 1
    parts = [(o, p) for o, own in models.items() for p in (in_parts(own, most) if own else [[]])]
    heights = [max(least, _LINE_INCHES * (len(part) + 1)) + _AROUND for _, part in parts]
    panels = stacked_pages(view.style, heights)
    return [(axes, origin, part) for axes, (origin, part) in zip(panels, parts, strict=True)]


def _rank(row: "pd.Series[float]", view: View) -> str:
    known = view.style.wide and not pd.isna(row["ci_low"])
    return f"{row['value']:g}" + (f" [{row['ci_low']:g}, {row['ci_high']:g}]" if known else "")
