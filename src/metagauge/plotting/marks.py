"""Marks that many figures share. `rows` is a frame of estimates, as `MetricTable.along` gives."""

from collections.abc import Sequence
from typing import Any, Literal

import matplotlib as mpl
import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.colors import Normalize
from matplotlib.ticker import MaxNLocator, PercentFormatter
from matplotlib.transforms import ScaledTranslation
from numpy.typing import ArrayLike

from metagauge.core.estimate import NOT_MEASURED
from metagauge.core.wording import figure
from metagauge.plotting.style import GREY, Look

Along = Literal["x", "y"]
CHANCE: Look = {"color": GREY, "linestyle": ":", "linewidth": 0.9, "zorder": 1}
IDEAL: Look = {"color": GREY, "linestyle": "--", "linewidth": 0.7, "zorder": 1}
THRESHOLD: Look = {"color": GREY, "linestyle": "-.", "linewidth": 0.7, "zorder": 1}
UNDEFINED, CUT, NO_INTERVAL = "n/a", "cut", "no interval"
"""The ids of the marks that a caption has to explain."""
_WILD = 3
"""An interval so many times as wide as the usual one may be left to run past the axis."""
BLANK: Look = {"color": "white", "pad": 0.3, "alpha": 0.85}
"""Behind text that stands on lines."""


def dot(marker: str, color: str, **more: Any) -> Look:
    return {"marker": marker, "color": color, "linestyle": "", **more}


def fit(axes: Axes, along: Along, rows: pd.DataFrame, *guides: float) -> None:
    """Set an axis to hold the guides, the values and their intervals, but for wild intervals."""
    found = rows[["value", "ci_low", "ci_high"]].to_numpy(dtype=float)
    found = found[np.isfinite(found[:, 0])]
    widths = np.nan_to_num(found[:, 2] - found[:, 1], posinf=np.inf)
    usual = np.quantile(widths[widths > 0], 0.5, method="lower") if widths.any() else 0
    tame = np.isfinite(widths) & (widths <= _WILD * usual)
    low, high = _ends([*found[tame].flat, *guides] or [*found[:, 0]])
    span = high - low
    near = found[(found[:, 0] > low - span) & (found[:, 0] < high + span), 0]
    low, high = _ends([low, high, *near, *found[widths <= span].flat])
    margin = 0.07 * (high - low) or 0.5
    axes.set(**{f"{along}lim": (low - margin, high + margin)})
    getattr(axes, f"{along}axis").set_major_locator(MaxNLocator(5, steps=[1, 2, 5, 10]))


def _ends(numbers: Sequence[float]) -> tuple[float, float]:
    finite = [number for number in numbers if np.isfinite(number)]
    return min(finite, default=0), max(finite, default=0)


def as_shares(axes: Axes, *alongs: Along) -> None:
    """Axes from 0% to 100%, with room for a marker at each end."""
    for along in alongs:
        axes.set(**{f"{along}lim": (-0.07, 1.07), f"{along}ticks": (0, 0.5, 1)})
        getattr(axes, f"{along}axis").set_major_formatter(PercentFormatter(1))


def points(axes: Axes, places: ArrayLike, rows: pd.DataFrame, **look: Any) -> None:
    """Each value above its place, with its interval. Set the axis first."""
    axes.vlines(places, *_within(axes, "y", places, rows, look), color=look["color"], lw=0.7)
    axes.plot(places, rows["value"], **look)
    _fade(axes, places, rows["value"], rows, look)
    foot: Look = {"transform": axes.get_xaxis_transform(), "rotation": 90, "va": "bottom"}
    for place in np.asarray(places)[_undefined(rows)]:
        say_undefined(axes, place, 0.02, color=look["color"], **foot)


def forest(
    axes: Axes,
    rows: pd.DataFrame,
    shift: float = 0.0,
    reasons: bool = False,
    indent: bool = False,
    **look: Any,
) -> None:
    """Each value on a line of its own, with its interval. Set the axis first.

    An undefined one is marked at the left edge or, with `indent`, beside such a mark.
    """
    places = np.arange(len(rows)) + shift
    axes.hlines(places, *_within(axes, "x", places, rows, look), color=look["color"], lw=0.7)
    axes.plot(rows["value"], places, **look)
    _fade(axes, rows["value"], places, rows, look)
    inches = 0.03 + 0.17 * indent
    edge = axes.get_yaxis_transform() + ScaledTranslation(inches, 0, axes.figure.dpi_scale_trans)
    side: Look = {"transform": edge, "ha": "left", "color": look["color"]}
    for at in np.flatnonzero(_undefined(rows)):
        reason = rows["note"].iloc[at] if reasons else ""
        say_undefined(axes, 0, places[at], reason, **side)


