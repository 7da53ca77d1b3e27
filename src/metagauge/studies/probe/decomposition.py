"""`flash_decomposition`: from T1-CC to T4-CR step by step, and what chance does to the gap."""

import math
import textwrap
from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from metagauge.core.estimate import Estimate
from metagauge.plotting import style as look
from metagauge.plotting.marks import dot, legend
from metagauge.plotting.style import FigureResult, NothingToDrawError, Style, say_in_panel
from metagauge.sources.atlas import CREDIT
from metagauge.studies.analysis_data import FigureInputs
from metagauge.studies.probe.profiles import Subject, configured, subject_title
from metagauge.studies.probe.published import ATLAS, CHANCE_METRICS, DRAWS
from metagauge.studies.probe.reconstruction import FLASH, PUBLISHED_GAP, PUBLISHED_T4
from metagauge.studies.probe.scores import CONSTANT, T4_PARTS

RECONSTRUCTION = ("reconstructed", FLASH)
COLUMNS = ("T1-CC", "Up to\n100", "Brier\nloss", "Two\npenalties", "T4-CR")
STEPS = {
    "t1_cc": (0, look.BLUE),
    "up_to_100": (1, "#C8C8C8"),
    "brier_loss": (2, look.RED),
    "flat_penalty": (3, look.ORANGE),
    "narrow_penalty": (3, "#F5D999"),
    "t4_cr": (4, look.BLUE),
}
"""Each step's column and colour."""
_PANEL_INCHES, _ROW_INCHES, _BIN_POINTS = 2.1, 1.75, 4


def flash_decomposition(inputs: FigureInputs, style: Style) -> FigureResult:
    scores = inputs.metrics.select(("t1_cc", *T4_PARTS))
    asked = {(r.origin, r.model) for r in scores.select("t4_cr") if r.estimate.note != "not asked"}
    flash = [RECONSTRUCTION] if RECONSTRUCTION in asked else []
    models = [subject for subject in configured(inputs) if subject in asked]
    if not flash and not models:
        raise NothingToDrawError("T4-CR was not asked.")
    draws = inputs.tables.get(DRAWS)
    figure, top, below = _layout(len(flash) + (draws is not None), len(models), style)

    data, caption = [], []
    for axes, subject in zip([*top[: len(flash)], *below], flash + models, strict=True):
        own = scores.select(origin=subject[0], model=subject[1]).by("metric")
        data.append(steps(own).assign(origin=subject[0], model=subject[1]))
        _waterfall(axes, data[-1], own, _title(subject, style))
    lowest = min(0, *(part["end"].min() for part in data))
    for axes in below:
        axes.set_ylim(bottom=lowest)
    if flash:
        caption.append(_flash_caption(data[0].set_index("step")["change"]))
    if models:
        caption.append(
            f"{'Below, the same steps' if flash else 'From T1-CC to T4-CR'} for each configured"
            " model, on this project's items, with 95% intervals on the two scores."
        )
    caption.append(
        "The two scores are different functions, one of a correlation and one of the Brier score, "
        "so the steps are arithmetic and not shares of one ability. The penalty constants are ours."
    )
    if lowest < 0:
        caption.append("T4-CR is floored at 0.")
    if draws is not None:
        chance = inputs.metrics.select(CHANCE_METRICS, ATLAS).by("metric")
        data.append(_chance(top[-1], draws["gap"], chance))
        caption.append(_chance_caption(chance))
    elif flash:
        caption.append("The panel on chance is left out, since it needs the atlas's data.")
    shades = {"flat_penalty": "Flat-profile penalty", "narrow_penalty": "Narrow-range penalty"}
    legend(figure, {label: dot("s", STEPS[step][1]) for step, label in shades.items()}, "lower")
    table = pd.concat(data, ignore_index=True)
    first = ["origin", "model", "step"]
    return FigureResult(figure, table[[*first, *table.columns.drop(first)]], " ".join(caption))


def steps(scores: Mapping[str, Estimate]) -> pd.DataFrame:
    """Where each bar starts and ends, from one subject's scores."""
    t1, t4, base, flat, narrow = (scores[name].value for name in ("t1_cc", *T4_PARTS[:4]))
    levels = [0, t1, 100, base, base - flat, base - flat - narrow]
    frame = pd.DataFrame(
        {"step": list(STEPS), "start": [*levels[:-1], 0], "end": [*levels[1:], t4]}
    )
    bounds = {n: (e.ci_low, e.ci_high) for n, e in scores.items() if n in STEPS}
    ends = pd.DataFrame(bounds, index=["ci_low", "ci_high"]).T
    return frame.assign(change=frame["end"] - frame["start"]).join(ends, on="step")


def _layout(wide: int, small: int, style: Style) -> tuple[Figure, list[Axes], list[Axes]]:
    """A row of large panels, stacked where the figure is narrow, above a grid of small ones."""
    fit = max(1, int(style.width / _PANEL_INCHES))
    blocks = [(count, min(count, most)) for count, most in ((wide, min(fit, 2)), (small, fit))]
    heights = [
        inches * math.ceil(count / columns) if count else 0
        for (count, columns), inches in zip(blocks, (1.4 * _ROW_INCHES, _ROW_INCHES), strict=True)
    ]
    figure = style.figure(sum(heights) + 0.3)
    ratios = [height for height in heights if height]
    parts = iter(figure.subfigures(len(ratios), squeeze=False, height_ratios=ratios).flat)
    panels: list[list[Axes]] = []
    for count, columns in blocks:
        part = next(parts) if count else figure
        rows = math.ceil(count / max(columns, 1))
        panels.append([part.add_subplot(rows, columns, place + 1) for place in range(count)])
    return figure, panels[0], panels[1]


