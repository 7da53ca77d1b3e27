"""Metacognitive efficiency on each scale, in the paper's three families."""

import numpy as np
from matplotlib.axes import Axes

from metagauge.core.metric_table import CONFIGURED, MetricTable
from metagauge.plotting.marks import GUIDE, dot, legend, mark_undefined, points
from metagauge.plotting.style import GREY, FigureResult, NothingToDrawError, Style
from metagauge.studies.analysis_data import FigureInputs
from metagauge.studies.rescaling.scales import FAMILIES, PAPER_SCALES, named_scale, scale_name

METRICS = {"m_ratio": ("M-ratio", 1.0), "auroc2": ("AUROC2", 0.5)}
"""Each with its label and its reference line: the ideal observer, and chance."""
LEAST_SPAN = {"m_ratio": (0, 1), "auroc2": (0.45, 0.6)}
OVERLAID = 4
"""With more models than this, each has a row of its own, with the M-ratio alone."""


def efficiency_by_scale(inputs: FigureInputs, style: Style) -> FigureResult:
    asked = [named_scale(name) for name in inputs.trials["condition"].unique()]
    families = {name: [s for s in scales if s in asked] for name, scales in FAMILIES.items()}
    families["Added"] = sorted(set(asked).difference(PAPER_SCALES))
    families = {
        name: scales
        for name, scales in families.items()
        if len(scales) > 1 or (scales and (name == "Granularity" or scales[0] != (0, 100)))
    }
    if not families:
        raise NothingToDrawError("there are no trials.")
    data = inputs.metrics.select(METRICS, origin=CONFIGURED, scale=map(scale_name, asked))
    models = list(inputs.models)
    overlaid = len(models) <= OVERLAID
    rows = [(m, models) for m in METRICS] if overlaid else [("m_ratio", [m]) for m in models]
    figure = style.figure(len(rows) * (1.55 if overlaid else 0.95) + 0.8)
    grid = figure.subplots(
        len(rows),
        len(families),
        sharex="col",
        sharey="row" if overlaid else True,
        squeeze=False,
        width_ratios=[len(scales) for scales in families.values()],
    )
    labels = {m: f"{style.label(m)} ({inputs.models[m].origin})" for m in models}
    for (metric, together), panels in zip(rows, grid, strict=True):
        for (family, scales), axes in zip(families.items(), panels, strict=True):
            _panel(axes, data, metric, together, list(map(scale_name, scales)), style)
            axes.axhline(METRICS[metric][1], **GUIDE)
            axes.update_datalim([(0, y) for y in LEAST_SPAN[metric]])
            if axes in grid[0]:
                axes.set_title(family, pad=4 if overlaid else 14)
        panels[0].set_ylabel(METRICS[metric][0])
        if not overlaid:
            name = panels[0].annotate(labels[together[0]], (0, 1.05), xycoords="axes fraction")
            name.set_in_layout(False)
    figure.supxlabel("Confidence scale")
    if overlaid:
        entries = {labels[m]: dot(style.marker(m), style.colour(m)) for m in models}
        legend(figure, entries | {"undefined": dot("x", GREY)})
    else:
        figure.set_layout_engine("constrained", h_pad=0.09)
    caption = (
        "Metacognitive sensitivity on each confidence scale, with 95% intervals. The dotted lines"
        " mark an ideal observer (M-ratio 1) and chance (AUROC2 0.5). A cross on the axis marks a"
        " value that is undefined; the data file gives the reason. Each model is shown on its own"
        " items, so compare scales and not models."
    )
    return FigureResult(figure, data.frame(), caption)


def _panel(
    axes: Axes, data: MetricTable, metric: str, models: list[str], scales: list[str], style: Style
) -> None:
    for place, model in enumerate(models):
        rows = data.select(metric, model=model, scale=scales).along("scale", scales)
        x = np.arange(len(scales)) + (place - (len(models) - 1) / 2) * 0.18
        points(axes, x, rows, **dot(style.marker(model), style.colour(model)))
        mark_undefined(axes, x, rows, style.colour(model), 0)
    axes.set_xticks(range(len(scales)), scales, rotation=90 if style.width < 5.5 else 0)
    axes.set_xlim(-0.5, len(scales) - 0.5)
    axes.margins(y=0.14)
