"""Metrics against model size, by family."""

import math
import textwrap
from collections.abc import Mapping, Sequence
from typing import Literal

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.lines import Line2D
from matplotlib.ticker import FuncFormatter, LogLocator, NullFormatter

from metagauge.measures.rows import ALL
from metagauge.plotting.style import GREY, MARKERS, PALETTE, FigureResult, NothingToDrawError, Style

Series = tuple[str, str]
"""An origin and a family. A line never joins two origins."""

_LINES: dict[str, Literal["-", "--", ":"]] = {"queried": "-", "published": "--"}
_STRIP = 0.14
"""The share of a panel's height that is kept for undefined values, where it has any."""


def scaling_curves(
    metrics: pd.DataFrame,
    panels: Sequence[tuple[str, str, str]],
    sizes: Mapping[tuple[str, str], tuple[str, float]],
    style: Style,
) -> FigureResult:
    """One panel for each (study, metric, slice) that some model of known size has a row for.

    `sizes` maps (origin, model) to its family and its number of parameters.
    """
    if not sizes:
        raise NothingToDrawError("no model has both `family` and `parameters` in the config.")
    known = pd.DataFrame(
        [(*model, *size) for model, size in sizes.items()],
        columns=["origin", "model", "family", "parameters"],
    )
    sized = metrics.merge(known, on=["origin", "model"]).sort_values("parameters", kind="stable")
    groups = dict(iter(sized.groupby(["study", "metric", "slice"])))
    shown = {panel: groups[panel] for panel in panels if panel in groups}
    if not shown:
        raise NothingToDrawError("the models with a `family` and `parameters` have no results.")
    data = pd.concat(shown.values(), ignore_index=True)
    pairs = set(zip(data["origin"], data["family"], strict=True))
    series = sorted(pairs, key=lambda pair: (pair[0] == "published", pair))
    looks = {pair: _look(pair, place) for place, pair in enumerate(series)}

    figure, all_axes = style.panels(len(shown), 1.55)
    for axes, (panel, rows) in zip(all_axes, shown.items(), strict=True):
        _draw_panel(axes, rows, looks)
        axes.set_title(_title(*panel), size=6.5)
    handles = list(looks.values())
    if data["value"].isna().any():
        handles.append(Line2D([], [], color=GREY, marker="x", linestyle="", label="undefined"))
    longest = max(len(str(handle.get_label())) for handle in handles)
    columns = max(1, int(style.width / (0.5 + 0.052 * longest)))
    figure.legend(handles=handles, loc="outside upper center", ncols=columns)
    figure.set_figheight(figure.get_figheight() + 0.14 * math.ceil(len(handles) / columns))
    figure.supxlabel("Parameters")
    return FigureResult(figure, data, _caption(data, style))


def _look(series: Series, place: int) -> Line2D:
    origin, family = series
    return Line2D(
        [],
        [],
        color=PALETTE[place % len(PALETTE)],
        marker=MARKERS[place % len(MARKERS)],
        linestyle=_LINES.get(origin, ":"),
        # A legend skips labels that start with an underscore.
        label=f"{family.lstrip('_')} ({origin})",
    )


def _draw_panel(axes: Axes, rows: pd.DataFrame, looks: Mapping[Series, Line2D]) -> None:
    axes.set_xscale("log")
    smallest, largest = rows["parameters"].min() / 1.6, rows["parameters"].max() * 1.6
    axes.set_xlim(smallest, largest)
    for (origin, family), look in looks.items():
        own = rows[rows["origin"].eq(origin) & rows["family"].eq(family)]
        columns = own[["parameters", "value", "ci_low", "ci_high"]]
        x, y, low, high = columns.to_numpy(dtype=float).T
        colour = look.get_color()
        axes.plot(x, y, color=colour, marker=look.get_marker(), linestyle=look.get_linestyle())
        axes.vlines(x, low, high, color=colour, linewidth=0.6, alpha=0.7)
        missing = x[np.isnan(y)]
        strip = np.full(len(missing), _STRIP / 2)
        axes.plot(
            missing, strip, "x", color=colour, transform=axes.get_xaxis_transform(), scaley=False
        )
    if rows["value"].isna().all():
        axes.set_yticks([])
        reasons = dict.fromkeys(note.split("; ")[0] for note in rows["note"])
        text = textwrap.fill(textwrap.shorten("; ".join(reasons), 90, placeholder="…"), 24)
        axes.text(
            0.5, 0.55, text, transform=axes.transAxes, ha="center", va="center", c=GREY, size=6
        )
    elif rows["value"].isna().any():
        bottom, top = axes.get_ylim()
        ticks = [tick for tick in axes.get_yticks() if bottom <= tick <= top]
        axes.set_yticks(ticks)
        axes.set_ylim(bottom - (top - bottom) * _STRIP / (1 - _STRIP), top)
        axes.axhspan(axes.get_ylim()[0], bottom, color=GREY, alpha=0.12, linewidth=0)
    steps = (1,) if largest / smallest > 100 else (1, 3) if largest / smallest > 8 else (1, 2, 5)
    axes.xaxis.set_major_locator(LogLocator(subs=steps, numticks=8))
    axes.xaxis.set_major_formatter(FuncFormatter(lambda count, _: _abbreviated(count)))
    axes.xaxis.set_minor_formatter(NullFormatter())


def _abbreviated(count: float) -> str:
    for unit, letter in ((1e12, "T"), (1e9, "B"), (1e6, "M"), (1e3, "K")):
        if count >= unit:
            return f"{count / unit:g}{letter}"
    return f"{count:g}"


def _title(study: str, metric: str, where: str) -> str:
    about = study if where == ALL else f"{study}, {where.replace(';', ', ')}"
    return f"{metric}\n{textwrap.fill(about, 28)}"


def _caption(data: pd.DataFrame, style: Style) -> str:
    caption = (
        "Each metric against the number of parameters, by model family, with 95% intervals."
        " A line joins models of one family and origin, and is no fit."
    )
    if data["value"].isna().any():
        caption += (
            " A cross at the foot of a panel is an undefined value; the data gives the reason."
        )
    published = data[data["origin"].eq("published")]
    if len(published):
        caption += " Published models had other items and prompts: compare trends, not levels."
    notes = zip(published["model"], published["note"], strict=True)
    remarks = dict.fromkeys(f" {style.label(model)}: {note}." for model, note in notes if note)
    return caption + "".join(remarks)
