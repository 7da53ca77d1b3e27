"""Metacognitive sensitivity on each scale, in the paper's three families."""

from collections.abc import Sequence

from matplotlib.axes import Axes

from metagauge.core.catalogue import GENERAL, explained
from metagauge.core.metric_table import CONFIGURED, MetricTable
from metagauge.measures.approximation import summary_metrics, unless_approximate
from metagauge.plotting.marks import CHANCE, IDEAL, dot, fit, forest
from metagauge.plotting.pages import line_pages, paged, panel_pages
from metagauge.plotting.style import FigureResult, Look, NothingToDrawError, Style
from metagauge.studies.analysis_data import FigureInputs
from metagauge.studies.rescaling.scales import (
    FAMILIES,
    PAPER_SCALES,
    Scale,
    named_scale,
    scale_name,
)

OVERLAID = 4
"""With more models than this, each has a panel of its own, with the first metric alone."""
HEADINGS = {
    "Granularity": "Fewer or more steps",
    "Boundary": "Raised lower end",
    "Non-standard": "Unusual ends",
}
_REACHED = {"m_ratio": 1.0, "auroc2": 0.6, "meta_i": 0.02}
"""An axis runs from chance to here at least, so that noise does not look like a difference."""


def efficiency_by_scale(inputs: FigureInputs, style: Style) -> FigureResult:
    asked = [named_scale(name) for name in inputs.trials["condition"].unique()]
    if not asked:
        raise NothingToDrawError("there are no trials.")
    groups, listed = {}, set[Scale]()
    for family, scales in (*FAMILIES.items(), ("Added", sorted({*asked} - {*PAPER_SCALES}))):
        if own := [scale for scale in scales if scale in asked and scale not in listed]:
            groups[HEADINGS.get(family, family)] = list(map(scale_name, own))
        listed.update(scales)
    names = [name for own in groups.values() for name in own]
    ratios = inputs.metrics.select("m_ratio", origin=CONFIGURED, scale=names)
    metrics = summary_metrics(("m_ratio", "auroc2"), ratios)[:2]
    found = inputs.metrics.select(metrics, origin=CONFIGURED, scale=names)
    rows = MetricTable(row._replace(estimate=unless_approximate(row.estimate)) for row in found)
    models = list(inputs.models)
    key: dict[str, Look] = {}
    if len(models) <= OVERLAID:
        titles = [GENERAL[metric].name for metric in metrics]
        line = max(0.14, 0.065 * len(models))
        pages = line_pages(style, groups, titles, line, "scale {}".format)
        panels = [axes for page in pages for axes in page.panels]
        for page in pages:
            for axes, metric in zip(page.panels, metrics, strict=True):
                _panel(axes, rows.select(metric, scale=names), models, page.keys, style)
        key = {style.label(m): dot(style.marker(m), style.colour(m)) for m in models}
    else:
        metrics, labels = metrics[:1], (GENERAL[metrics[0]].name, "Confidence scale")
        panels = panel_pages(style, [*map(style.label, models)], 0.4, lines=names, labels=labels)
        for axes, model in zip(panels, models, strict=True):
            _panel(axes, rows.select(metrics, scale=names), [model], names, style)
    key |= {"chance": CHANCE} | ({"ideal": IDEAL} if "m_ratio" in metrics else {})
    caption = (
        "How well stated confidence tells right answers from wrong ones on each scale, with 95%"
        " intervals. Each model is shown on its own items, so compare scales and not models."
        f" {explained(metrics)}"
    )
    return paged(panels, "Does the confidence scale matter?", rows.frame(), caption, key)


def _panel(
    axes: Axes, rows: MetricTable, models: Sequence[str], scales: Sequence[str], style: Style
) -> None:
    """`rows` are one metric's, for every model, so that panels of one metric have one axis."""
    frame = rows.frame()
    if frame.empty:
        return
    metric = frame["metric"].iloc[0]
    chance = GENERAL[metric].chance or 0
    fit(axes, "x", frame, chance, _REACHED[metric])
    axes.axvline(chance, **CHANCE)
    if metric == "m_ratio":
        axes.axvline(1, **IDEAL)
    for place, model in enumerate(models):
        own = rows.select(model=model).along("scale", scales)
        shift = (place - (len(models) - 1) / 2) * 0.75 / len(models)
        look = dot(style.marker(model), style.colour(model), markersize=3)
        forest(axes, own, shift, indent=place % 2 == 1, **look)
