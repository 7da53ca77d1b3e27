"""A table as booktabs floats. No other package is needed, so long tables are cut into parts."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import groupby, takewhile
from typing import NamedTuple

from metagauge.core.caveat import MARK, PREFIX, Caveat
from metagauge.core.estimate import NOT_MEASURED, Estimate
from metagauge.core.study_table import WithPValue
from metagauge.core.wording import bounds, figure, p_value
from metagauge.files.tex_text import tex
from metagauge.report.tables.table import Cell, Cells, Column, ResultTable, footnotes
from metagauge.report.tables.tex_widths import (
    GAP,
    LINE,
    NARROWEST,
    Place,
    blocks,
    ems,
    specification,
    wrapping,
)

PAGE_LINES = 46
_FLOATS_IN_A_ROW, _MOST_KEYS, _MARKS_IN_A_LINE = 8, 2, 3
_SCRIPT, _TINY = 0.94, 0.82
"""How wide the smaller sizes set, against the table's."""

_WARNED = "This number has a warning."
_NEEDS = "% Needs \\usepackage{booktabs}."
_WIDE = " In a paper of two columns, write table* for table."
# Without the `!`, a tall part waits for a page of floats, far from the part before it.
_FLOAT = r"""\begin{table}[!tp]
\centering
%(caption)s
\footnotesize
\setlength{\tabcolsep}{%(gap)gem}
%(blocks)s
%(notes)s\end{table}
"""
_BLOCK = r"""\begin{tabular*}{\linewidth}{@{\extracolsep{\fill}}%(alignment)s@{}}
\toprule
%(head)s \tabularnewline
%(body)s
\bottomrule
\end{tabular*}"""

Part = list[tuple[str, Cells]]
"""The rows of one float, each after the heading of its group."""
Layout = list[list[Place]]
SUBHEADING = "\n"
"""Between a group's heading and that of a row, whose numbers are now lines."""
_LISTED = (
    Column("measure", "Measure"),
    Column("value", "Value (n)", "general"),
    Column("interval", "95% interval", "general"),
    Column("p", "p", "general"),
)


@dataclass(frozen=True, kw_only=True)
class Value(Estimate):
    """Shown without its interval, in the unit of the column that it came from."""

    column: Column


class Line(NamedTuple):
    source: str
    width: float


def latex_text(table: ResultTable) -> str:
    rows = [(group, tuple(map(_in_brief, row))) for group, own in table.groups() for row in own]
    if table.narrow:
        rows = [each for row in rows for each in _listed(*row, table.shown_columns)]
        table = replace(table, columns=_LISTED, leading=0)
    layout = _layout(table.shown_columns, [row for _, row in rows])
    cut = _parts_of_whole_groups if table.narrow else _parts
    pages = [(part, layout) for part in cut(rows, layout, table.caption)]
    if len(pages) > 1 < len(layout):  # A page for each block of columns keeps the rows together.
        by_block = [
            (part, [block])
            for n, block in enumerate(layout)
            for part in _parts(rows, [block], "" if n else table.caption)
        ]
        pages = by_block if len(by_block) == len(layout) else pages
    floats = [_float(table, *page, first=n == 0) for n, page in enumerate(pages)]
    # LaTeX holds only so many floats that are waiting for a page.
    body = ("\\clearpage\n" if len(floats) > _FLOATS_IN_A_ROW else "").join(floats)
    return f"{_NEEDS}{'' if table.narrow else _WIDE}\n{body}"


def _listed(heading: str, row: Cells, columns: Sequence[Column]) -> Iterator[tuple[str, Cells]]:
    """A line for each number, so that a table of tests fits a column of a paper."""
    heading += SUBHEADING + ", ".join(cell for cell in row if isinstance(cell, str) and cell)
    for cell, column in zip(row, columns, strict=True):
        if isinstance(cell, Estimate):
            value = Value(cell.value, cell.ci_low, cell.ci_high, cell.n, cell.note, column=column)
            ends = bounds(cell, column.unit or "general")
            test = p_value(cell.p) if isinstance(cell, WithPValue) and cell.p >= 0 else ""
            doubt = f"[{', '.join(ends)}]" if ends and not cell.is_exact else ""
            yield heading, (column.title, value, doubt, test.lstrip("p ="))


