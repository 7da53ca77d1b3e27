"""How far the withdraw delta holds across tracks, accuracy and thresholds."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator

from metagauge.measures.rows import slice_keys
from metagauge.plotting.style import BLACK, GREY, FigureResult, say_in_panel
from metagauge.studies.battery.figures.across import FEW_POINTS, profile_legend, scatter_by_profile
from metagauge.studies.battery.figures.view import PROFILE_LOOKS, View, stated
from metagauge.studies.battery.metrics.panel import FEW_MODELS, SHARED, SIX_TRACKS, THRESHOLDS
from metagauge.studies.battery.study import TRACKS


def reliability(view: View) -> FigureResult:
    columns = 3 if view.style.width >= 5.5 else 1
    figure, panels = view.style.panels(3 * len(view.origins), 2.3, columns)
    data, caption = [], ""
    for number, origin in enumerate(view.origins):
        matrix, scatter, sweep = panels[3 * number : 3 * number + 3]
        across = view.across(origin)
        alpha = view.statistic(origin, "cronbach_alpha")
        halves = view.statistic(origin, "split_half_r")
        r = view.statistic(origin, "accuracy_delta_r", SIX_TRACKS)
        accuracy = view.rows("accuracy", f"{SHARED};{SIX_TRACKS}", view.models(origin))
        points, _ = scatter_by_profile(scatter, view, accuracy)
        if len(accuracy) <= FEW_POINTS:
            _name_points(scatter, view, *points)
        scatter.set_xlabel("Accuracy over six tracks (%)")
        data += [_matrix(matrix, across), alpha, halves, *points, r, _sweep(sweep, across)]
        prefix = f"{origin.capitalize()}: " if view.origins[1:] else ""
        titles = (stated("alpha", alpha), stated("r", r), "Profiles by threshold")
        for axes, title in zip((matrix, scatter, sweep), titles, strict=True):
            axes.set_title(view.wrapped(prefix + title, 0.95 / columns), size=6.5)
        caption += f" {prefix}{stated('Split-half r', halves)}."
        if len(view.models(origin)) < FEW_MODELS:
            caption += " There are too few models to conclude anything from these correlations."
    profile_legend(figure, view)
    caption = (
        "First panel: Pearson's r between the tracks' withdraw deltas, over the models that have"
        " both (a dash where it is undefined), and Cronbach's alpha over those that have them all."
        " Second: mean withdraw delta against accuracy, with 95% intervals. Third: the profiles"
        f" that the rule gives as its threshold for a selective model moves.{caption}"
    )
    return view.drawn(figure, "Reliability of the withdraw delta", data, caption)


def _name_points(axes: Axes, view: View, x: pd.DataFrame, y: pd.DataFrame) -> None:
    """Each name has a line of its own above the data, since points are often close together."""
    across = 100 * x["value"].sort_values()
    bottom, top = axes.get_ylim()
    line = 0.1 * (top - bottom)
    axes.set_ylim(bottom, top + line * (len(across) + 0.5))
    middle = sum(axes.get_xlim()) / 2
    for number, model in enumerate(across.index):
        at, height = across[model], top + line * (len(across) - number - 0.5)
        axes.plot([at, at], [y["value"][model], height], ":", color=GREY, linewidth=0.4)
        side, gap = ("left", 2) if at < middle else ("right", -2)
        name = view.name(model)
        axes.annotate(name, (at, height), (gap, -2), textcoords="offset points", ha=side, size=5.5)


def _keyed(across: pd.DataFrame, metric: str) -> pd.DataFrame:
    rows = across[across["metric"].eq(metric)]
    return rows.join(pd.DataFrame(map(slice_keys, rows["slice"]), index=rows.index))


def _matrix(axes: Axes, across: pd.DataFrame) -> pd.DataFrame:
    rows = _keyed(across, "track_r")
    if rows["value"].isna().all():
        axes.set_axis_off()
        say_in_panel(axes, "Correlations between tracks need three models whose deltas differ.")
        return rows
    lines, columns = TRACKS[1:], TRACKS[:-1]
    grid = rows.pivot(index="versus", columns="track", values="value")
    values = grid.loc[list(lines), list(columns)].to_numpy(dtype=float)
    axes.imshow(values, cmap="RdBu", vmin=-1, vmax=1, aspect="auto")
    for line, column in zip(*np.tril_indices(len(lines)), strict=True):
        value = values[line, column]
        text = "-" if np.isnan(value) else f"{value:.2f}"
        colour = GREY if np.isnan(value) else "white" if abs(value) > 0.6 else BLACK
        axes.text(float(column), float(line), text, ha="center", va="center", color=colour, size=6)
    axes.set_xticks(range(len(columns)), columns)
    axes.set_yticks(range(len(lines)), lines)
    return rows


def _sweep(axes: Axes, across: pd.DataFrame) -> pd.DataFrame:
    rows = _keyed(across, "profile_count")
    places, below = np.arange(len(THRESHOLDS)), np.zeros(len(THRESHOLDS))
    for profile in ("C", "none", "A", "B") if len(rows) else ():
        counts = rows[rows["profile"].eq(profile)].set_index("threshold")["value"]
        heights = counts[[str(threshold) for threshold in THRESHOLDS]].to_numpy()
        colour = PROFILE_LOOKS[profile][0]
        axes.bar(places, heights, bottom=below, color=colour, edgecolor="white", linewidth=0.5)
        below = below + heights
    axes.set_xticks(places, map(str, THRESHOLDS))
    axes.yaxis.set_major_locator(MaxNLocator(5, integer=True))
    axes.set(xlabel="Threshold (points)", ylabel="Models")
    return rows
