"""Put the warnings of the numbers that a figure shows on the figure, its caption and its data."""

import re
import textwrap
from collections.abc import Callable, Iterable
from dataclasses import replace

from matplotlib.figure import Figure
from matplotlib.layout_engine import ConstrainedLayoutEngine
from matplotlib.text import Text
from matplotlib.ticker import FixedFormatter, Formatter, FuncFormatter

from metagauge.core.caveat import MARK, Caveat, Fault
from metagauge.core.metric_table import Row
from metagauge.core.wording import listed
from metagauge.plotting.style import FigureResult, Style

_POINTS = 7
_LINE_INCHES = 0.125
_LETTERS_PER_INCH = 17


def with_caveats(drawn: FigureResult, rows: Iterable[Row], style: Style) -> FigureResult:
    """`rows` are those that were looked up to draw it."""
    data = drawn.data
    shown = set(data["model"]) if "model" in data else None
    found: dict[str, dict[Fault, Caveat]] = {}
    for row in rows:
        if shown is None or row.model in shown:
            for caveat in row.estimate.caveats:
                found.setdefault(row.model, {}).setdefault(caveat.fault, caveat)
    if not found:
        return drawn
    in_full = {model: listed([str(c) for c in own.values()]) for model, own in found.items()}
    _mark_names(drawn.figure, [style.label(model) for model in found])
    _add_footer(drawn.figure, _by_fault(found, style))
    sentences = [f"{style.label(model)} {text}." for model, text in in_full.items()]
    warning = " ".join(sentences) if shown is None else data["model"].map(in_full).fillna("")
    caption = " ".join([drawn.caption, f"{MARK} Warning:", *sentences])
    return replace(drawn, data=data.assign(warning=warning), caption=caption)


def _by_fault(found: dict[str, dict[Fault, Caveat]], style: Style) -> str:
    named = {f: [style.label(model) for model, own in found.items() if f in own] for f in Fault}
    parts = [f"{', '.join(names)}: {fault}." for fault, names in named.items() if names]
    return " ".join([MARK, *parts])


def _mark_names(figure: Figure, names: list[str]) -> None:
    """Wherever a title, a legend or a tick starts with one of the names."""
    spelt = (re.escape(name).replace(r"\ ", r"\s") for name in sorted(names, key=len)[::-1])
    pattern = re.compile(rf"^({'|'.join(spelt)})(?=$|[,:\n]| \()")

    def marked(text: str) -> str:
        return pattern.sub(rf"\1{MARK}", text)

    def marking(formatter: Formatter) -> Callable[[float, int | None], str]:
        return lambda value, place: marked(formatter(value, place))

    for text in figure.findobj(Text):
        text.set_text(marked(text.get_text()))
    for axis in (each for axes in figure.axes for each in (axes.xaxis, axes.yaxis)):
        # Ticks are written anew at each drawing.
        if isinstance(formatter := axis.get_major_formatter(), FixedFormatter | FuncFormatter):
            axis.set_major_formatter(FuncFormatter(marking(formatter)))


def _add_footer(figure: Figure, text: str) -> None:
    """In a strip of its own, so that the panels keep their size."""
    width, height = figure.get_size_inches()
    lines = textwrap.wrap(text, int(width * _LETTERS_PER_INCH))
    strip = _LINE_INCHES * (len(lines) + 0.5)
    figure.set_size_inches(width, height + strip)
    share = strip / (height + strip)
    if isinstance(engine := figure.get_layout_engine(), ConstrainedLayoutEngine):
        engine.set(rect=(0, share, 1, 1 - share))
    for legend in figure.legends:
        legend.set_bbox_to_anchor((0, share, 1, 1 - share))
    for label in figure.texts:
        if label.get_position()[1] < share:
            figure.supxlabel(label.get_text(), y=share, size=label.get_fontsize())
    figure.text(0.01, 0.02 / (height + strip), "\n".join(lines), size=_POINTS, va="bottom")
