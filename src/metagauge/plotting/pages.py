"""Panels and lists of any length, on as many pages as they need."""

import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import NamedTuple, TypeVar

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from metagauge.plotting.fonts import LINE, line_count, text_inches, wrapped
from metagauge.plotting.marks import name_lines
from metagauge.plotting.style import FigureResult, Look, Style

T = TypeVar("T")
HEADING = ""
"""Among the keys of lines, stands for a group's heading."""
_AROUND = 1.0
"""Inches of a page that are kept for the title, the legend and a footnote."""
_AXIS = 0.4
"""What the ticks and the label of an axis take."""


def paged(
    panels: Iterable[Axes],
    title: str,
    data: pd.DataFrame,
    caption: str,
    key: Mapping[str, Look] | None = None,
) -> FigureResult:
    """The figure whose pages hold these panels."""
    pages = dict.fromkeys(axes.figure for axes in panels)
    first, *rest = (page for page in pages if isinstance(page, Figure))
    return FigureResult(first, data, caption, title, key or {}, tuple(rest))


def usable_height(style: Style) -> float:
    return style.height / style.scale - _AROUND


def in_parts(things: Sequence[T], most: float) -> list[list[T]]:
    """As few parts as there can be with at most that many in each, and of like size."""
    size = math.ceil(len(things) / math.ceil(len(things) / max(1, int(most))))
    return [list(things[start : start + size]) for start in range(0, len(things), size)]


def panel_pages(
    style: Style,
    titles: Sequence[str],
    height: float,
    *,
    least: float = 1.4,
    lines: Sequence[str] = (),
    labels: tuple[str, str] = ("", ""),
    alike: tuple[bool, bool] = (True, True),
) -> list[Axes]:
    """A panel for each title, `height` tall and at `least` so wide, in up to four columns.

    `labels` and `alike` are for x and y. An axis that is alike in all panels is numbered only at
    the edge. With `lines`, every panel has these lines, from the top down.
    """
    lines = [wrapped(line, 0.45 * style.room) for line in lines]
    beside = max(map(text_inches, lines), default=0.15 if labels[1] else 0) + 0.15
    fitting = max(1, min(4, int((style.room - beside) / least)))
    columns = math.ceil(len(titles) / math.ceil(len(titles) / fitting))
    width = (style.room - beside) / columns - (0.12 if alike[1] else 0.35)
    titles = [wrapped(title, width) for title in titles]
    if lines:
        height = max(height, len(lines) * (line_count(*lines) * LINE + 0.01))
    height += line_count(*titles) * LINE + (0.12 if alike[0] else 0.25)
    across = wrapped(labels[0], style.room - 0.1 - beside * (len(titles) == 1))
    foot = 0.2 + line_count(across) * LINE
    rows = [titles[start : start + columns] for start in range(0, len(titles), columns)]
    panels = []
    for part in in_parts(rows, (usable_height(style) - foot) / height):
        page, own = style.figure(len(part) * height + foot), [t for row in part for t in row]
        grid = page.add_gridspec(len(part), columns)
        for place, title in enumerate(own):
            panels.append(axes := page.add_subplot(grid[place], title=title))
            if lines:
                name_lines([axes], lines, named=place % columns == 0)
            axes.tick_params(
                labelbottom=not alike[0] or place + columns >= len(own),
                labelleft=not alike[1] or place % columns == 0,
            )
        upright, alone = wrapped(labels[1], len(part) * height + foot - 0.1), len(titles) == 1
        if across:
            (axes.set_xlabel if alone else page.supxlabel)(across)
        if upright:
            (axes.set_ylabel if alone else page.supylabel)(upright)
    return panels


class Lines(NamedTuple):
    """One page of a list: panels side by side, which share a line for each key."""

    panels: list[Axes]
    keys: list[str]


def line_pages(
    style: Style,
    groups: Mapping[str, Sequence[str]],
    titles: Sequence[str],
    line: float = 0.125,
    label: Callable[[str], str] | None = None,
) -> list[Lines]:
    """A line for each key, under its group's heading if that is not empty. Keys are models,
    unless `label` gives other words for them. There is a panel for each title."""
    listed = [(heading, key) for heading, keys in groups.items() for key in keys]
    most = min(2.0, 0.4 * style.room)
    names = {key: wrapped((label or style.label)(key), most) for _, key in listed}
    line = max(line, line_count(*names.values()) * LINE)
    width = (style.room - max(map(text_inches, names.values())) - 0.1) / len(titles) - 0.1
    titles = [wrapped(title, width) for title in titles]
    around = _AXIS + line_count(*titles) * LINE
    fitting = (usable_height(style) - around) / line
    headed = sum(map(bool, groups))
    pages = []
    for part in in_parts(listed, max(fitting / 2, fitting - headed)):
        keys: list[str] = []
        headings: dict[str, int] = {}
        for heading, key in part:
            if heading and heading not in headings:
                headings[heading] = len(keys)
                keys.append(HEADING)
            keys.append(key)
        page = style.figure(max(0.45, line * len(keys)) + around)
        panels = list(page.subplots(1, len(titles), squeeze=False)[0])
        name_lines(panels, [names.get(key, "") for key in keys])
        for axes, title in zip(panels, titles, strict=True):
            axes.set_title(title)
        for heading, place in headings.items():
            head_lines(panels, heading, place)
        pages.append(Lines(panels, keys))
    return pages


def head_lines(panels: Sequence[Axes], heading: str, place: int) -> None:
    """A band across panels side by side, which heads the lines under it."""
    for axes in panels:
        axes.axhspan(place - 0.42, place + 0.42, color="0.93", linewidth=0, zorder=2.5)
    along = panels[0].get_yaxis_transform()
    # In the last panel, which is drawn last, so that it may run over all of them.
    text = panels[-1].text(0.01, place, heading, transform=along, va="center", in_layout=False)
    text.set_bbox({"facecolor": "0.93", "linewidth": 0, "pad": 0})


def stacked_pages(style: Style, heights: Sequence[float]) -> list[Axes]:
    """Panels of these heights, one under another."""
    parts: list[list[float]] = [[]]
    for height in heights:
        if parts[-1] and sum(parts[-1]) + height > usable_height(style):
            parts.append([])
        parts[-1].append(height)
    grids = (
        style.figure(sum(part)).subplots(len(part), squeeze=False, height_ratios=part)
        for part in parts
    )
    return [axes for grid in grids for axes in grid[:, 0]]
