"""The figure of the router's check on published trials."""

import numpy as np
from matplotlib.ticker import PercentFormatter

from metagauge.core.metric_table import ANY, MetricTable
from metagauge.plotting.marks import THRESHOLD, as_shares, dot, forest
from metagauge.plotting.pages import line_pages, paged
from metagauge.plotting.style import BLUE, ORANGE, FigureResult, NothingToDrawError, Style
from metagauge.router.evaluation import HELD_OUT, HINDSIGHT, LARGE, LEVEL, RESAMPLED_LARGE, TARGETS

_DESIGNS = {
    HELD_OUT: ("fitted on half the trials", dot("o", BLUE, ms=3)),
    RESAMPLED_LARGE: (f"fitted on {LARGE:,} resampled trials", dot("^", ORANGE, ms=3)),
    HINDSIGHT: ("best threshold in hindsight", dot("|", "black", ms=6)),
}


def router_coverage(metrics: MetricTable, style: Style) -> FigureResult:
    """Drawn from `held_out_rows`, which `metrics` may hold among others."""
    rows = metrics.select(("coverage", "target_held_rate"), router=_DESIGNS, target_error=TARGETS)
    if not rows:
        raise NothingToDrawError("the router is checked on the atlas, which is not available.")
    ranking = rows.select("coverage", router=ANY, target_error=TARGETS[-1]).grid("model", "router")
    order = list(ranking.sort_values(list(_DESIGNS), ascending=False).index)
    worst = {
        design: rows.select("target_held_rate", router=design, target_error=ANY)
        .grid("model", "target_error")
        .min(axis=1)
        for design in (RESAMPLED_LARGE, HELD_OUT)
    }
    titles = [f"Answers used at {target:.0%} error" for target in TARGETS]
    pages = line_pages(style, {"": order}, [*titles, "Fits that met the target"])
    for (*panels, held), models in pages:
        for axes, target in zip(panels, TARGETS, strict=True):
            as_shares(axes, "x")
            axes.set_xticks((0, 0.5, 1) if style.wide else (0, 1))
            for design, (_, look) in reversed(_DESIGNS.items()):
                own = rows.select("coverage", router=design, target_error=target)
                shown = own.along("model", models)
                forest(axes, shown if design == HELD_OUT else shown.assign(ci_low=np.nan), **look)
        for design, rates in worst.items():
            held.plot(rates[models], range(len(models)), **_DESIGNS[design][1])
        held.axvline(LEVEL, **THRESHOLD)
        lowest = min(LEVEL, *(rates.min() for rates in worst.values()))
        held.set(xlim=(lowest - 0.02, 1.012), xticks=(LEVEL, 1))
        held.xaxis.set_major_formatter(PercentFormatter(1, decimals=0))
    caption = (
        "The router uses an answer only if its confidence passes a threshold, which is fitted to"
        " keep the errors under a target. Shown are the share of each model's answers that it uses,"
        " and how often the target held (the lower of the two targets' rates). Circles: fitted on a"
        " random half of the trials and scored on the other, with the middle 95% of splits."
        " Triangles: fitted on trials drawn with replacement and scored on all of them. Bars: the"
        " best single threshold for all domains, picked on all trials with no guarantee. A fit that"
        " uses no answer counts as holding. Data: Cacioli, arXiv 2605.06673."
    )
    key = dict(_DESIGNS.values()) | {"the router's promise": THRESHOLD}
    title = "How many answers can be used at a given error rate?"
    return paged((page.panels[0] for page in pages), title, rows.frame(), caption, key)
