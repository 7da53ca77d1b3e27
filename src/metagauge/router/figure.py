"""The figure of the router's check on published trials."""

import numpy as np

from metagauge.core.metric_table import ANY, MetricTable
from metagauge.plotting.marks import dot, forest, legend, name_lines
from metagauge.plotting.style import BLUE, GREY, ORANGE, FigureResult, NothingToDrawError, Style
from metagauge.router.evaluation import HELD_OUT, HINDSIGHT, LARGE, LEVEL, RESAMPLED_LARGE, TARGETS

_DESIGNS = {
    HELD_OUT: ("fitted on half, held-out half", dot("o", BLUE, ms=3)),
    RESAMPLED_LARGE: (f"fitted on {LARGE:,} resampled trials", dot("^", ORANGE, ms=3)),
    HINDSIGHT: ("one threshold, in hindsight", dot("|", "black", ms=6)),
}


def router_coverage(metrics: MetricTable, style: Style) -> FigureResult:
    """Drawn from `held_out_rows`, which `metrics` may hold among others."""
    rows = metrics.select(("coverage", "target_held_rate"), router=_DESIGNS, target_error=TARGETS)
    if not rows:
        raise NothingToDrawError("the router is checked on the atlas, which is not available.")
    ranking = rows.select("coverage", router=ANY, target_error=TARGETS[-1]).grid("model", "router")
    models = ranking.sort_values(list(_DESIGNS), ascending=False).index
    places = np.arange(len(models))

    figure = style.figure(0.125 * len(models) + 1.45)
    panels = figure.subplots(1, len(TARGETS) + 1, sharey=True)
    for axes, target in zip(panels, TARGETS, strict=False):
        for design, (_, look) in reversed(_DESIGNS.items()):
            own = rows.select("coverage", router=design, target_error=target).along("model", models)
            forest(axes, own if design == HELD_OUT else own.assign(ci_low=np.nan), **look)
        axes.set(xlim=(-0.08, 1.08), title=f"Coverage at\n{target:.0%} error")
        axes.set_xticks((0, 0.5, 1), ["0", "0.5", "1"])
    lowest = LEVEL
    for design in (RESAMPLED_LARGE, HELD_OUT):
        held = rows.select("target_held_rate", router=design, target_error=ANY)
        worst = held.grid("model", "target_error").min(axis=1)
        panels[-1].plot(worst.loc[models], places, **_DESIGNS[design][1])
        lowest = min(lowest, worst.min())
    panels[-1].axvline(LEVEL, color=GREY, linestyle="--", linewidth=0.7)
    panels[-1].set(xlim=(lowest - 0.03, 1.012), title="Target held,\nshare of fits")
    panels[-1].set_xticks([LEVEL, 1], [f"{LEVEL:g}", "1"])
    name_lines(panels, [style.label(model) for model in models])
    legend(figure, dict(_DESIGNS.values()), "lower")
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
    return FigureResult(figure, rows.frame(), caption)