def cross(axes: Axes, x: pd.DataFrame, y: pd.DataFrame, **look: Any) -> None:
    """Points with their intervals along both axes. One that lacks either value is left out."""
    both = x["value"].notna().to_numpy() & y["value"].notna().to_numpy()
    x, y = x[both], y[both]
    axes.hlines(y["value"], x["ci_low"], x["ci_high"], color=look["color"], linewidth=0.7)
    points(axes, x["value"], y, **look)


def _fade(axes: Axes, x: ArrayLike, y: ArrayLike, rows: pd.DataFrame, look: Look) -> None:
    """A point of ours without an interval would pass for an exact one. Papers often give none."""
    bare = rows["value"].notna() & rows["ci_low"].isna() & rows["ci_high"].isna()
    if (bare := bare & (rows.get("origin", "") != "published")).any():
        veil: dict[str, Any] = look | {"color": "white", "alpha": 0.68, "gid": NO_INTERVAL}
        axes.plot(np.asarray(x)[bare], np.asarray(y)[bare], **veil)[0].set_linestyle("")


def _undefined(rows: pd.DataFrame) -> np.ndarray:
    measured = rows["note"].to_numpy() != NOT_MEASURED.note if "note" in rows else True
    return np.asarray(rows["value"].isna().to_numpy() & measured)


def _within(
    axes: Axes, along: Along, places: ArrayLike, rows: pd.DataFrame, look: Look
) -> tuple[np.ndarray, np.ndarray]:
    """The intervals' ends. Those past an axis that has been set get an arrowhead at its edge."""
    lows, highs = (rows[end].to_numpy(dtype=float) for end in ("ci_low", "ci_high"))
    if getattr(axes, f"get_autoscale{along}_on")():
        return lows, highs
    low, high = getattr(axes, f"get_{along}lim")()
    heads = (mpl.markers.CARETDOWN, mpl.markers.CARETUP)
    heads = heads if along == "y" else (mpl.markers.CARETLEFT, mpl.markers.CARETRIGHT)
    for edge, past, head in zip((low, high), (lows < low, highs > high), heads, strict=True):
        if past.any():
            at = (np.asarray(places)[past], np.full(past.sum(), edge))
            arrow: Look = {"marker": head, "ls": "", "color": look["color"], "ms": 3, "gid": CUT}
            axes.plot(*(at if along == "y" else at[::-1]), **arrow)
    return lows.clip(low, high), highs.clip(low, high)


def name_lines(panels: Sequence[Axes], names: Sequence[str], named: bool = True) -> None:
    """For panels side by side that have a line for each name, from the top down."""
    lines = {place: name for place, name in enumerate(names) if name}
    for axes in panels:
        along = axes.get_yaxis_transform()
        axes.hlines(list(lines), 0, 1, transform=along, color="0.92", linewidth=0.5, zorder=0)
        axes.set(ylim=(len(names) - 0.4, -0.6), yticks=())
    if named:
        panels[0].tick_params(axis="y", left=False, length=0)
        panels[0].set_yticks(list(lines), list(lines.values()))


def remark(axes: Axes, x: float, y: float, text: str, **more: Any) -> None:
    """Small grey text."""
    look: Look = {"color": GREY, "size": "small", "ha": "center", "va": "center"}
    axes.text(x, y, text, in_layout=False, **look | more)


def say_undefined(axes: Axes, x: float, y: float, note: str = "", **more: Any) -> None:
    """In words, since any marker could be taken for a value."""
    reason = note.split("; ")[0].split(": ")[-1]
    text = f"{UNDEFINED}: {reason}" if 0 < len(reason) <= 20 else UNDEFINED
    remark(axes, x, y, text, gid=UNDEFINED, bbox=BLANK, **more)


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
    cells, palette = values.to_numpy(dtype=float), mpl.colormaps[colours]
    rows, columns = (np.arange(count + 1) - 0.5 for count in cells.shape)
    shades = palette(Normalize(*limits)(cells))
    axes.pcolormesh(columns, rows, cells, cmap=palette, vmin=limits[0], vmax=limits[1])
    for (row, column), value in np.ndenumerate(cells):
        if not np.isnan(value):
            dark = shades[row, column, :3] @ (0.3, 0.59, 0.11) < 0.5
            text = figure(value, "ratio") if digits else figure(round(value), "count")
            remark(axes, column, row, text, color="white" if dark else "black")
        elif column <= row or not triangle:
            say_undefined(axes, column, row)
    slanted: Look = {"rotation": 40, "ha": "right", "rotation_mode": "anchor"} if slant else {}
    axes.set_xticks(range(cells.shape[1]), values.columns, **slanted)
    axes.set_yticks(range(cells.shape[0]), values.index)
    axes.set_ylim(rows[-1], rows[0])
    axes.tick_params(left=False, bottom=False, length=0)
    axes.spines[:].set_visible(False)
