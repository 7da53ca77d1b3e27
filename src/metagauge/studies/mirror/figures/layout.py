"""What MIRROR's figures share: a panel for each model."""

import textwrap

from matplotlib.axes import Axes
from matplotlib.figure import Figure

from metagauge.core.metric_table import MetricTable
from metagauge.plotting.style import NothingToDrawError, Style
from metagauge.studies.analysis_data import FigureInputs

UNIT = (-0.06, 1.06)
"""Limits that leave room for a marker at 0 or 1."""


def needed(rows: MetricTable, lacking: str) -> MetricTable:
    """`lacking` is why the figure is not drawn, if there are no rows."""
    if not rows:
        raise NothingToDrawError(lacking)
    return rows


def model_label(inputs: FigureInputs, style: Style, model: str, columns: int) -> str:
    return textwrap.fill(f"{style.label(model)} ({inputs.models[model].origin})", columns)


def model_panels(
    inputs: FigureInputs, style: Style, height: float = 1.65
) -> tuple[Figure, dict[str, Axes]]:
    count = len(inputs.models)
    columns = 1 if count < 4 and style.width < 5 else 4
    figure, panels = style.panels(count, height + 0.5 * (count <= 3 and columns > 1), columns)
    figure.set_figheight(figure.get_figheight() + 0.3)
    across = len({round(axes.get_position().x0, 3) for axes in panels})
    for model, axes in zip(inputs.models, panels, strict=True):
        axes.set_title(model_label(inputs, style, model, int(13 * style.width / across)))
    return figure, dict(zip(inputs.models, panels, strict=True))