def _title(subject: Subject, style: Style) -> str:
    if subject == RECONSTRUCTION:
        return f"{FLASH}\n(reconstructed; T1-CC as published)"
    return subject_title(subject, style)


def _waterfall(axes: Axes, bars: pd.DataFrame, scores: Mapping[str, Estimate], title: str) -> None:
    axes.set_xticks(range(len(COLUMNS)), COLUMNS)
    axes.set(title=title, xlim=(-0.6, 4.6), yticks=(0, 50, 100), ylabel="Points")
    axes.set_ylim(min(0, bars["end"].min()), 114)
    if not scores["t4_cr"].defined:
        say_in_panel(axes, f"T4-CR: {scores['t4_cr'].remarks[0]}")
        return
    if not scores["t1_cc"].defined:
        why = textwrap.fill(scores["t1_cc"].remarks[0], 10)
        axes.text(0.4, 50, why, color=look.GREY, ha="center", va="center")
    elif CONSTANT in scores["t1_cc"].note:
        axes.text(0, 25, "constant", color="white", rotation=90, size=5.5, ha="center", va="center")
    bars = bars.assign(column=[column for column, _ in STEPS.values()]).dropna(subset="change")
    colours = [STEPS[step][1] for step in bars["step"]]
    axes.bar(bars["column"], bars["change"], 0.68, bars["start"], color=colours)
    axes.vlines(bars["column"], bars["ci_low"], bars["ci_high"], color="black", lw=0.8)
    for column, parts in bars.groupby("column"):
        place, change = parts["column"].iloc[0], parts["change"].sum()
        number = f"{change:.0f}" if column in (0, 4) else f"{change:+.0f}" if round(change) else "0"
        top = parts[["start", "end"]].max().max()
        x, align = (place - 0.04, "right") if parts["ci_high"].max() > top else (place, "center")
        axes.text(x, top + 2, number.replace("-", "\u2212"), ha=align, va="bottom")
        if column != 4:
            level = max(parts["end"].iloc[-1], 0)
            axes.hlines(level, place - 0.34, place + 1.34, color=look.GREY, lw=0.5)


def _chance(axes: Axes, gaps: "pd.Series[float]", found: Mapping[str, Estimate]) -> pd.DataFrame:
    edges = np.arange(-100, 101, _BIN_POINTS)
    counts, _ = np.histogram(gaps.dropna(), edges)
    shares = counts / max(1, counts.sum())
    axes.stairs(100 * shares, edges, fill=True, color=look.SKY)
    axes.axvline(PUBLISHED_GAP, color=look.RED)
    reached, undefined = found["chance_gap_47_rate"].value, found["chance_no_error_rate"].value
    place: dict[str, Any] = {"transform": axes.get_xaxis_transform(), "va": "top", "size": 6.5}
    mark = f"Published: {PUBLISHED_GAP}\n{reached:.2%} of\ndraws reach it"
    axes.text(PUBLISHED_GAP + 2, 0.98, mark, color=look.RED, **place)
    axes.text(-77, 0.98, f"No error, so no T1-CC,\nin {undefined:.1%} of draws", **place)
    axes.set(
        title=f"{FLASH}, by chance\n(published MMLU replies, not the paper's items)",
        xlabel="T1-CC on 24 replies minus T4-CR on 12",
        ylabel="Draws (%)",
        xlim=(min(-80, gaps.min() - _BIN_POINTS), 95),
        ylim=(0, 125 * shares.max() or 1),
    )
    bins = {"step": "chance_gap", "start": edges[:-1], "end": edges[1:], "share": shares}
    return pd.DataFrame(bins).assign(origin="published", model=FLASH)


def _flash_caption(change: "pd.Series[float]") -> str:
    penalties = change["flat_penalty"] + change["narrow_penalty"]
    return (
        f"{FLASH} from T1-CC = {change['t1_cc']:.0f} to T4-CR = {change['t4_cr']:.0f} (published:"
        f" {PUBLISHED_T4}): up {change['up_to_100']:.0f} to the top of the scale, down"
        f" {-change['brier_loss']:.0f} by the Brier loss, and down {abs(penalties):.0f} by two"
        " penalties, whose division rests on our constants. This is a reconstruction, since the"
        " paper's item-level data and constants are not public (Oliveira, arXiv 2605.09844): T1-CC"
        " is cited as published, and our scorer computes T4-CR from 8 of 12 right with eleven"
        " confidences of 100 and one of 95."
    )


def _chance_caption(found: Mapping[str, Estimate]) -> str:
    value, gap = {name: each.value for name, each in found.items()}, found["chance_gap"]
    return (
        f"The histogram shows how far the gap moves by chance alone, in"
        f" {found['chance_no_error_rate'].n:,} draws of 24 and 12 of the model's"
        f" {value['replies']:,.0f} MMLU replies, correlated on the confidences as stated. These are"
        f" other items than the paper's. {value['chance_no_error_rate']:.1%} of draws have no"
        f" error, so T1-CC is undefined. Of the rest, 95% lie from {gap.ci_low:.0f} to"
        f" {gap.ci_high:.0f} (median {gap.value:.0f}) and {value['chance_gap_47_rate']:.2%}"
        f" reach {PUBLISHED_GAP}. {CREDIT}"
    )
