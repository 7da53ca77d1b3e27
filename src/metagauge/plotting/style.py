"""One style for every figure, and what a drawing function returns."""

import math
import textwrap
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

import matplotlib as mpl
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

RC_FILE = Path(__file__).with_name("matplotlibrc")
# Okabe and Ito's colour-blind safe palette, without its faint yellow
BLUE, ORANGE, GREEN, RED, PURPLE, SKY, BLACK = PALETTE = (
    "#0072B2",
    "#E69F00",
    "#009E73",
    "#D55E00",
    "#CC79A7",
    "#56B4E9",
    "#000000",
)
GREY = "#7F7F7F"
MARKERS = "os^Dv<>PX"
PANEL_INCHES = 1.6
"""The narrowest that a panel can be and still be read."""


@dataclass(frozen=True)
class FigureResult:
    figure: Figure
    data: pd.DataFrame
    """What is plotted, with an `origin` column."""
    caption: str


class NothingToDrawError(Exception):
    """The figure has no data. The message says why, and is drawn in its place."""


@dataclass(frozen=True)
class Style:
    width: float = 6.75
    """Inches."""
    models: tuple[str, ...] = ()
    """Every model that has a colour of its own, in a fixed order. The others are grey."""
    labels: Mapping[str, str] = field(default_factory=dict)

    def label(self, model: str) -> str:
        return self.labels.get(model, model)

    def colour(self, model: str) -> str:
        return PALETTE[self.models.index(model) % len(PALETTE)] if model in self.models else GREY

    def marker(self, model: str) -> str:
        """Tells models apart in greyscale, and once the colours have run out."""
        return MARKERS[self.models.index(model) % len(MARKERS)] if model in self.models else "o"

    def figure(self, height: float) -> Figure:
        return Figure(figsize=(self.width, height), layout="constrained")

    def panels(
        self, count: int, height: float = 1.7, columns: int = 4, share: bool = False
    ) -> tuple[Figure, list[Axes]]:
        """`count` panels, each `height` inches, in at most `columns` columns, as many as fit."""
        columns = max(1, min(count, columns, int(self.width / PANEL_INCHES)))
        rows = math.ceil(count / columns)
        figure = self.figure(rows * height + 0.45)
        axes: list[Axes] = []
        for place in range(count):
            first = axes[0] if share and axes else None
            axes.append(figure.add_subplot(rows, columns, place + 1, sharex=first, sharey=first))
        return figure, axes


def use_style() -> None:
    """Call once before drawing. Among other things, it keeps `$` in a label from being maths."""
    mpl.rc_file(RC_FILE)


def say_in_panel(axes: Axes, message: str, columns: int = 28) -> None:
    """Show why a panel has nothing to plot."""
    text = textwrap.fill(message, columns)
    axes.text(0.5, 0.5, text, transform=axes.transAxes, ha="center", va="center", color=GREY)
