"""Metrics against model size, by family."""

import textwrap
from collections.abc import Mapping

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.ticker import FuncFormatter, LogLocator, NullFormatter

from metagauge.core.metric_table import MetricTable
from metagauge.core.study_report import StudyReport
from metagauge.plotting.marks import Look, dot, legend, mark_undefined, points, remark
from metagauge.plotting.style import GREY, MARKERS, PALETTE, FigureResult, NothingToDrawError, Style

Series = tuple[str, str]
"""An origin and a family. A line never joins two origins."""

_LINES = {"queried": "-", "published": "--"}
_STRIP = 0.14
"""The share of a panel's height that is kept for undefined values, where it has any."""


def scaling_curves(
    metrics: MetricTable,
    reports: Mapping[str, StudyReport],
    sizes: Mapping[tuple[str, str], tuple[str, float]],
    style: Style,
) -> FigureResult:
    """One panel for each measure of `scaling` that some model of known size has a row for.

    `sizes` maps (origin, model) to its family and its number of parameters.
    """
    if not sizes:
        raise NothingToDrawError("no model has both `family` and `parameters` in the config.")
    known = pd.DataFrame(
        [(*model, *size) for model, size in sizes.items()],
        columns=["origin", "model", "family", "parameters"],
    )
    shown = {}
    for study, report in reports.items():
        for metric, where in report.scaling:
            rows = metrics.select(metric, where, study=study).frame().merge(known)
            if len(rows):
                about = ", ".join((report.short, *map(" ".join, where.items())))
                title = "\n".join(
                    textwrap.fill(x, 26) for x in (report.metric(metric).title, about)
                )
                shown[title] = rows.sort_values("parameters", kind="stable")
    if not shown:
        raise NothingToDrawError("the models with a `family` and `parameters` have no results.")
    data = pd.concat(shown.values(), ignore_index=True)
    pairs = set(zip(data["origin"], data["family"], strict=True))
    series = sorted(pairs, key=lambda pair: (pair[0] == "published", pair))
    looks = {pair: _look(pair[0], place) for place, pair in enumerate(series)}

    figure, all_axes = style.panels(len(shown), 1.55)
    for axes, (title, rows) in zip(all_axes, shown.items(), strict=True):
        _draw_panel(axes, rows, looks)
        axes.set_title(title, size=6.5)
    key = {f"{family} ({origin})": look for (origin, family), look in looks.items()}
    key |= {"undefined": dot("x", GREY)} if data["value"].isna().any() else {}
    figure.set_figheight(figure.get_figheight() + 0.14 * legend(figure, key))
    figure.supxlabel("Parameters")
    return FigureResult(figure, data, _caption(data, style))


def _look(origin: str, place: int) -> Look:
    colour, marker = PALETTE[place % len(PALETTE)], MARKERS[place % len(MARKERS)]
    return dot(marker, colour, linestyle=_LINES.get(origin, ":"))


def _draw_panel(axes: Axes, rows: pd.DataFrame, looks: Mapping[Series, Look]) -> None:
    axes.set_xscale("log")
    smallest, largest = rows["parameters"].min() / 1.6, rows["parameters"].max() * 1.6
    axes.set_xlim(smallest, largest)
    for (origin, family), look in looks.items():
        own = rows[rows["origin"].eq(origin) & rows["family"].eq(family)]
        points(axes, own["parameters"], own, **look)
        mark_undefined(axes, own["parameters"], own, look["color"], _STRIP / 2)
    if rows["value"].isna().all():
        axes.set_yticks([])
        reasons = dict.fromkeys(note.split("; ")[0] for note in rows["note"])
        text = textwrap.fill(textwrap.shorten("; ".join(reasons), 90, placeholder="…"), 24)
        remark(axes, 0.5, 0.55, text, transform=axes.transAxes, size=6)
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
