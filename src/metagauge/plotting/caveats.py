"""Put the warnings of the numbers that a figure shows on the figure, its caption and its data."""

import re
from collections.abc import Callable, Iterable
from dataclasses import replace

from matplotlib.figure import Figure
from matplotlib.text import Text
from matplotlib.ticker import FixedFormatter, Formatter, FuncFormatter

from metagauge.core.caveat import INHERITED, MARK, Caveat, Fault
from metagauge.core.metric_table import Row
from metagauge.core.wording import listed
from metagauge.plotting.fonts import SMALL, line_count, wrapped
from metagauge.plotting.style import FigureResult, Style

_MOST_LINES = 2


def with_caveats(drawn: FigureResult, rows: Iterable[Row], style: Style) -> FigureResult:
    """`rows` are those that were looked up to draw it."""
    data = drawn.data
    shown = set(data["model"]) if "model" in data else None
    by_row: dict[str, dict[Fault, Caveat]] = {}
    for row in rows:
        if shown is None or row.model in shown:
            for caveat in row.estimate.caveats:
                own = by_row.setdefault(row.model, {})
                if own.setdefault(caveat.fault, caveat).inherited and not caveat.inherited:
                    own[caveat.fault] = caveat
    if not by_row:
        return drawn
    found = _by_culprit(by_row)
    marked = _marker([style.label(model) for model in found])
    for page in drawn.pages:
        _mark_names(page, marked)
    sentences = [f"{style.label(model)} {listed(own.values())}." for model, own in found.items()]
    in_full = {model: listed(map(str, own.values())) for model, own in by_row.items()}
    warning = " ".join(sentences) if shown is None else data["model"].map(in_full).fillna("")
    brief = _in_brief(found, style)
    footnote = f"{MARK} {brief}"
    if line_count(wrapped(footnote, style.room - 0.1, SMALL)) > _MOST_LINES:
        footnote = f"{MARK} Has a warning, which the caption gives."
    return replace(
        drawn,
        data=data.assign(warning=warning),
        caption=f"{drawn.caption} {MARK} Warnings: {brief}",
        title=marked(drawn.title),
        key={marked(label): look for label, look in drawn.key.items()},
        footnote=f"{drawn.footnote} {footnote}".lstrip(),
    )


def _by_culprit(by_row: dict[str, dict[Fault, Caveat]]) -> dict[str, dict[Fault, str]]:
    """A number that spans models has their faults, and it is they who are named."""
    found: dict[str, dict[Fault, str]] = {}
    every = [(model, caveat) for model, own in by_row.items() for caveat in own.values()]
    for model, caveat in sorted(every, key=lambda pair: pair[1].inherited):
        if caveat.inherited:
            for culprit in re.split(", | and ", caveat.evidence.removeprefix(INHERITED)):
                found.setdefault(culprit, {}).setdefault(caveat.fault, caveat.fault)
        else:
            found.setdefault(model, {})[caveat.fault] = str(caveat)
    return found


def _in_brief(found: dict[str, dict[Fault, str]], style: Style) -> str:
    """Each model once, with its faults but not their evidence."""
    place = {model: number for number, model in enumerate(style.models)}
    alike: dict[str, list[str]] = {}
    for model in sorted(found, key=lambda model: place.get(model, len(place))):
        implied = Fault.SCALE_TOP if Fault.SCALE_END in found[model] else None
        faults = "; ".join(fault for fault in Fault if fault in found[model] and fault != implied)
        alike.setdefault(faults, []).append(style.label(model))
    return " ".join(f"{listed(names)}: {faults}." for faults, names in alike.items())


def _marker(names: list[str]) -> Callable[[str], str]:
    """Marks a text that starts with one of the names, wherever its lines are broken."""
    spelt = (
        r"\n?".join(r"\s" if letter == " " else re.escape(letter) for letter in name)
        for name in sorted(names, key=len, reverse=True)
    )
    pattern = re.compile(rf"^({'|'.join(spelt)})(?=$|[,:\n]| \()")
    return lambda text: pattern.sub(rf"\1{MARK}", text)


def _mark_names(figure: Figure, marked: Callable[[str], str]) -> None:
    def marking(formatter: Formatter) -> Callable[[float, int | None], str]:
        return lambda value, place: marked(formatter(value, place))

    for text in figure.findobj(Text):
        text.set_text(marked(text.get_text()))
    for axis in (each for axes in figure.axes for each in (axes.xaxis, axes.yaxis)):
        # Ticks are written anew at each drawing.
        if isinstance(formatter := axis.get_major_formatter(), FixedFormatter | FuncFormatter):
            axis.set_major_formatter(FuncFormatter(marking(formatter)))
