"""Metacognitive efficiency on each scale, in the paper's three families."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from metagauge.measures.rows import slice_of
from metagauge.plotting.style import GREY, FigureResult, NothingToDrawError, Style
from metagauge.studies.analysis_data import FigureInputs
from metagauge.studies.rescaling.scales import (
    FAMILIES,
    PAPER_SCALES,
    Scale,
    named_scale,
    scale_name,
)

METRICS = {"m_ratio": ("M-ratio", 1.0), "auroc2": ("AUROC2", 0.5)}
"""Each with its label and its reference line: the ideal observer, and chance."""
LEAST_SPAN = {"m_ratio": (0, 1), "auroc2": (0.45, 0.6)}
OVERLAID = 4
"""With more models than this, each has a row of its own, with the M-ratio alone."""


def efficiency_by_scale(findings: FigureInputs, style: Style) -> FigureResult:
    asked = [named_scale(name) for name in findings.trials["condition"].unique()]
    families = {name: [s for s in scales if s in asked] for name, scales in FAMILIES.items()}
    families["Added"] = sorted(set(asked).difference(PAPER_SCALES))
    families = {
        name: scales
        for name, scales in families.items()
        if len(scales) > 1 or (scales and (name == "Granularity" or scales[0] != (0, 100)))
    }
    if not families:
        raise NothingToDrawError("there are no trials.")
    metrics = findings.metrics
    data = metrics[
        metrics["origin"].isin(["queried", "simulated"])
        & metrics["metric"].isin(list(METRICS))
        & metrics["slice"].isin([slice_of(scale=scale_name(scale)) for scale in asked])
    ]
    models = list(findings.models)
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
    labels = {m: f"{style.label(m)} ({findings.models[m].origin})" for m in models}
    for (metric, together), panels in zip(rows, grid, strict=True):
        for (family, scales), axes in zip(families.items(), panels, strict=True):
            _panel(axes, data[data["metric"] == metric], together, scales, style)
            axes.axhline(METRICS[metric][1], color=GREY, linestyle=":", linewidth=0.7)
            axes.update_datalim([(0, y) for y in LEAST_SPAN[metric]])
            if axes in grid[0]:
                axes.set_title(family, pad=4 if overlaid else 14)
        panels[0].set_ylabel(METRICS[metric][0])
        if not overlaid:
            name = panels[0].annotate(labels[together[0]], (0, 1.05), xycoords="axes fraction")
            name.set_in_layout(False)
    figure.supxlabel("Confidence scale")
    if overlaid:
        _legend(figure, labels, style)
    else:
        figure.set_layout_engine("constrained", h_pad=0.09)
    caption = (
        "Metacognitive sensitivity on each confidence scale, with 95% intervals. The dotted lines"
        " mark an ideal observer (M-ratio 1) and chance (AUROC2 0.5). A cross on the axis marks a"
        " value that is undefined; the data file gives the reason. Each model is shown on its own"
        " items, so compare scales and not models."
    )
    return FigureResult(figure, data, caption)


def _panel(
    axes: Axes, data: pd.DataFrame, models: list[str], scales: list[Scale], style: Style
) -> None:
    slices = [slice_of(scale=scale_name(scale)) for scale in scales]
    for place, model in enumerate(models):
        rows = data[data["model"] == model].set_index("slice").reindex(slices)
        x = np.arange(len(scales)) + (place - (len(models) - 1) / 2) * 0.18
        colour, undefined = style.colour(model), rows["value"].isna().to_numpy()
        axes.vlines(x, rows["ci_low"], rows["ci_high"], color=colour, linewidth=0.8)
        axes.plot(x, rows["value"], style.marker(model), color=colour)
        on_axis = axes.get_xaxis_transform()
        axes.plot(
            x[undefined],
            0 * x[undefined],
            "x",
            color=colour,
            transform=on_axis,
            clip_on=False,
            in_layout=False,
            zorder=4,
        )
    axes.set_xticks(
        range(len(scales)), map(scale_name, scales), rotation=90 if style.width < 5.5 else 0
    )
    axes.set_xlim(-0.5, len(scales) - 0.5)
    axes.margins(y=0.14)


def _legend(figure: Figure, labels: dict[str, str], style: Style) -> None:
    handles = [Line2D([], [], marker=style.marker(m), color=style.colour(m), ls="") for m in labels]
    handles.append(Line2D([], [], marker="x", color=GREY, ls=""))
    texts = [*labels.values(), "undefined"]
    columns = max(1, int(style.width * 17 / (max(map(len, texts)) + 4)))
    figure.legend(handles, texts, loc="outside upper center", ncols=columns, handletextpad=0.2)
