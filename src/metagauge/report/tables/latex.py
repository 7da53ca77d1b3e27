"""A table as booktabs floats. No other package is needed, so long tables are cut into parts."""

import math
import textwrap
from collections.abc import Iterator, Mapping, Sequence

from metagauge.core.estimate import Estimate
from metagauge.core.wording import bounds, figure
from metagauge.files.tex_text import set_length, tex
from metagauge.report.tables.table import Cell, Cells, Column, ResultTable, footnotes

LINE_CHARACTERS = 105
"""About what a page 6.5 inches wide holds, in the size that the tables are set in."""
PAGE_LINES = 40
_NUMBER_CHARACTERS = 11
_NARROWEST = 20
_EM_PER_CHARACTER = 0.52
_FLOATS_IN_A_ROW = 8

_PREFACE = "% Needs \\usepackage{booktabs}. With graphicx too, a wide table shrinks to the line.\n"
_FLOAT = r"""\begin{table}[tp]
\centering
%(caption)s
\footnotesize
\setlength{\tabcolsep}{4pt}
\sbox0{\begin{tabular}{@{}%(alignment)s@{}}
\toprule
%(head)s \\
%(body)s
\bottomrule
\end{tabular}}
\ifdefined\resizebox\ifdim\wd0>\linewidth\sbox0{\resizebox{\linewidth}{!}{\usebox0}}\fi\fi
\usebox0
%(notes)s\end{table}
"""

Part = list[tuple[str, Cells]]
"""The rows of one float, each after the heading of its group."""


def latex_text(table: ResultTable) -> str:
    rows = [(heading, row) for heading, own in table.groups() for row in own]
    widths = _widths(table.shown_columns, [row for _, row in rows])
    parts = list(_parts(rows, widths))
    floats = [_float(table, part, widths, first=n == 0) for n, part in enumerate(parts)]
    # LaTeX holds only so many floats that are waiting for a page.
    return _PREFACE + ("\\clearpage\n" if len(floats) > _FLOATS_IN_A_ROW else "").join(floats)


def _widths(columns: Sequence[Column], rows: Sequence[Cells]) -> list[int | None]:
    """In characters, for the columns of text that have to wrap. Short ones are served first."""
    longest = {
        place: max((set_length(str(row[place])) for row in rows), default=0)
        for place, column in enumerate(columns)
        if not column.unit
    }
    room = LINE_CHARACTERS - _NUMBER_CHARACTERS * (len(columns) - len(longest))
    widths: list[int | None] = [None] * len(columns)
    for served, place in enumerate(sorted(longest, key=longest.__getitem__)):
        share = max(_NARROWEST, room // (len(longest) - served))
        widths[place] = share if longest[place] > share else None
        room -= min(share, longest[place]) + 2
    return widths


def _parts(rows: Part, widths: Sequence[int | None]) -> Iterator[Part]:
    part: Part = []
    noted: set[str] = set()
    used = 0.0
    for heading, row in rows:
        estimates = [cell for cell in row if isinstance(cell, Estimate)]
        wrapped = [
            math.ceil(1.1 * set_length(str(cell)) / width)
            for cell, width in zip(row, widths, strict=True)
            if width
        ]
        height = max([2.2 if estimates else 1, *wrapped])
        height += 1.5 * (not part or heading != part[-1][0])
        own = {remark for estimate in estimates for remark in estimate.remarks}
        if part and used + height + sum(map(len, noted | own)) / LINE_CHARACTERS > PAGE_LINES:
            yield part
            part, noted, used = [], set(), 1.5
        part.append((heading, row))
        noted |= own
        used += height
    yield part


def _float(table: ResultTable, part: Part, widths: Sequence[int | None], first: bool) -> str:
    columns, label = table.shown_columns, f"tab:{table.name.replace('_', '-')}"
    marks = footnotes(cell for _, row in part for cell in row if isinstance(cell, Estimate))
    across = rf"\multicolumn{{{len(columns)}}}{{@{{}}l}}"
    body = [] if part else [r"\midrule", rf"{across}{{{tex(table.if_empty)}}} \\"]
    previous = None
    for heading, row in part:
        if heading != previous:
            body += [r"\midrule", rf"{across}{{\emph{{{tex(heading)}}}}} \\"][: 1 + bool(heading)]
        previous = heading
        cells = (_cell(*each, marks) for each in zip(row, columns, widths, strict=True))
        gap = "[2pt]" if any(isinstance(cell, Estimate) for cell in row) else ""
        body.append(" & ".join(cells) + rf" \\{gap}")
    notes = " ".join(rf"\textsuperscript{{{mark}}}{tex(note)}." for note, mark in marks.items())
    return _FLOAT % {
        "caption": rf"\caption{{{tex(table.caption)}}}\label{{{label}}}\smallskip"
        if first
        else rf"\tablename~\ref{{{label}}}, continued\par\smallskip",
        "alignment": "".join("r" if column.unit else "l" for column in columns),
        "head": " & ".join(map(_heading, columns)),
        "body": "\n".join(body),
        "notes": f"\\par\\smallskip\\raggedright\\scriptsize {notes}\n" if notes else "",
    }


def _heading(column: Column) -> str:
    lines = textwrap.wrap(column.heading, _NUMBER_CHARACTERS + 1, break_long_words=False)
    return _stacked([tex(line) for line in lines], "b", "r" if column.unit else "l")


def _cell(cell: Cell, column: Column, width: int | None, marks: Mapping[str, str]) -> str:
    if isinstance(cell, str):
        if width is None or set_length(cell) < width / 2:
            return tex(cell)
        size = f"{width * _EM_PER_CHARACTER:.1f}em"
        return rf"\parbox[t]{{{size}}}{{\raggedright {tex(cell, breakable=True)}\strut}}"
    unit = column.unit or "general"
    if not isinstance(cell, Estimate):
        return "n/a" if math.isnan(cell) else tex(figure(cell, unit))
    noted = ",".join(marks[remark] for remark in cell.remarks)
    noted = rf"\textsuperscript{{{noted}}}" if noted else ""
    if not cell.defined:
        return f"n/a{noted}"
    ends = bounds(cell, unit)
    doubt = f"[{', '.join(ends)}]" if ends else "no interval"
    value = rf"{tex(figure(cell.value, unit))}{noted} {{\tiny({cell.n})}}"
    return _stacked([value, rf"\scriptsize {tex(doubt)}"], "t", "r")


def _stacked(lines: Sequence[str], anchor: str, side: str) -> str:
    if len(lines) == 1:
        return lines[0]
    joined = r"\\".join(lines)
    return rf"\begin{{tabular}}[{anchor}]{{@{{}}{side}@{{}}}}{joined}\end{{tabular}}"