def _in_brief(cell: Cell) -> Cell:
    """Warnings without their evidence, which differs from cell to cell and would fill the page."""
    if not isinstance(cell, Estimate) or PREFIX not in cell.note:
        return cell
    brief = (PREFIX + c.fault if (c := Caveat.parse(each)) else each for each in cell.remarks)
    return replace(cell, note="; ".join(dict.fromkeys(brief)))


def _layout(columns: Sequence[Column], rows: Sequence[Cells]) -> Layout:
    marks = footnotes(cell for row in rows for cell in row if isinstance(cell, Estimate))
    natural, least = [], []
    for place, column in enumerate(columns):
        texts = [ems(cell) for row in rows if isinstance(cell := row[place], str)]
        numbers = [
            line.width
            for row in rows
            if not isinstance(cell := row[place], str)
            for line in _number(cell, column, marks)
        ]
        firm = max([0, *map(ems, column.heading.split()), *numbers])
        natural.append(max([firm, *texts]))
        least.append(max(firm, min(natural[-1], NARROWEST)))
    keys = len(list(takewhile(lambda column: not column.unit, columns[:_MOST_KEYS])))
    return blocks(natural, least, keys)


def _parts(rows: Part, layout: Layout, caption: str) -> Iterator[Part]:
    part: Part = []
    noted: set[str] = set()
    heads = 4.0 * len(layout)
    used = heads + 1.6 * ems(caption) / LINE
    for heading, row in rows:
        height = sum(max(_height(row[p.column], p) for p in block) for block in layout)
        group, _, name = heading.partition(SUBHEADING)
        opening = (0.5 + math.ceil(ems(group) / LINE)) * len(layout)
        height += opening * (not part or group != part[-1][0].partition(SUBHEADING)[0])
        height += bool(name) and (not part or heading != part[-1][0])
        own = {remark for cell in _estimates(row, layout) for remark in cell.remarks}
        if part and used + height + sum(map(ems, noted | own)) / LINE > PAGE_LINES:
            yield part
            part, noted, used = [], set(), heads + opening
        part.append((heading, row))
        noted |= own
        used += height
    yield part


def _parts_of_whole_groups(rows: Part, layout: Layout, caption: str) -> Iterator[Part]:
    """A group is cut only if it overfills a page by itself."""
    part: Part = []
    for _, group in groupby(rows, lambda row: row[0].partition(SUBHEADING)[0]):
        own = list(group)
        if part and len(list(_parts(part + own, layout, caption))) > 1:
            yield part
            part = []
        *full, part = _parts(part + own, layout, "")
        yield from full
    yield part


def _estimates(row: Cells, layout: Layout) -> list[Estimate]:
    cells = (row[place.column] for block in layout for place in block)
    return [cell for cell in cells if isinstance(cell, Estimate)]


def _height(cell: Cell, place: Place) -> float:
    """In lines, at most."""
    if isinstance(cell, Estimate) and not isinstance(cell, Value):
        return 2.2 + isinstance(cell, WithPValue) + len(cell.remarks) // 2
    return math.ceil(1.25 * ems(cell) / place.width) if isinstance(cell, str) and place.wraps else 1


def _float(table: ResultTable, part: Part, layout: Layout, first: bool) -> str:
    label = f"tab:{table.name.replace('_', '-')}"
    estimates = [cell for _, row in part for cell in _estimates(row, layout)]
    marks = footnotes(estimates)
    notes = [rf"\textsuperscript{{{mark}}}{tex(note, True)}." for note, mark in marks.items()]
    if any(estimate.caveats for estimate in estimates):
        notes.insert(0, rf"\textsuperscript{{{tex(MARK)}}}{_WARNED}")
    return _FLOAT % {
        "caption": rf"\caption{{{tex(table.caption)}}}\label{{{label}}}\smallskip"
        if first
        else rf"\tablename~\ref{{{label}}}, continued\par\smallskip",
        "gap": GAP / 2,
        "blocks": "\\par\\medskip\n".join(_block(table, part, block, marks) for block in layout),
        "notes": f"\\par\\smallskip\\raggedright\\scriptsize {' '.join(notes)}\n" if notes else "",
    }


