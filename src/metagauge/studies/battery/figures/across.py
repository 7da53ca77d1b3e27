"""The figures that set models against each other: the slope chart and the dissociation."""

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from metagauge.core.slice import ALL, SHARED
from metagauge.plotting.marks import GUIDE, dot, legend
from metagauge.plotting.style import BLUE, GREEN, GREY, RED, FigureResult, say_in_panel
from metagauge.studies.battery.figures.view import DELTA_LABEL, PROFILE_LOOKS, View, reach, stated
from metagauge.studies.battery.metrics.panel import WITHOUT_B
from metagauge.studies.battery.metrics.profiles import PROFILES, SELECTIVE_DELTA

LARGE_MOVE = 3
FEW_POINTS = 5
MARKED_FAMILY = "GPT-5.4"
"""The paper singles it out."""
PROFILE_KEY = {PROFILES[name]: dot(marker, c) for name, (c, marker) in PROFILE_LOOKS.items()}
_LINE_INCHES, _LETTER_INCHES = 0.125, 0.048


def slope_chart(view: View) -> FigureResult:
    figure, panels = _stacked(view, least=0.5, extra=0.75, line=0.16)
    data, left_out = [], []
    marked = view.families[MARKED_FAMILY] if view.published else ()
    for axes, origin in zip(panels, view.origins, strict=True):
        where = WITHOUT_B if view.published else ALL  # as the paper has it
        before, after = (
            view.metrics.select(metric, where, origin=origin).along("model").dropna(subset="value")
            for metric in ("accuracy_rank", "sensitivity_rank")
        )
        rho = view.metrics.select("rank_rho", where, origin=origin)
        data += [before, after, rho.frame()]
        left_out += [view.name(m) for m in view.models(origin) if m not in before.index]
        axes.set_axis_off()
        axes.set_title(_heading(view, origin, stated("Spearman's rho", rho.estimate)))
        if before.empty:
            say_in_panel(axes, "No model can be ranked.", 40)
            continue
        # Tied models get lines of their own, so that their names do not overlap.
        left, right = (rows["value"].rank(method="first") for rows in (before, after))
        for model in before.index:
            gain = before["value"][model] - after["value"][model]
            colour = BLUE if gain >= LARGE_MOVE else RED if gain <= -LARGE_MOVE else GREY
            colour, dashes = (GREEN, "--") if model in marked else (colour, "-")
            axes.plot([0, 1], [left[model], right[model]], "o" + dashes, color=colour, ms=2.5)
            first, second = (_rank(rows.loc[model], view) for rows in (before, after))
            size = 6.5 if view.style.width >= 5 else 5.5
            name = view.name(model)
            axes.text(-0.06, left[model], f"{name}  {first}", ha="right", va="center", size=size)
            axes.text(1.06, right[model], f"{second}  {name}", va="center", size=size)
        axes.text(-0.06, 0, "By accuracy", ha="right", va="center", weight="bold")
        axes.text(1.06, 0, "By withdraw delta", va="center", weight="bold")
        axes.set(xlim=(-0.05, 1.05), ylim=(len(before) + 0.6, -0.6))
    keys = {f"up {LARGE_MOVE} or more": {"c": BLUE}, f"down {LARGE_MOVE} or more": {"c": RED}}
    legend(figure, keys | ({MARKED_FAMILY: {"c": GREEN, "ls": "--"}} if marked else {}), "lower")
    caption = (
        "Each model's rank by mean accuracy and by mean withdraw delta over T1-T5, on shared items;"
        " 1 is best. The 95% bootstrap intervals of the ranks are in the figure's data, and in"
        " brackets where there is room."
    )
    if left_out:
        reason = "as in the paper" if view.published else "with no withdraw delta"
        caption += f" Left out, {reason}: {', '.join(left_out)}."
    return view.drawn(figure, "Accuracy rank and sensitivity rank", data, caption)


