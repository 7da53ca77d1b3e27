"""Opening a user's file: its size, its encoding and its JSON."""

import codecs
import json
import re
import zipfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from metagauge.errors import UserError

MOST_BYTES = 2 * 10**9
"""For a file, and for what a zipped one (xlsx, Inspect's eval) unpacks to."""

_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_BETWEEN_RECORDS = re.compile(r"(?:[\s,]|(?:#|//).*)*+")


def _as_windows_text(error: UnicodeError) -> tuple[str, int]:
    assert isinstance(error, UnicodeDecodeError)
    return error.object[error.start : error.end].decode("cp1252", "replace"), error.end


codecs.register_error("metagauge-windows", _as_windows_text)


def first_bytes(path: Path) -> bytes:
    """The start of a file, having checked that it can be read and is not too large."""
    if path.is_dir():
        raise UserError(f"{path} is a folder. Name the files in it.")
    try:
        if path.exists() and not path.is_file():
            raise UserError(f"{path} is not a regular file. Save the data to a file first.")
        _check_size(path, path.stat().st_size)
        with path.open("rb") as file:
            start = file.read(4096)
    except OSError as error:
        raise UserError(f"{path} cannot be read: {error.strerror}.") from None
    if not start:
        raise UserError(f"{path} is empty.")
    return start


def _check_size(path: Path, size: int) -> None:
    if size > MOST_BYTES:
        raise UserError(
            f"{path} holds {size / 1e9:.1f} GB, and the limit is {MOST_BYTES / 1e9:g} GB. "
            "Leave out the columns that are not needed, or split it."
        )


def open_zip(path: Path) -> zipfile.ZipFile:
    try:
        archive = zipfile.ZipFile(path)
    except zipfile.BadZipFile:
        raise UserError(f"{path} is damaged or cut short. Save it again.") from None
    try:
        _check_size(path, sum(member.file_size for member in archive.infolist()))
    except UserError:
        archive.close()
        raise
    return archive


def read_text(path: Path) -> str:
    """The text in UTF-8, UTF-16 or UTF-32. Bytes that are not UTF-8 are read as Windows-1252."""
    start = first_bytes(path)
    encoding = next((name for mark, name in _MARKS if start.startswith(mark)), None)
    even, odd = start[::2].count(0), start[1::2].count(0)
    if not encoding and max(even, odd) > len(start) / 4 > 4 * min(even, odd):
        encoding = "utf-16-le" if odd > even else "utf-16-be"
    try:
        text = path.read_bytes().decode(
            encoding or "utf-8", "strict" if encoding else "metagauge-windows"
        )
    except UnicodeDecodeError:
        raise UserError(f"{path} is damaged {encoding} text. Save it again as UTF-8.") from None
    text = text.replace("\ufeff", "").rstrip("\0\x1a")
    if re.search(r"[\x01-\x08\x0e-\x19]", text[:4096]) and "\0" in text[:4096]:
        raise UserError(
            f"{path} is not a text file. Unpack it, or save it as CSV, xlsx, JSON Lines or Parquet."
        )
    text = text.replace("\r\n", "\n").replace("\r", "\n").replace("\0", "")
    if text.startswith("```"):  # Pasted from a chat. The empty first line keeps the row numbers.
        return "\n" + text.partition("\n")[2].rstrip().removesuffix("```")
    return text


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
