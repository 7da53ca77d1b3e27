"""The figure of the router's check on published trials."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.lines import Line2D

from metagauge.plotting.style import BLUE, GREY, ORANGE, FigureResult, NothingToDrawError, Style
from metagauge.router.evaluation import (
    HELD_OUT,
    HINDSIGHT,
    LARGE,
    LEVEL,
    RESAMPLED_LARGE,
    TARGETS,
    router_slice,
)

_DESIGNS = {
    HELD_OUT: ("fitted on half, held-out half", "o", BLUE),
    RESAMPLED_LARGE: (f"fitted on {LARGE:,} resampled trials", "^", ORANGE),
    HINDSIGHT: ("one threshold, in hindsight", "|", "black"),
}


def router_coverage(metrics: pd.DataFrame, style: Style) -> FigureResult:
    """Drawn from the rows of `held_out_table`, which `metrics` may hold among others."""
    slices = [router_slice(design, target) for design in _DESIGNS for target in TARGETS]
    rows = metrics[
        metrics["slice"].isin(slices) & metrics["metric"].isin(["coverage", "target_held_rate"])
    ]
    if rows.empty:
        raise NothingToDrawError("the router is checked on the atlas, which is not available.")
    coverage, held = (
        rows[rows["metric"].eq(metric)].pivot(index="model", columns="slice", values="value")
        for metric in ("coverage", "target_held_rate")
    )
    ranking = [router_slice(design, TARGETS[-1]) for design in _DESIGNS]
    models = coverage.sort_values(ranking, ascending=False).index
    places = np.arange(len(models))

    figure = style.figure(0.125 * len(models) + 1.45)
    panels = figure.subplots(1, len(TARGETS) + 1, sharey=True)
    for axes, target in zip(panels, TARGETS, strict=False):
        held_out = rows[rows["slice"].eq(router_slice(HELD_OUT, target))]
        spread = held_out[held_out["metric"].eq("coverage")].set_index("model").loc[models]
        axes.hlines(places, spread["ci_low"], spread["ci_high"], color=BLUE, linewidth=0.7)
        for design in reversed(_DESIGNS):
            _points(axes, coverage[router_slice(design, target)].loc[models], design)
        axes.set(xlim=(-0.08, 1.08), xticks=(0, 0.5, 1), title=f"Coverage at\n{target:.0%} error")
        axes.set_xticklabels(["0", "0.5", "1"])
    lowest = LEVEL
    for design in (RESAMPLED_LARGE, HELD_OUT):
        worst = held[[router_slice(design, target) for target in TARGETS]].min(axis=1)
        _points(panels[-1], worst.loc[models], design)
        lowest = min(lowest, worst.min())
    panels[-1].axvline(LEVEL, color=GREY, linestyle="--", linewidth=0.7)
    panels[-1].set(xlim=(lowest - 0.03, 1.012), title="Target held,\nshare of fits")
    panels[-1].set_xticks([LEVEL, 1], [f"{LEVEL:g}", "1"])
    panels[0].set_yticks(places, [style.label(model) for model in models])
    panels[0].set_ylim(len(models) - 0.4, -0.6)
    for axes in panels:
        axes.grid(axis="y", color="0.92", linewidth=0.5)
        axes.tick_params(axis="y", length=0)
    handles = [
        Line2D([], [], linestyle="", marker=marker, color=colour, label=label)
        for label, marker, colour in _DESIGNS.values()
    ]
    figure.legend(handles=handles, loc="outside lower center", ncols=3 if style.width > 6 else 1)
    figure.suptitle("The router on the atlas (published trials)")
    caption = (
        "The share of each model's answers that the router lets through at a target error rate,"
        " and how often the target held (the lower of the two targets' rates; the dashed line is"
        " the promise). Circles: fitted on a random half of the trials and scored on the other,"
        " with the middle 95% of splits. Triangles: fitted on trials drawn with replacement and"
        " scored on all of them, which are then the population. Bars: the best single threshold"
        " for all domains, picked on all trials with no guarantee. A fit that escalates everything"
        " counts as holding. Data: Cacioli, arXiv 2605.06673."
    )
    return FigureResult(figure, rows, caption)


def _points(axes: Axes, values: "pd.Series[float]", design: str) -> None:
    _, marker, colour = _DESIGNS[design]
    size = 6 if design == HINDSIGHT else 3
    axes.plot(values, np.arange(len(values)), marker, color=colour, markersize=size)
