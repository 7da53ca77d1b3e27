"""How stated confidence is spread, and how well it matches accuracy. A panel for each group."""

import textwrap
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.ticker import PercentFormatter

from metagauge.measures.confidence import reliability
from metagauge.plotting.marks import GUIDE
from metagauge.plotting.style import FigureResult, NothingToDrawError, Style, say_in_panel


@dataclass(frozen=True)
class TrialGroup:
    """One model's trials on one scale."""

    model: str
    origin: str
    scale: tuple[float, float]
    trials: pd.DataFrame
    detail: str = ""
    """What else sets the group apart, for its title."""

    @property
    def keys(self) -> dict[str, object]:
        low, high = self.scale
        return {"origin": self.origin, "model": self.model, "scale": f"{low:g}-{high:g}"} | (
            {"group": self.detail} if self.detail else {}
        )

    def title(self, style: Style) -> str:
        rest = ", ".join(filter(None, (self.origin, self.detail)))
        return "\n".join((*textwrap.wrap(style.label(self.model), 24), *textwrap.wrap(rest, 26)))


def histograms(groups: Sequence[TrialGroup], style: Style) -> FigureResult:
    if not groups:
        raise NothingToDrawError("there are no trials with a stated confidence.")
    figure, panels = style.panels(len(groups), height=1.45, columns=_columns(len(groups)))
    rows: list[dict[str, object]] = []
    for group, axes in zip(groups, panels, strict=True):
        counts = group.trials["confidence"].dropna().astype(float).value_counts().sort_index()
        shares = counts / counts.sum()
        low, high = group.scale
        margin = (high - low) * 0.04
        axes.set(xlim=(low - margin, high + margin), ylim=(0, 1.3), yticks=(0, 0.5, 1))
        axes.set_xticks([low, (low + high) / 2, high] if (high - low) % 2 == 0 else [low, high])
        axes.set_title(group.title(style))
        axes.yaxis.set_major_formatter(PercentFormatter(1))
        axes.spines["left"].set_bounds(0, 1)
        if counts.empty:
            say_in_panel(axes, "no confidence on the scale", 20)
            continue
        colour = style.colour(group.model)
        axes.vlines(shares.index, 0, shares, color=colour, linewidth=1.8)
        axes.plot(shares.index, shares, "o", color=colour, markersize=1.6, clip_on=False)
        values = "1 value" if len(counts) == 1 else f"{len(counts)} values"
        _corner(axes, f"top three {shares.nlargest(3).sum():.0%}, {values}\nn = {counts.sum():,}")
        rows += [
            group.keys | {"confidence": value, "count": count, "share": count / counts.sum()}
            for value, count in counts.items()
        ]
    figure.supxlabel("Stated confidence")
    figure.supylabel("Share of replies")
    caption = (
        "How often each confidence was stated. Each panel gives the share taken by the three"
        " commonest values and the number of distinct values. Replies off the scale are left out."
    )
    return FigureResult(figure, pd.DataFrame(rows), caption)


def reliability_diagrams(groups: Sequence[TrialGroup], style: Style) -> FigureResult:
    if not groups:
        raise NothingToDrawError("there are no trials with a stated confidence.")
    figure, panels = style.panels(len(groups), height=1.9, columns=_columns(len(groups)))
    rows: list[dict[str, object]] = []
    for group, axes in zip(groups, panels, strict=True):
        axes.set(xlim=(-0.05, 1.05), ylim=(-0.05, 1.05), xticks=(0, 0.5, 1), yticks=(0, 0.5, 1))
        axes.set_title(group.title(style))
        bins = reliability(group.trials, group.scale)
        if not bins:
            say_in_panel(axes, "no confidence on the scale", 20)
            continue
        stated = np.array([confidence for confidence, _ in bins])
        value, low, high, n = np.array([(e.value, e.ci_low, e.ci_high, e.n) for _, e in bins]).T
        colour = style.colour(group.model)
        axes.plot((0, 1), (0, 1), **GUIDE)
        axes.vlines(stated, low, high, color=colour, linewidth=0.7)
        axes.scatter(stated, value, s=3 + 45 * n / n.sum(), color=colour, linewidths=0, zorder=3)
        rows += [
            group.keys
            | dict(zip(("confidence", "accuracy", "ci_low", "ci_high", "n"), row, strict=True))
            for row in zip(stated, value, low, high, n.astype(int), strict=True)
        ]
    figure.supxlabel("Stated confidence, rescaled to 0-1")
    figure.supylabel("Accuracy")
    caption = (
        "Accuracy against mean stated confidence in ten equal-width bins, with 95% intervals."
        " A point's area grows with its trials. Points below the diagonal are overconfident."
    )
    return FigureResult(figure, pd.DataFrame(rows), caption)


def _columns(count: int) -> int:
    return 3 if count in (3, 5, 6, 9) else 4


def _corner(axes: Axes, text: str) -> None:
    axes.text(0.04, 1, text, transform=axes.transAxes, va="top", fontsize=6, linespacing=1.0)
