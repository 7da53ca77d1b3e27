"""How stated confidence is spread, and how well it matches accuracy. A panel for each group."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.ticker import PercentFormatter

from metagauge.core.catalogue import explained
from metagauge.core.estimate import NOT_MEASURED, Estimate
from metagauge.core.wording import bounds, figure
from metagauge.measures.basic import numbers
from metagauge.measures.confidence import reliability
from metagauge.plotting.marks import BLANK, IDEAL, as_shares, dot, remark
from metagauge.plotting.pages import paged, panel_pages
from metagauge.plotting.style import (
    BLUE,
    GREY,
    RIGHT,
    WRONG,
    FigureResult,
    Look,
    NothingToDrawError,
    Style,
    say_in_panel,
)
from metagauge.stats.ratings import CALIBRATION_BINS, equal_width_bins

NO_TRIALS = "there are no trials with a stated confidence."
_ANSWERS = {"right": RIGHT, "wrong": WRONG, "ungraded": GREY}
_ROUND: Look = {"color": "0.85", "linewidth": 0.5}
_CALIBRATED = dot("_", "black", markersize=7, markeredgewidth=0.8, zorder=3)
_LEAST_PEAK, _FEW_ANSWERS, _MANY_PANELS = 0.05, 10, 12


@dataclass(frozen=True)
class TrialGroup:
    """One model's trials on one scale."""

    model: str
    origin: str
    scale: tuple[float, float]
    trials: pd.DataFrame
    detail: str = ""
    """What else sets the group apart, for its title."""
    ece: Estimate = NOT_MEASURED

    @property
    def keys(self) -> dict[str, object]:
        low, high = self.scale
        keys = {"origin": self.origin, "model": self.model, "scale": f"{low:g}-{high:g}"}
        return {**keys, "group": self.detail} if self.detail else dict(keys)


def histograms(groups: Sequence[TrialGroup], style: Style) -> FigureResult:
    if not groups:
        raise NothingToDrawError(NO_TRIALS)
    one_scale = len({group.scale for group in groups}) == 1
    height = 0.6 if len(groups) > _MANY_PANELS else 1.15 if style.wide else 0.9
    labels = ("Stated confidence", "Share of replies")
    title, titles = _titles("which confidences are stated?", groups, style)
    panels = panel_pages(style, titles, height, labels=labels, alike=(one_scale, True))
    tables, counted = [], [_counts(group.trials) for group in groups]
    tallest = max((counts["share"].max() for counts in counted if len(counts)), default=1)
    top = next(top for top in (0.1, 0.2, 0.4, 0.6, 1) if tallest <= top)
    for group, axes, counts in zip(groups, panels, counted, strict=True):
        _histogram(axes, counts, group.scale, top, top * 0.13 / height)
        tables.append(pd.DataFrame({**group.keys, **counts.reset_index()}))
    data = pd.concat(tables, ignore_index=True)
    key = {
        f"{kind} answers": dot("s", colour)
        for kind, colour in _ANSWERS.items()
        if kind != "ungraded" or data[kind].any()
    }
    key["round numbers"] = dot("|", "0.7", markersize=7)
    if data["right"].any() or data["wrong"].any():
        key["ideal: right up to here"] = _CALIBRATED
    caption = (
        "Each bar is the share of replies that state one confidence, split into right and wrong"
        " answers. The tallest bars are labelled with their confidence and their share, and a black"
        " dash shows where their right answers would end if that confidence were true. Grey lines"
        " mark round numbers: the multiples of 5, or of 0.05 on a scale up to 1. Each panel gives"
        " the share of its replies on the three commonest values. Replies off the scale are left"
        " out."
    )
    return paged(panels, title, data, caption, key)


def _titles(question: str, groups: Sequence[TrialGroup], style: Style) -> tuple[str, list[str]]:
    """The figure's and the panels'. A model that is alone is named once."""
    if len({group.model for group in groups}) == 1 and len(groups) > 1:
        return f"{style.label(groups[0].model)}: {question}", [g.detail or "all" for g in groups]
    between = ", " if style.wide else "\n"
    titles = [between.join(filter(None, (style.label(g.model), g.detail))) for g in groups]
    return question.capitalize(), titles


def _counts(trials: pd.DataFrame) -> pd.DataFrame:
    """By confidence, the replies of each kind, their number and their share."""
    correct = numbers(trials, "correct")
    kinds = pd.DataFrame({"right": correct == 1, "wrong": correct == 0})
    kinds["ungraded"] = np.isnan(correct)
    counts = kinds.groupby(numbers(trials, "confidence")).sum().rename_axis("confidence")
    total = counts.sum(axis=1)
    return counts.assign(count=total, share=total / total.sum())


