"""The one reader of users' tables: CSV, TSV, xlsx, JSON Lines, JSON and Parquet."""

import datetime
import itertools
import re
import warnings
from collections.abc import Collection, Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

import pandas as pd

from metagauge.errors import UserError
from metagauge.files.table import UserTable, cell_text, listed
from metagauge.files.table_rows import (
    NumberedRow,
    check_shape,
    delimited_table,
    find_header,
    frame_of,
    table_of_rows,
)
from metagauge.files.text_file import first_bytes, json_values, open_zip, read_text

_JSON_START = re.compile(r"""(?:\s|(?:#|//|```).*)*+(?:\[\s*)?\{\s*["'}]""")
_PARQUET, ZIP, _OLD_EXCEL, _GZIP = b"PAR1", b"PK\x03\x04", b"\xd0\xcf\x11\xe0", b"\x1f\x8b"
BINARY = (_PARQUET, ZIP, _OLD_EXCEL, _GZIP)


def read_table(path: Path, names: Collection[str] = (), header: Sequence[str] = ()) -> UserTable:
    """Read a table, whatever its format, encoding and separator.

    `names` are the column names that the caller knows, which pick out the header below a title
    and the right sheet of a workbook. The content decides the format, not the extension.
    `header` stands in for the header of a text file or sheet that has none.
    """
    start = first_bytes(path)
    if start.startswith(_PARQUET):
        return _parquet_table(path)
    if start.startswith(ZIP):
        return _workbook_table(path, names, header)
    if start.startswith(BINARY):
        raise UserError(
            f"{path} is not a text file: it is packed, or an old or encrypted Excel file. "
            "Unpack it, or save it as xlsx or CSV."
        )
    text = read_text(path)
    if is_json(path, text):
        return records_table(path, json_values(path, text))
    return delimited_table(path, text, names, header)


def is_json(path: Path, text: str) -> bool:
    return path.suffix.lower() in (".json", ".jsonl", ".ndjson") or bool(_JSON_START.match(text))


def frame_table(frame: pd.DataFrame, source: str) -> UserTable:
    """A table from a DataFrame. Named index levels become columns; rows are counted from 0."""
    check_shape(source, *frame.shape)
    if frame.empty:
        raise UserError(f"{source} has no rows.")
    levels = [name for name in frame.index.names if name is not None and name not in frame.columns]
    frame = (frame.reset_index(levels) if levels else frame).reset_index(drop=True)
    return UserTable(source, frame.set_axis([str(name).strip() for name in frame.columns], axis=1))


def records_table(path: Path, values: Iterable[tuple[int, Any]]) -> UserTable:
    """A table from JSON values, which are objects, one a row, or a single list of them."""
    values = iter(values)
    head = list(itertools.islice(values, 2))
    unit = "line"
    if len(head) == 1 and isinstance(head[0][1], list):
        unit, head = "record", list(enumerate(head[0][1], start=1))

    def cells(number: int, record: Any) -> dict[str, Any]:
        if not isinstance(record, dict):
            raise UserError(f"{path}, {unit} {number}: expected a JSON object for each row.")
        return {
            name.strip(): cell if isinstance(cell, list | dict) else cell_text(cell)
            for name, cell in record.items()
        }

    frame = frame_of(path, ((n, cells(n, record)) for n, record in itertools.chain(head, values)))
    if frame.empty:
        raise UserError(f"{path} has no rows.")
    return UserTable(str(path), frame, unit=unit)


def _parquet_table(path: Path) -> UserTable:
    import pyarrow.parquet

    try:
        with pyarrow.parquet.ParquetFile(path) as file:
            check_shape(path, file.metadata.num_rows, file.metadata.num_columns)
            table = frame_table(file.read().to_pandas(), str(path))
    except (pyarrow.ArrowException, OSError) as error:
        raise UserError(f"{path} is not a readable Parquet file: {error}") from None
    table.frame.index += 1
    return table


def _workbook_table(path: Path, names: Collection[str], header: Sequence[str]) -> UserTable:
    import openpyxl

    with open_zip(path) as archive:
        if "xl/workbook.xml" not in archive.namelist():
            raise UserError(f"{path} is zipped, but no xlsx workbook. Save it as xlsx or CSV.")
    with path.open("rb") as file, warnings.catch_warnings(action="ignore"):
        try:
            workbook = openpyxl.load_workbook(file, read_only=True, data_only=True)
            sheet = _data_sheet(path, workbook.worksheets, names)
            source = f"{path}, sheet {sheet.title!r}" if workbook.worksheets[1:] else str(path)
            return table_of_rows(source, _sheet_rows(sheet), names, header)
        except UserError:
            raise
        except Exception as error:  # openpyxl has no error class of its own for a damaged file.
            raise UserError(f"{path} is not a readable xlsx workbook ({error}).") from None


def _data_sheet(path: Path, sheets: list[Any], names: Collection[str]) -> Any:
    sheets = [sheet for sheet in sheets if sheet.sheet_state == "visible"] or sheets
    fits = [find_header(_sheet_rows(sheet), names)[0] for sheet in sheets]
    known, width = max(fits)
    rivals = [s.title for s, fit in zip(sheets, fits, strict=True) if fit[0] == known > 0]
    if len(rivals) > 1:
        raise UserError(
            f"{path} has several sheets that look like the data ({listed(rivals)}). "
            "Put the rows on one sheet, or save each sheet as a file."
        )
    return sheets[fits.index((known, width))]


def _sheet_rows(sheet: Any) -> Iterator[NumberedRow]:
    sheet.reset_dimensions()  # Some programs declare too few rows, which would hide the rest.
    for number, row in enumerate(sheet.iter_rows(), start=1):
        yield number, [_shown(cell) for cell in row]


def _shown(cell: Any) -> str:
    """A cell's value, with the percent sign that the user sees on it."""
    value = cell.value
    if type(value) in (int, float) and "%" in re.sub(r'"[^"]*"|\\.', "", cell.number_format):
        return cell_text(value * 100.0) + "%"
    if isinstance(value, datetime.datetime) and value.time() == datetime.time():
        return value.date().isoformat()
    return cell_text(value)
