"""Opening a user's file: its size, its text and its JSON."""

import json
import re
import zipfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from charset_normalizer import from_path

from metagauge.errors import UserError

MOST_BYTES = 2 * 10**9
"""For a file, and for what a zipped one (xlsx, Inspect's eval) unpacks to."""

_ENCODINGS = {"utf_8": 0, "cp1252": 1, "utf_16": 2, "utf_16_le": 2, "utf_16_be": 2, "utf_32": 2}
"""With their rank where several fit. By its own scores, the library takes `√2 ≤ π` for cp1252."""
_BETWEEN_RECORDS = re.compile(r"(?:[\s,\ufeff\x1a]|(?:#|//|```).*)*+")


def first_bytes(path: Path) -> bytes:
    """The start of a file, having checked that it can be read and is not too large."""
    if path.exists() and not path.is_file():
        raise UserError(f"{path} is a folder or a stream. Name a regular file.")
    try:
        _check_size(path, path.stat().st_size)
        with path.open("rb") as file:
            return file.read(8)
    except OSError as error:
        raise UserError(f"{path} cannot be read: {error.strerror}.") from None


def _check_size(path: Path, size: int) -> None:
    if not size:
        raise UserError(f"{path} is empty.")
    if size > MOST_BYTES:
        raise UserError(
            f"{path} holds {size / 1e9:.1f} GB, and the limit is {MOST_BYTES / 1e9:g} GB. "
            "Leave out the columns that are not needed, or split it."
        )


def open_zip(path: Path) -> zipfile.ZipFile:
    try:
        with zipfile.ZipFile(path) as archive:
            _check_size(path, sum(member.file_size for member in archive.infolist()))
    except zipfile.BadZipFile:
        raise UserError(f"{path} is damaged or cut short. Save it again.") from None
    return zipfile.ZipFile(path)


def read_text(path: Path) -> str:
    readings = from_path(path, threshold=2.5, cp_isolation=list(_ENCODINGS))
    if not readings:
        raise UserError(f"{path} is not a text file in UTF-8, UTF-16, UTF-32 or Windows-1252.")
    text = str(min(readings, key=lambda reading: _ENCODINGS[reading.encoding]))
    return text.replace("\r\n", "\n").replace("\r", "\n")


def json_values(path: Path, text: str) -> Iterator[tuple[int, Any]]:
    """Each top-level JSON value with its line, whether it takes one line or several."""
    decoder = json.JSONDecoder(strict=False)
    line, counted, position = 1, 0, 0
    while (gap := _BETWEEN_RECORDS.match(text, position)) and gap.end() < len(text):
        line += text.count("\n", counted, gap.end())
        counted = gap.end()
        try:
            value, position = decoder.raw_decode(text, counted)
        except json.JSONDecodeError as error:
            place = f"line {error.lineno}, column {error.colno}"
            raise UserError(f"{path}, {place}: not valid JSON ({error.msg}).") from None
        except (RecursionError, ValueError):
            raise UserError(f"{path}, line {line}: the JSON is too deep or too long.") from None
        yield line, value
