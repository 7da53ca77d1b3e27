"""One style for every figure, and what a drawing function returns."""

import textwrap
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import matplotlib as mpl
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from metagauge.plotting.fonts import FONT, POINTS, families, hold_in_memory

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
GREY = "#707070"
RIGHT, WRONG = BLUE, RED
"""The colours of right and wrong answers, in every figure."""
MARKERS = "os^Dv<>PX"
Look = dict[str, Any]
"""Properties of a matplotlib line."""
TICK_SIZE = 0.93
"""Of ticks and legends, against the font's size."""
_WIDE = 5.0


@dataclass(frozen=True)
class FigureResult:
    figure: Figure
    data: pd.DataFrame
    """What is plotted, with an `origin` column."""
    caption: str
    title: str = ""
    """Stands above the figure, and opens its caption."""
    key: Mapping[str, Look] = field(default_factory=dict)
    """The legend, which goes under the title."""
    continued: tuple[Figure, ...] = ()
    """The further pages of a figure that one page cannot hold."""
    footnote: str = ""

    @property
    def pages(self) -> tuple[Figure, ...]:
        return (self.figure, *self.continued)


class NothingToDrawError(Exception):
    """The figure has no data. The message says why, and is drawn in its place."""


@dataclass(frozen=True)
class Style:
    width: float = 6.75
    """Inches."""
    models: tuple[str, ...] = ()
    """Every model that has a colour of its own, in a fixed order. The others are grey."""
    labels: Mapping[str, str] = field(default_factory=dict)
    font: str = FONT
    font_size: float = POINTS
    height: float = 9.0
    """The most that one page of a figure may take."""

    @property
    def scale(self) -> float:
        return self.font_size / POINTS

    @property
    def room(self) -> float:
        """The width, in inches at the default size of font."""
        return self.width / self.scale

    @property
    def wide(self) -> bool:
        """Whether this is a whole page's width, and not a column's."""
        return self.room >= _WIDE

    def label(self, model: str) -> str:
        return self.labels.get(model, model)

    def colour(self, model: str) -> str:
        return PALETTE[self.models.index(model) % len(PALETTE)] if model in self.models else GREY

    def marker(self, model: str) -> str:
        """Tells models apart in greyscale, and once the colours have run out."""
        return MARKERS[self.models.index(model) % len(MARKERS)] if model in self.models else "o"

    def figure(self, height: float) -> Figure:
        return Figure(figsize=(self.width, height * self.scale), layout="constrained")


def use_style(style: Style) -> None:
    """Call before drawing. Among other things, it keeps `$` in a label from being maths."""
    mpl.rc_file(RC_FILE)
    size = style.font_size
    mpl.rc("font", family=families(style.font), size=size)
    hold_in_memory(families(style.font))
    mpl.rc("axes", titlesize=size, labelsize=size)
    mpl.rc("figure", titlesize=size, labelsize=size)
    mpl.rc("xtick", labelsize=TICK_SIZE * size)
    mpl.rc("ytick", labelsize=TICK_SIZE * size)
    mpl.rc("legend", fontsize=TICK_SIZE * size)


def say_in_panel(axes: Axes, message: str, columns: int = 28) -> None:
    """Show why a panel has nothing to plot."""
    text = textwrap.fill(message, columns)
    axes.text(0.5, 0.5, text, transform=axes.transAxes, ha="center", va="center", color=GREY)
