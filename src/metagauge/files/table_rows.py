"""From the rows of a CSV file or a sheet to a table: finding the header, and what is not data."""

import csv
import itertools
import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

import pandas as pd

from metagauge.errors import UserError
from metagauge.files.table import UserTable, cell_text, listed, name_key, number_in

MOST_ROWS = 10_000_000
MOST_COLUMNS = 2_000
HEADER_WITHIN = 50
_CHUNK_ROWS = 50_000
_SUMMARY = re.compile(r"(?:grand |sub)?totals?:?|sum:?|average:?|mean:?", re.IGNORECASE)
_RULE = re.compile(r"(?:--|==|:-)[-=:+ ]*")
_NO_ROW = re.compile(r"[\s\x1a]*|```\w*|\ufeff?sep=.?")

NumberedRow = tuple[int, list[str]]


def check_shape(source: object, rows: int, columns: int = 0) -> None:
    for count, most, what in ((rows, MOST_ROWS, "rows"), (columns, MOST_COLUMNS, "columns")):
        if count > most:
            raise UserError(f"{source} has more than {most:,} {what}, which is the limit.")


def frame_of(source: object, rows: Iterator[tuple[int, Any]]) -> pd.DataFrame:
    """A frame of numbered rows, built in chunks, since pandas holds text in less memory."""
    chunks: list[pd.DataFrame] = []
    while chunk := list(itertools.islice(rows, _CHUNK_ROWS)):
        numbers, cells = zip(*chunk, strict=True)
        columns = set().union(*cells) if isinstance(cells[0], dict) else cells[0]
        check_shape(source, len(chunks) * _CHUNK_ROWS, len(columns))
        chunks.append(pd.DataFrame(list(cells), index=list(numbers)))
    return pd.concat(chunks) if chunks else pd.DataFrame()


def find_header(rows: Iterable[NumberedRow], names: Collection[str]) -> tuple[tuple[int, int], int]:
    """(How good it is, its place) for the first row with the most known names; if none has any,
    for the first that is as wide as most rows are."""
    top = [cells for _, cells in itertools.islice(rows, HEADER_WITHIN)]
    keys = set(map(name_key, names))
    known = [len(keys & {name_key(cell[:100]) for cell in cells}) for cells in top]
    widths = [sum(bool(cell.strip()) for cell in cells) for cells in top]
    if not any(widths):
        return (0, 0), 0
    usual = Counter(filter(None, widths)).most_common(1)[0][0]
    # A line such as "Model: x" above the table has a known name, but is narrower than the data.
    ranks = [(count, width >= usual) for count, width in zip(known, widths, strict=True)]
    place = ranks.index(max(ranks))
    return (known[place], widths[place] if known[place] else usual), place


def delimited_table(
    path: Path, text: str, names: Collection[str], header: Sequence[str] = ()
) -> UserTable:
    check_shape(path, text.count("\n") - HEADER_WITHIN)
    csv.field_size_limit(2**31 - 1)

    def rows(text: str, separator: str, **dialect: Any) -> Iterator[NumberedRow]:
        lines = (line[0] for line in re.finditer(r".*\n|.+", text))
        reader = csv.reader(lines, delimiter=separator, skipinitialspace=True, **dialect)
        number = 0
        try:
            for number, cells in enumerate(reader, start=1):
                yield number, cells
        except csv.Error:
            raise _QuotingError(
                f"{path}, row {number + 1}: a quoted value does not end where its cell does. "
                'Close the quote, and write a quote inside it as "".'
            ) from None

    fits = {each: find_header(rows(text[: 10**6], each), names)[0] for each in ",;\t|"}
    separator = max(fits, key=fits.__getitem__)
    if header:
        separator = max("\t,;|", key=lambda each: fits[each][1] == len(header))
    try:
        return table_of_rows(str(path), rows(text, separator, strict=True), names, header)
    except _QuotingError:
        if separator == "\t":  # Most programs write tab-separated text without quoting.
            return table_of_rows(str(path), rows(text, "\t", quoting=csv.QUOTE_NONE), names, header)
        trimmed = re.sub(rf'(?m)"[ \t\xa0]+(?={re.escape(separator)}|$)', '"', text)
        return table_of_rows(str(path), rows(trimmed, separator, strict=True), names, header)


class _QuotingError(UserError):
    pass


def table_of_rows(
    source: str, rows: Iterable[NumberedRow], names: Collection[str], header: Sequence[str] = ()
) -> UserTable:
    if header:
        rows, names = itertools.chain([(0, list(header))], rows), header
    filled = (row for row in rows if not _NO_ROW.fullmatch("".join(row[1])))
    top = list(itertools.islice(filled, HEADER_WITHIN))
    if not top:
        raise UserError(f"{source} is empty.")
    place = find_header(top, names)[1]
    header = [" ".join(cell_text(cell).split()) for cell in top[place][1]]
    skipped = [number for number, _ in top[:place]]
    data = _data_rows(source, header, itertools.chain(top[place + 1 :], filled), skipped)
    frame = frame_of(source, data)
    if frame.empty:
        raise UserError(f"{source} has no rows below its header ({listed(header, 20)}).")
    named = {position: name for position, name in enumerate(header) if name}
    table = UserTable(source, frame[list(named)].rename(columns=named))
    if skipped:
        what = "as a title, comment, total or repeated header"
        table.notes.append(f"{source}: skipped row {listed(sorted(skipped))} {what}.")
    return table


def _data_rows(
    source: str, header: list[str], rows: Iterable[NumberedRow], skipped: list[int]
) -> Iterator[NumberedRow]:
    """The rows as wide as the header. The numbers of those that are not data go to `skipped`."""
    named = [place for place, name in enumerate(header) if name] or [0]
    first, width = named[0], named[-1] + 1
    lone: list[NumberedRow] = []
    for number, cells in rows:
        beyond = "".join(cells[width:]).strip()
        if beyond and not cells[0].startswith("#"):
            raise UserError(
                f"{source}, row {number}: {len(cells)} cells under a header of {width}. Name "
                "every column, and quote values that hold the separator, such as a decimal comma."
                " R's write.table leaves its row names without a header: use row.names = FALSE."
            )
        cells = cells[:width] + [""] * (width - len(cells))
        lead, rest = cells[first].strip(), cells[first + 1 :]
        if beyond or is_non_data_row(lead, rest, header[first:]):
            skipped.append(number)
        elif rest and " " in lead and not lead.endswith("?") and not "".join(rest).strip():
            lone.append((number, cells))  # A footer, unless data follows.
        else:
            yield from lone
            lone.clear()
            yield number, cells
    skipped += [number for number, _ in lone]


def is_non_data_row(lead: str, rest: list[str], header: list[str]) -> bool:
    if lead.lstrip("\ufeff") == header[0]:
        return all(cell.strip() == name for cell, name in zip(rest, header[1:], strict=False))
    if lead.startswith(("# ", "//")):
        return 1 + sum(map(bool, rest)) < sum(map(bool, header))
    if _SUMMARY.fullmatch(lead):
        return all(not cell.strip() or number_in(cell.strip(), True) is not None for cell in rest)
    return bool(_RULE.match(lead) and _RULE.fullmatch(lead + "".join(rest)))