def _histogram(
    axes: Axes, counts: pd.DataFrame, scale: tuple[float, float], top: float, line: float
) -> None:
    """`top` is where the axis ends, and `line` the height of a line of text on it."""
    low, high = scale
    span = high - low
    axes.set(xlim=(low - span * 0.04, high + span * 0.04), ylim=(0, top + line))
    axes.set_yticks((0, top / 2, top))
    axes.set_xticks([low, low + span / 2, high] if span % 2 == 0 or span == 1 else [low, high])
    axes.yaxis.set_major_formatter(PercentFormatter(1, decimals=0))
    axes.spines["left"].set_bounds(0, top)
    if counts.empty:
        say_in_panel(axes, "no confidence on the scale", 20)
        return
    step = 0.05 if high <= 1 else 5 * 10 ** max(0, math.ceil(math.log10(span / 125)))
    rounds = step * np.arange(math.ceil(low / step), math.floor(high / step + 1e-9) + 1)
    axes.vlines(rounds, 0, top, zorder=0, **_ROUND)
    total, shares = counts["count"].sum(), counts["share"]
    tops = counts[list(_ANSWERS)].cumsum(axis=1).to_numpy().T / total
    bottoms = np.vstack([np.zeros(len(counts)), tops[:-1]])
    colours = np.repeat(list(_ANSWERS.values()), len(counts)).tolist()
    thick = 4 if 1 < span <= 20 else 2.6
    axes.vlines(np.tile(counts.index, 3), bottoms.flat[:], tops.flat[:], colours, lw=thick)
    summary = f"top three values: {shares.nlargest(3).sum():.0%} of {total:,}"
    remark(axes, 0.5, 1, summary, transform=axes.transAxes, va="top")
    peaks = shares[shares >= _LEAST_PEAK * top].nlargest(3)
    _label_peaks(axes, peaks, scale, line)
    graded = (counts["right"] + counts["wrong"])[peaks.index].loc[lambda count: count > 0] / total
    axes.plot(graded.index, graded * (graded.index - low) / span, clip_on=False, **_CALIBRATED)


def _label_peaks(
    axes: Axes, peaks: "pd.Series[float]", scale: tuple[float, float], line: float
) -> None:
    """Each label is on a line of its own, on the inner side of the peaks that stand together."""
    span, above = scale[1] - scale[0], axes.get_ylim()[1] - line / 2
    for rank, (value, share) in enumerate(zip(peaks.index, peaks, strict=True)):
        above = max(min(share, above - line), (len(peaks) - rank - 0.1) * line)
        near = peaks.index[abs(peaks.index - value) <= 0.3 * span]
        leftwards = near.min() - scale[0] > scale[1] - near.max()
        x = near.min() - 0.06 * span if leftwards else near.max() + 0.06 * span
        axes.plot([value, x], [share, above], color="black", linewidth=0.4)
        look: Look = {"ha": "right" if leftwards else "left", "color": "black"}
        remark(axes, x, above, f"{share:.0%} say {value:g}", bbox=BLANK, **look)


def reliability_diagrams(groups: Sequence[TrialGroup], style: Style) -> FigureResult:
    if not groups:
        raise NothingToDrawError(NO_TRIALS)
    title, names = _titles("does confidence match accuracy?", groups, style)
    titles = [f"{name}\n{_ece(group.ece)}" for name, group in zip(names, groups, strict=True)]
    height = 1.7 if style.wide and len(groups) <= 3 else 1.3
    panels = panel_pages(style, titles, height, labels=("Stated confidence", "Accuracy"))
    rows: list[dict[str, object]] = []
    for group, axes in zip(groups, panels, strict=True):
        as_shares(axes, "x", "y")
        axes.set_ylim(bottom=-0.3)
        if len(groups) == 1:
            axes.set_box_aspect(1)
        bins = reliability(group.trials, group.scale)
        if not bins:
            say_in_panel(axes, "no confidence on the scale", 20)
            continue
        stated = np.array([confidence for confidence, _ in bins])
        value, low, high, n = np.array([(e.value, e.ci_low, e.ci_high, e.n) for _, e in bins]).T
        axes.plot((0, 1), (0, 1), **IDEAL)
        colours = [BLUE if count >= _FEW_ANSWERS else "0.75" for count in n]
        axes.vlines(stated, low, high, colours, linewidth=0.7)
        axes.scatter(stated, value, 6 + 40 * n / n.sum(), colours, linewidths=0, zorder=3)
        _bin_counts(axes, stated, n)
        columns = ("confidence", "accuracy", "ci_low", "ci_high", "n")
        rows += [
            group.keys | dict(zip(columns, row, strict=True)) | {"ece": group.ece.value}
            for row in zip(stated, value, low, high, n.astype(int), strict=True)
        ]
    key = {"perfect calibration": IDEAL, f"under {_FEW_ANSWERS} answers": dot("o", "0.75")}
    caption = (
        "Accuracy against mean stated confidence, as a share of its scale, in ten bins of equal"
        " width, with 95% intervals. The numbers in the grey strip count the answers in each bin,"
        " and a point's area grows with them. Points below the diagonal are overconfident."
        f" {explained(['ece'])}"
    )
    return paged(panels, title, pd.DataFrame(rows), caption, key)


def _ece(found: Estimate) -> str:
    if not found.defined:
        return "ECE undefined"
    ends = bounds(found, "ratio")
    return f"ECE {figure(found.value, 'ratio')}" + (f" [{', '.join(ends)}]" if ends else "")


def _bin_counts(axes: Axes, stated: np.ndarray, counts: np.ndarray) -> None:
    axes.axhspan(-0.3, -0.06, color="0.94", linewidth=0)
    axes.annotate("n", (0, -0.18), (-4, 0), ("axes fraction", "data"), "offset points").set(
        ha="right", va="center"
    )
    middles = (equal_width_bins(stated, CALIBRATION_BINS) + 0.5) / CALIBRATION_BINS
    for middle, count in zip(middles, counts, strict=True):
        remark(axes, middle, -0.18, f"{count:.0f}", rotation=90, color="black")
