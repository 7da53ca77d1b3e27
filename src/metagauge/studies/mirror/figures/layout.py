"""What MIRROR's figures share: a panel for each model, and points with intervals."""

import textwrap
from collections.abc import Collection, Sequence
from typing import Any

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from metagauge.plotting.style import NothingToDrawError, Style
from metagauge.studies.analysis_data import FigureInputs

UNIT = (-0.06, 1.06)
"""Limits that leave room for a marker at 0 or 1."""


def own_rows(
    findings: FigureInputs, metrics: Collection[str], slices: Collection[str], lacking: str
) -> pd.DataFrame:
    """These rows of the configured models. `lacking` is the reason if there are none."""
    table = findings.metrics
    rows = table[
        table["origin"].isin(["queried", "simulated"])
        & table["model"].isin(list(findings.models))
        & table["metric"].isin(list(metrics))
        & table["slice"].isin(list(slices))
    ]
    if rows.empty:
        raise NothingToDrawError(lacking)
    return rows


def pick(rows: pd.DataFrame, model: str, metric: str, slices: Sequence[str]) -> pd.DataFrame:
    """One row for each slice, in order, and empty where there is none."""
    own = rows[(rows["model"] == model) & (rows["metric"] == metric)]
    return own.set_index("slice").reindex(list(slices))


def model_label(findings: FigureInputs, style: Style, model: str, columns: int) -> str:
    return textwrap.fill(f"{style.label(model)} ({findings.models[model].origin})", columns)


def model_panels(
    findings: FigureInputs, style: Style, height: float = 1.65
) -> tuple[Figure, dict[str, Axes]]:
    count = len(findings.models)
    columns = 1 if count < 4 and style.width < 5 else 4
    figure, panels = style.panels(count, height + 0.5 * (count <= 3 and columns > 1), columns)
    figure.set_figheight(figure.get_figheight() + 0.3)
    across = len({round(axes.get_position().x0, 3) for axes in panels})
    for model, axes in zip(findings.models, panels, strict=True):
        axes.set_title(model_label(findings, style, model, int(13 * style.width / across)))
    return figure, dict(zip(findings.models, panels, strict=True))


def cross(axes: Axes, x: pd.DataFrame, y: pd.DataFrame, marker: str, **look: Any) -> None:
    """A point with its interval along both axes."""
    axes.hlines(y["value"], x["ci_low"], x["ci_high"], color=look["color"], linewidth=0.5)
    axes.vlines(x["value"], y["ci_low"], y["ci_high"], color=look["color"], linewidth=0.5)
    axes.plot(x["value"], y["value"], marker, **look)


def legend(figure: Figure, style: Style, entries: dict[str, dict[str, Any]]) -> None:
    handles = [Line2D([], [], label=text, **look) for text, look in entries.items()]
    columns = max(1, int(style.width * 18 / (max(map(len, entries)) + 7)))
    figure.legend(handles=handles, loc="outside upper center", ncols=columns, columnspacing=1.2)