def _block(table: ResultTable, part: Part, block: list[Place], marks: Mapping[str, str]) -> str:
    columns = table.shown_columns

    def across(text: str, shape: str) -> str:
        source = rf"\parbox[t]{{\linewidth}}{{{shape}{wrapping(text, LINE)}\strut}}"
        return rf"\multicolumn{{{len(block)}}}{{@{{}}l@{{}}}}{{\rlap{{{source}}}}} \tabularnewline"

    def unasked(row: Cells) -> bool:
        numbers = [row[place.column] for place in block if columns[place.column].unit]
        return bool(numbers) and all(cell is NOT_MEASURED for cell in numbers)

    body = [] if part else [r"\midrule", across(table.if_empty, "")]
    previous: tuple[str | None, str] = (None, "")
    for heading, row in [each for each in part if not unasked(each[1])] or part:
        group, _, name = heading.partition(SUBHEADING)
        if group != previous[0]:
            body += [r"\midrule", across(group, r"\itshape")][: 1 + bool(group)]
        if name and (group, name) != previous:
            body.append(across(name, r"\bfseries"))
        previous = group, name
        cells = (_cell(row[p.column], columns[p.column], p, marks) for p in block)
        gap = "[2pt]" if not name and any(isinstance(cell, Estimate) for cell in row) else ""
        body.append(" & ".join(cells) + rf" \tabularnewline{gap}")
    return _BLOCK % {
        "alignment": specification(block, ["r" if column.unit else "l" for column in columns]),
        "head": " & ".join(_heading(columns[place.column], place.width) for place in block),
        "body": "\n".join(body),
    }


def _heading(column: Column, width: float) -> str:
    lines: list[str] = []
    for word in column.heading.split():
        if lines and ems(f"{lines[-1]} {word}") <= width:
            word = f"{lines.pop()} {word}"
        lines.append(word)
    return _stacked([tex(line) for line in lines], "b", "r" if column.unit else "l")


def _cell(cell: Cell, column: Column, place: Place, marks: Mapping[str, str]) -> str:
    if isinstance(cell, str):
        return wrapping(cell, place.width) if place.wraps else tex(cell)
    return _stacked([line.source for line in _number(cell, column, marks)], "t", "r")


def _number(cell: float | Estimate, column: Column, marks: Mapping[str, str]) -> list[Line]:
    """The value and its n, over its interval. More than one note takes a line of its own."""
    unit = (cell.column if isinstance(cell, Value) else column).unit or "general"
    if not isinstance(cell, Estimate):
        text = "n/a" if math.isnan(cell) else figure(cell, unit)
        return [Line(tex(text), ems(text))]
    noted = [MARK] * bool(cell.caveats) + [marks[remark] for remark in cell.remarks]
    beside = noted[: 1 if len(noted) == 1 or cell.caveats else 0]
    if isinstance(cell, Value) and noted:
        beside = noted = [",".join(noted)]
    text = figure(cell.value, unit) if cell.defined else "n/a"
    source = tex(text) + "".join(rf"\textsuperscript{{{tex(mark)}}}" for mark in beside)
    lines = [Line(source, ems(text) + sum(map(ems, beside)))]
    if cell.defined:
        ends, count = bounds(cell, unit), f" ({cell.n})"
        doubt = f"[{', '.join(ends)}]" if ends else "no interval"
        lines = [
            Line(rf"{source} {{\tiny{count.strip()}}}", lines[0].width + _TINY * ems(count)),
            Line(rf"\scriptsize {tex(doubt)}", _SCRIPT * ems(doubt)),
        ][: 1 if isinstance(cell, Value) or cell.is_exact else 2]
    if isinstance(cell, WithPValue) and not math.isnan(cell.p):
        test = p_value(cell.p)
        lines.append(Line(rf"\scriptsize {tex(test)}", _SCRIPT * ems(test)))
    for start in range(len(beside), len(noted), _MARKS_IN_A_LINE):
        listed = ",".join(noted[start : start + _MARKS_IN_A_LINE])
        lines.append(Line(rf"\textsuperscript{{{listed}}}", _SCRIPT * ems(listed)))
    return lines


def _stacked(lines: Sequence[str], anchor: str, side: str) -> str:
    if len(lines) <= 1:
        return "".join(lines)
    joined = r"\\".join(lines)
    return rf"\begin{{tabular}}[{anchor}]{{@{{}}{side}@{{}}}}{joined}\end{{tabular}}"
