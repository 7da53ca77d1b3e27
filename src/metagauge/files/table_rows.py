"""From the rows of a CSV file or a sheet to a table: finding the header, and what is not data."""

import csv
import itertools
import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from pathlib import Path

import pandas as pd

from metagauge.errors import UserError
from metagauge.files.table import UserTable, cell_text, listed, name_key, number_in

MOST_ROWS = 10_000_000
MOST_COLUMNS = 2_000
HEADER_WITHIN = 50
_CHUNK_ROWS = 50_000
_SEPARATORS = (",", ";", "\t", "|")
_SUMMARY = re.compile(r"(?:grand |sub)?totals?:?|sum:?|average:?|mean:?", re.IGNORECASE)
_RULE = re.compile(r"[-=:+ ]*")

NumberedRow = tuple[int, list[str]]


def check_shape(source: object, rows: int, columns: int = 0) -> None:
    for count, most, what in ((rows, MOST_ROWS, "rows"), (columns, MOST_COLUMNS, "columns")):
        if count > most:
            raise UserError(f"{source} has more than {most:,} {what}, which is the limit.")


def find_header(rows: list[NumberedRow], names: Collection[str]) -> tuple[tuple[int, int], int]:
    """(How good it is, its place) for the first row with the most known names; if none has any,
    for the first that is as wide as most rows are."""
    keys = set(map(name_key, names))
    known = [len(keys & {name_key(cell[:100]) for cell in cells}) for _, cells in rows]
    widths = [sum(bool(cell.strip()) for cell in cells) for _, cells in rows]
    if not any(widths):
        return (0, 0), 0
    usual = Counter(filter(None, widths)).most_common(1)[0][0]
    # A line such as "Model: x" above the table has a known name, but is narrower than the data.
    ranks = [(count, width >= usual) for count, width in zip(known, widths, strict=True)]
    place = ranks.index(max(ranks))
    return (known[place], widths[place] if known[place] else usual), place


def delimited_table(path: Path, text: str, names: Collection[str]) -> UserTable:
    check_shape(path, text.count("\n") - HEADER_WITHIN)
    csv.field_size_limit(max(csv.field_size_limit(), min(len(text), 2**31 - 1)))
    text = re.sub(r"\A\"?sep=.\"?\n", "\n", text)
    start = text[:1_000_000]

    def fit(separator: str) -> tuple[int, int]:
        rows = csv.reader(_lines(start), delimiter=separator, skipinitialspace=True)
        return find_header(list(enumerate(itertools.islice(rows, HEADER_WITHIN))), names)[0]

    separator = max(_SEPARATORS, key=fit)
    try:
        return table_of_rows(str(path), _csv_rows(path, text, separator), names)
    except _QuotingError:
        if separator == "\t":  # Most programs write tab-separated text without quoting.
            return table_of_rows(str(path), _csv_rows(path, text, "\t", quoted=False), names)
        trimmed = re.sub(rf'(?m)"[ \t\xa0]+(?={re.escape(separator)}|$)', '"', text)
        return table_of_rows(str(path), _csv_rows(path, trimmed, separator), names)


class _QuotingError(UserError):
    pass


def _lines(text: str) -> Iterator[str]:
    return (match[0] for match in re.finditer(r"[^\n]*\n|[^\n]+", text))


def _csv_rows(path: Path, text: str, separator: str, quoted: bool = True) -> Iterator[NumberedRow]:
    reader = csv.reader(
        _lines(text),
        delimiter=separator,
        skipinitialspace=True,
        strict=True,
        quoting=csv.QUOTE_MINIMAL if quoted else csv.QUOTE_NONE,
    )
    row = 1
    try:
        for cells in reader:
            yield row, cells
            row += 1
    except csv.Error:
        raise _QuotingError(
            f"{path}, row {row}: a quoted value does not end where its cell does. "
            'Close the quote, and write a quote inside it as "".'
        ) from None


def table_of_rows(source: str, rows: Iterable[NumberedRow], names: Collection[str]) -> UserTable:
    filled = (row for row in rows if "".join(row[1]).strip())
    first_rows = list(itertools.islice(filled, HEADER_WITHIN))
    if not first_rows:
        raise UserError(f"{source} is empty.")
    place = find_header(first_rows, names)[1]
    header = [" ".join(cell_text(cell).split()) for cell in first_rows[place][1]]
    check_shape(source, 0, len(header))
    skipped = [number for number, _ in first_rows[:place]]
    data = _data_rows(source, header, itertools.chain(first_rows[place + 1 :], filled), skipped)
    named = [position for position, name in enumerate(header) if name]
    chunks = []
    while chunk := list(itertools.islice(data, _CHUNK_ROWS)):
        numbers, cells = zip(*chunk, strict=True)
        columns = list(zip(*cells, strict=False))
        texts = {position: pd.array(columns[position], dtype="string") for position in named}
        chunks.append(pd.DataFrame(texts, index=pd.Index(numbers)))
        check_shape(source, numbers[-1] - HEADER_WITHIN)
    if not chunks:
        raise UserError(f"{source} has no rows below its header ({listed(header, 20)}).")
    table = UserTable(source, pd.concat(chunks).set_axis([header[p] for p in named], axis=1))
    if skipped:
        what = "as a title, comment, total or repeated header"
        table.notes.append(f"{source}: skipped row {listed(sorted(skipped))} {what}.")
    return table


def _data_rows(
    source: str, header: list[str], rows: Iterable[NumberedRow], skipped: list[int]
) -> Iterator[NumberedRow]:
    """The rows as wide as the header. The numbers of those that are not data go to `skipped`."""
    width = max((place + 1 for place, name in enumerate(header) if name), default=1)
    first = next((place for place, name in enumerate(header) if name), 0)
    lone: list[NumberedRow] = []
    for number, cells in rows:
        if len(cells) > width and "".join(cells[width:]).strip():
            if cells[0].startswith("#"):
                skipped.append(number)
                continue
            raise UserError(
                f"{source}, row {number}: {len(cells)} cells under a header of {width}. Name "
                "every column, and quote values that hold the separator, such as a decimal comma."
            )
        cells += [""] * (width - len(cells))
        lead = cells[first].strip()
        if is_non_data_row(lead, cells, header, first):
            skipped.append(number)
        elif width - first > 1 and not "".join(cells[first + 1 :]).strip() and _is_remark(lead):
            lone.append((number, cells))  # A footer, unless data follows.
        else:
            yield from lone
            lone.clear()
            yield number, cells
    skipped += [number for number, _ in lone]


def is_non_data_row(lead: str, cells: list[str], header: list[str], first: int) -> bool:
    if lead == header[first]:
        return all(cell.strip() == name for cell, name in zip(cells, header, strict=False))
    if lead.startswith(("# ", "//")):
        return sum(map(bool, cells)) < sum(map(bool, header))
    if lead.startswith(("--", "==", ":-")):
        return bool(_RULE.fullmatch("".join(cells)))
    if len(lead) <= 12 and _SUMMARY.fullmatch(lead):
        return all(
            not cell.strip() or number_in(cell.strip(), True) is not None
            for cell in cells[first + 1 :]
        )
    return False


def _is_remark(lead: str) -> bool:
    return " " in lead and not lead.endswith("?")