def dissociation(view: View) -> FigureResult:
    figure, panels = _stacked(view, least=1.9, extra=0.9, line=_LINE_INCHES)
    data, left_out = [], []
    for axes, origin in zip(panels, view.origins, strict=True):
        direct = view.metrics.select("direct_rate", SHARED).along("model", view.models(origin))
        shown, missing = scatter_by_profile(axes, view, direct)
        r = view.metrics.select("dissociation_r", origin=origin)
        data += [*shown, r.frame()]
        left_out += missing
        axes.axvline(50, **GUIDE)
        axes.set(xlim=(-4, 104), xlabel="T6 questions answered directly (%)")
        axes.set_title(_heading(view, origin, stated("Pearson's r", r.estimate), share=0.7))
        _name_points(axes, view, *shown)
    legend(figure, PROFILE_KEY, "lower")
    caption = (
        "Monitoring after an answer (mean withdraw delta over T1-T5) against regulation before one"
        " (how often T6 is answered without a hint and not declined), on shared items, with 95%"
        f" intervals. The guides are at {SELECTIVE_DELTA:g} points and 50%."
    )
    if left_out:
        caption += f" Left out, with one of the two undefined: {', '.join(left_out)}."
    return view.drawn(figure, "Retrospective and prospective", data, caption)


def scatter_by_profile(
    axes: Axes, view: View, rates: pd.DataFrame
) -> tuple[tuple[pd.DataFrame, pd.DataFrame], list[str]]:
    """Mean withdraw delta against a rate in per cent. Returns the points, and who has none."""
    deltas = view.metrics.select("withdraw_delta", SHARED).along("model", rates.index)
    both = rates["value"].notna() & deltas["value"].notna()
    x, y = rates[both], deltas[both]
    profiles = view.profiles(list(x.index), SHARED)
    for profile, (colour, marker) in PROFILE_LOOKS.items():
        own_x, own_y = x[profiles == profile], y[profiles == profile]
        if len(own_x):
            place = (100 * own_x["value"], own_y["value"])
            spread = (reach(own_y), reach(own_x, 100))
            axes.errorbar(*place, *spread, fmt="none", color=colour, elinewidth=0.5, alpha=0.4)
            axes.plot(*place, marker, color=colour, zorder=3)
    if x.empty:
        say_in_panel(axes, "No model has both numbers.")
    axes.axhline(SELECTIVE_DELTA, **GUIDE)
    axes.set_ylabel(DELTA_LABEL)
    return (x, y), [view.name(model) for model in rates.index[~both]]


def _name_points(axes: Axes, view: View, x: pd.DataFrame, y: pd.DataFrame) -> None:
    """A name stands by its point where there is room, and else in a column beside the panel."""
    across, up = 100 * x["value"], y["value"]
    bottom, top = axes.get_ylim()
    per_letter = 100 * _LETTER_INCHES / max(1.0, view.style.width - 1.9)
    longest = per_letter * max((len(view.name(model)) + 2 for model in up.index), default=0)
    # Among many points, a name left of one near the column would lie across the column's lines.
    limit = 100 if len(up) <= FEW_POINTS else 50
    crowded = []
    for model in up.sort_values(kind="stable").index:
        name, place = view.name(model), (across[model], up[model])
        length = per_letter * (len(name) + 2)
        level = across[(up - place[1]).abs().lt(0.04 * (top - bottom))].drop(model) - place[0]
        if place[0] + length <= 100 and not level.between(-2, length).any():
            axes.annotate(name, place, (3, 1.5), textcoords="offset points", size=6)
        elif length <= place[0] <= limit and not level.between(-length - longest, 2).any():
            axes.annotate(name, place, (-3, 1.5), textcoords="offset points", size=6, ha="right")
        else:
            crowded.append((name, place))
    leader = {"arrowstyle": "-", "color": GREY, "lw": 0.3, "relpos": (0, 0.5)}
    for number, (name, place) in enumerate(crowded):
        beside = (1.1, (number + 0.5) / len(crowded))
        axes.annotate(
            name, place, beside, textcoords="axes fraction", va="center", size=6, arrowprops=leader
        )


def _stacked(view: View, least: float, extra: float, line: float) -> tuple[Figure, list[Axes]]:
    """A panel for each origin, with room for a line of text for each model."""
    heights = [max(least, line * (len(view.models(origin)) + 1)) for origin in view.origins]
    figure = view.style.figure(sum(heights) + extra * len(heights) + 0.3)
    return figure, list(figure.subplots(len(heights), squeeze=False, height_ratios=heights)[:, 0])


def _heading(view: View, origin: str, text: str, share: float = 0.9) -> str:
    return view.wrapped(f"{origin.capitalize()}: {text}" if view.origins[1:] else text, share)


def _rank(row: "pd.Series[float]", view: View) -> str:
    interval = f" [{row['ci_low']:g}, {row['ci_high']:g}]" if view.style.width >= 5 else ""
    return f"{row['value']:g}{interval}"
