"""How far the withdraw delta holds across tracks, accuracy and thresholds."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator

from metagauge.core.metric_table import ANY, MetricTable
from metagauge.core.slice import SHARED
from metagauge.plotting.marks import heat_map, legend
from metagauge.plotting.style import GREY, FigureResult, say_in_panel
from metagauge.studies.battery.figures.across import FEW_POINTS, PROFILE_KEY, scatter_by_profile
from metagauge.studies.battery.figures.view import PROFILE_LOOKS, View, stated
from metagauge.studies.battery.metrics.panel import FEW_MODELS, SIX_TRACKS, THRESHOLDS


def reliability(view: View) -> FigureResult:
    columns = 3 if view.style.width >= 5.5 else 1
    figure, panels = view.style.panels(3 * len(view.origins), 2.3, columns)
    data, caption = [], ""
    for number, origin in enumerate(view.origins):
        matrix, scatter, sweep = panels[3 * number : 3 * number + 3]
        across = view.metrics.select(origin=origin)
        alpha, halves = across.select("cronbach_alpha"), across.select("split_half_r")
        r = across.select("accuracy_delta_r", SIX_TRACKS)
        accuracy = across.select("accuracy", SHARED | SIX_TRACKS).along(
            "model", view.models(origin)
        )
        shown, _ = scatter_by_profile(scatter, view, accuracy)
        if len(accuracy) <= FEW_POINTS:
            _name_points(scatter, view, *shown)
        scatter.set_xlabel("Accuracy over six tracks (%)")
        data += [_matrix(matrix, across), alpha.frame(), halves.frame(), *shown, r.frame()]
        data.append(_sweep(sweep, across))
        prefix = f"{origin.capitalize()}: " if view.origins[1:] else ""
        titles = (stated("alpha", alpha.estimate), stated("r", r.estimate), "Profiles by threshold")
        for axes, title in zip((matrix, scatter, sweep), titles, strict=True):
            axes.set_title(view.wrapped(prefix + title, 0.95 / columns), size=6.5)
        caption += f" {prefix}{stated('Split-half r', halves.estimate)}."
        if len(view.models(origin)) < FEW_MODELS:
            caption += " There are too few models to conclude anything from these correlations."
    legend(figure, PROFILE_KEY, "lower")
    caption = (
        "First panel: Pearson's r between the tracks' withdraw deltas, over the models that have"
        " both (n/a where it is undefined), and Cronbach's alpha over those that have them all."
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


def _matrix(axes: Axes, across: MetricTable) -> pd.DataFrame:
    rows = across.select("track_r", track=ANY, versus=ANY)
    if any(row.estimate.defined for row in rows):
        heat_map(axes, rows.grid("versus", "track"), "RdBu", (-1, 1), triangle=True)
    else:
        axes.set_axis_off()
        say_in_panel(axes, "Correlations between tracks need three models whose deltas differ.")
    return rows.frame("track", "versus")


def _sweep(axes: Axes, across: MetricTable) -> pd.DataFrame:
    places, below = np.arange(len(THRESHOLDS)), np.zeros(len(THRESHOLDS))
    for profile in ("C", "none", "A", "B"):
        counts = across.select("profile_count", profile=profile, threshold=ANY)
        heights = counts.along("threshold", THRESHOLDS)["value"].to_numpy()
        colour = PROFILE_LOOKS[profile][0]
        axes.bar(places, heights, bottom=below, color=colour, edgecolor="white", linewidth=0.5)
        below = below + heights
    axes.set_xticks(places, map(str, THRESHOLDS))
    axes.yaxis.set_major_locator(MaxNLocator(5, integer=True))
    axes.set(xlabel="Threshold (points)", ylabel="Models")
    return across.select("profile_count", threshold=ANY, profile=ANY).frame("threshold", "profile")
