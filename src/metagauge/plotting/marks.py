"""Marks that many figures share. `rows` is a frame of estimates, as `MetricTable.along` gives."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from numpy.typing import ArrayLike

from metagauge.plotting.style import GREY

Look = dict[str, Any]
"""Properties of a matplotlib line."""
GUIDE: Look = {"color": GREY, "linestyle": ":", "linewidth": 0.7}
"""For chance, the ideal or a threshold."""


def dot(marker: str, color: str, **more: Any) -> Look:
    return {"marker": marker, "color": color, "linestyle": "", **more}


def points(axes: Axes, places: ArrayLike, rows: pd.DataFrame, **look: Any) -> None:
    """Each value above its place, with its interval."""
    axes.vlines(places, rows["ci_low"], rows["ci_high"], color=look["color"], linewidth=0.7)
    axes.plot(places, rows["value"], **look)


def forest(axes: Axes, rows: pd.DataFrame, shift: float = 0.0, **look: Any) -> None:
    """Each value on a line of its own, with its interval. See `name_lines`."""
    places = np.arange(len(rows)) + shift
    axes.hlines(places, rows["ci_low"], rows["ci_high"], color=look["color"], linewidth=0.7)
    axes.plot(rows["value"], places, **look)


def name_lines(panels: Sequence[Axes], names: Sequence[str]) -> None:
    """For panels that share a line for each name, from the top down."""
    panels[0].set_yticks(range(len(names)), names)
    panels[0].set_ylim(len(names) - 0.4, -0.6)
    for axes in panels:
        axes.grid(axis="y", color="0.92", linewidth=0.5)
        axes.tick_params(axis="y", length=0)


def cross(axes: Axes, x: pd.DataFrame, y: pd.DataFrame, **look: Any) -> None:
    """Points with their intervals along both axes."""
    axes.hlines(y["value"], x["ci_low"], x["ci_high"], color=look["color"], linewidth=0.5)
    points(axes, x["value"], y, **look)


def mark_undefined(
    axes: Axes, places: ArrayLike, rows: pd.DataFrame, color: str, at: float
) -> None:
    """A cross for each undefined value, at that share of the panel's height."""
    x = np.asarray(places)[rows["value"].isna()]
    where: Look = {"transform": axes.get_xaxis_transform(), "scaley": False, "clip_on": False}
    axes.plot(x, np.full(len(x), at), "x", color=color, in_layout=False, zorder=4, **where)


def remark(axes: Axes, x: float, y: float, text: str, **more: Any) -> None:
    """Small grey text, such as why a value is missing."""
    look: Look = {"color": GREY, "size": 5.5, "ha": "center", "va": "center"}
    axes.text(x, y, text, **look | more)


def legend(figure: Figure, entries: Mapping[str, Look], side: str = "upper") -> int:
    """Outside the panels, in as many columns as fit. Returns its number of lines."""
    columns = max(1, int(figure.get_figwidth() * 18 / (max(map(len, entries)) + 7)))
    handles = [Line2D([], [], **look) for look in entries.values()]
    place: Look = {"loc": f"outside {side} center", "ncols": columns, "columnspacing": 1.2}
    figure.legend(handles, entries, **place)
    return -(-len(entries) // columns)


def heat_map(
    axes: Axes,
    values: pd.DataFrame,
    colours: str,
    limits: tuple[float, float],
    digits: int = 2,
    triangle: bool = False,
    slant: bool = False,
) -> None:
    """Each cell shows its value, or n/a. With `triangle`, those above the diagonal are left out."""
    import seaborn

    seaborn.heatmap(
        values.astype(float),
        ax=axes,
        cmap=colours,
        vmin=limits[0],
        vmax=limits[1],
        cbar=False,
        annot=values.astype(float).round(digits) + 0.0,  # no minus sign on a zero
        fmt=f".{digits}f",
        annot_kws={"size": 6, "in_layout": False},
        xticklabels=True,
        yticklabels=True,
    )
    for row, column in np.argwhere(values.isna()):
        if column <= row or not triangle:
            remark(axes, column + 0.5, row + 0.5, "n/a", size=6, in_layout=False)
    axes.set(xlabel="", ylabel="")
    axes.tick_params(length=0, labelrotation=0)
    for label in axes.get_xticklabels() if slant else ():
        label.set(rotation=45, ha="right", rotation_mode="anchor")
