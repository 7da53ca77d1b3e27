"""How far the withdraw delta holds across tracks, accuracy and thresholds."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator

from metagauge.core.metric_table import ANY, MetricTable
from metagauge.core.slice import SHARED
from metagauge.plotting.fonts import wrapped
from metagauge.plotting.marks import heat_map
from metagauge.plotting.pages import panel_pages
from metagauge.plotting.style import FigureResult, say_in_panel
from metagauge.studies.battery.figures.across import scatter_by_profile
from metagauge.studies.battery.figures.view import PROFILE_LOOKS, PROFILES_EXPLAINED, View, stated
from metagauge.studies.battery.metrics.panel import FEW_MODELS, SIX_TRACKS, THRESHOLDS
from metagauge.studies.battery.study import TRACK_TITLES

_ALPHA = "Cronbach's alpha"


def reliability(view: View) -> FigureResult:
    titles, data, remarks = [], [], ""
    for origin in view.origins:
        across = view.metrics.select(origin=origin)
        alpha, halves = across.select("cronbach_alpha"), across.select("split_half_r")
        r = across.select("accuracy_delta_r", SIX_TRACKS)
        data += [alpha.frame(), halves.frame(), r.frame()]
        own = (
            f"Across tracks\n{stated(_ALPHA, alpha.estimate)}",
            f"Against accuracy\n{stated('Correlation', r.estimate)}",
            "Profiles, as the threshold moves",
        )
        room = max(2.0, view.style.room - 1.0)  # the tracks' names take the rest
        titles += [wrapped(view.heading(origin, title), room) for title in own]
        remarks += f" {view.heading(origin, stated('Split-half reliability', halves.estimate))}."
        if len(view.models(origin)) < FEW_MODELS:
            remarks += " There are too few models to conclude anything from these correlations."
    panels = panel_pages(view.style, titles, 1.55, least=2.0, alike=(False, False))
    for number, origin in enumerate(view.origins):
        matrix, scatter, sweep = panels[3 * number : 3 * number + 3]
        across = view.metrics.select(origin=origin)
        accuracy = across.select("accuracy", SHARED | SIX_TRACKS)
        shown, _ = scatter_by_profile(scatter, view, accuracy.along("model", view.models(origin)))
        scatter.set_xlabel("Accuracy over six tracks")
        data += [_matrix(matrix, across), *shown, _sweep(sweep, across)]
    caption = (
        "First panel: the correlation (Pearson's, 0 is chance) between models' withdraw deltas on"
        " each two tracks. Cronbach's alpha says how far all the tracks order the models alike, and"
        " split-half reliability how far two halves of them do. Second: each model's mean withdraw"
        " delta against its accuracy. Brackets and lines are 95% intervals. Third: the models'"
        f" profiles under other thresholds. {PROFILES_EXPLAINED}{remarks}"
    )
    title = "Is the withdraw delta a stable trait of a model?"
    counts = view.metrics.select("profile_count", threshold=ANY, profile=ANY)
    swept = (row.slice["profile"] for row in counts if row.estimate.value > 0)
    return view.drawn(panels, title, data, caption, view.profile_key(*swept))


def _matrix(axes: Axes, across: MetricTable) -> pd.DataFrame:
    rows = across.select("track_r", track=ANY, versus=ANY)
    if any(row.estimate.defined for row in rows):
        cells = rows.grid("versus", "track").rename(index=TRACK_TITLES, columns=TRACK_TITLES)
        heat_map(axes, cells, "PuOr", (-1, 1), triangle=True, slant=True)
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
    axes.set(xlabel="Threshold for selective (points)", ylabel="Models")
    return across.select("profile_count", threshold=ANY, profile=ANY).frame("threshold", "profile")
