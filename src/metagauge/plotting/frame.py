"""Lay a figure out, and put its title, legend and footnote around each page."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.text import Text
from matplotlib.transforms import Affine2D, Bbox

from metagauge.plotting.fonts import LINE, SMALL, line_count, text_inches, wrapped
from metagauge.plotting.marks import CUT, NO_INTERVAL, UNDEFINED, dot
from metagauge.plotting.style import TICK_SIZE, FigureResult, Look, Style

_TITLE_SIZE = 1.15
_MARGIN, _HANDLE_INCHES, _KEY_LINE = 0.05, 0.35, 0.135
_ORIGINS = {"published": "published data", "imported": "imported data"}
_EXPLAINED = {
    UNDEFINED: f"{UNDEFINED} marks an undefined value.",
    CUT: "An arrowhead marks an interval that runs past the axis.",
    NO_INTERVAL: "A pale point has no interval, and may be far from exact.",
}


def framed(drawn: FigureResult, style: Style) -> FigureResult:
    """The finished figure, whose caption opens with its title and explains its marks."""
    title = _with_origin(drawn)
    used = {a.get_gid() for page in drawn.pages for axes in page.axes for a in axes.get_children()}
    pale = {f"pale: {NO_INTERVAL}": dot("o", "0.8")} if NO_INTERVAL in used else {}
    for number, page in enumerate(drawn.pages):
        heading = f"{title} (continued)".strip() if number else title
        _frame(page, heading, {**drawn.key, **pale}, drawn.footnote, style)
    opening = title if title.endswith("?") or not title else f"{title}."
    closing = (sentence for mark, sentence in _EXPLAINED.items() if mark in used)
    return replace(drawn, caption=" ".join(filter(None, (opening, drawn.caption, *closing))))


def _with_origin(drawn: FigureResult) -> str:
    """Where origins are mixed, the names carry them. Real replies need no mark."""
    origins = set(drawn.data.get("origin", ()))
    if not drawn.title or len(origins) != 1 or origins == {"queried"}:
        return drawn.title
    (origin,) = origins
    return f"{drawn.title} ({_ORIGINS.get(origin, origin)})"


def _frame(page: Figure, title: str, key: Mapping[str, Look], note: str, style: Style) -> None:
    room = style.room - 2 * _MARGIN
    title, note = wrapped(title, room, _TITLE_SIZE), wrapped(note, room, SMALL)
    labels = [wrapped(label, room - _HANDLE_INCHES, TICK_SIZE) for label in key]
    columns, key_lines = _key_shape(labels, room)
    for_title, for_key, for_note = (
        style.scale * (lines * line + _MARGIN) if lines else 0
        for lines, line in (
            (line_count(title), LINE * _TITLE_SIZE),
            (key_lines, _KEY_LINE),
            (line_count(note), LINE * SMALL),
        )
    )
    around = for_title + for_key + for_note
    body = min(page.get_figheight(), max(1.0, style.height - around))
    page.set_figheight(body)
    _lay_out(page)
    total = body + around
    _move(page, total, Affine2D().scale(1, body / total).translate(0, for_note / total))
    left, edge = _MARGIN / style.room, _MARGIN * style.scale / total
    if title:
        size = _TITLE_SIZE * style.font_size
        page.suptitle(title, x=left, y=1 - edge, ha="left", va="top", size=size)
    if key:
        page.legend(
            [Line2D([], [], **look) for look in key.values()],
            labels,
            loc="upper left",
            bbox_to_anchor=(left, 1 - edge - for_title / total),
            ncols=columns,
            borderpad=0,
            borderaxespad=0,
            columnspacing=1.2,
            handletextpad=0.5,
            labelspacing=0.35,
        )
    if note:
        page.text(left, edge / 2, note, size="small", va="bottom")


def _key_shape(labels: list[str], room: float) -> tuple[int, int]:
    """The most columns that fit, and the lines in the tallest."""
    widths = np.array([text_inches(label, TICK_SIZE) + _HANDLE_INCHES for label in labels])
    lines = np.array([line_count(label) for label in labels])
    for columns in range(len(labels), 0, -1):
        if columns == 1 or sum(part.max() for part in np.array_split(widths, columns)) <= room:
            return columns, max(part.sum() for part in np.array_split(lines, columns))
    return 1, 0


def _lay_out(page: Figure) -> None:
    """Once. A figure that keeps its layout engine is drawn twice for each format."""
    for axes in page.axes:
        for axis in (axes.xaxis, axes.yaxis):
            if not axis.get_label_text():  # else its place is found from every tick, each time
                axis.set_label_coords(0.5, 0.5)
        for spine in axes.spines.values():
            spine.set_in_layout(False)
    if engine := page.get_layout_engine():
        engine.execute(page)
    page.set_layout_engine(None)
    for axes in page.axes:
        _thin_out([text for text in axes.texts if text.get_gid() == UNDEFINED])


def _thin_out(marks: list[Text]) -> None:
    """Where undefined values crowd together, one mark stands for them."""
    taken: list[Bbox] = []
    for mark in marks:
        if (box := mark.get_window_extent().padded(-1)).count_overlaps(taken):
            mark.remove()
        else:
            taken.append(box)


def _move(page: Figure, height: float, shift: Affine2D) -> None:
    """Make the page taller, with all that is on it keeping its size."""
    for axes in page.axes:
        axes.set_position(axes.get_position(original=True).transformed(shift))
    for text in page.texts:
        text.set_y(shift.transform(text.get_position())[1])
    for legend in page.legends:
        anchor = legend.get_bbox_to_anchor().transformed(page.transFigure.inverted() + shift)
        legend.set_bbox_to_anchor(anchor.frozen())
    page.set_figheight(height)
