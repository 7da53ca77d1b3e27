"""A user's table, with its cells read as text, numbers or truth values."""

import difflib
import json
import math
import re
from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd

from metagauge.errors import UserError

_MISSING = {"", "na", "n/a", "n.a.", "#n/a", "nan", "null", "none", "<na>", "\\n", "?", "."}
_MISSING |= {"-", "--", "\u2013", "\u2014"}
_TRUTHS = {
    **dict.fromkeys(("true", "t", "yes", "y", "correct", "right", "pass", "✓", "✔"), 1.0),
    **dict.fromkeys(("false", "f", "no", "n", "incorrect", "wrong", "fail", "✗", "✘"), 0.0),
    # Spreadsheets save TRUE and FALSE in the user's language.
    **dict.fromkeys(("wahr", "vrai", "verdadero", "verdadeiro", "vero", "waar"), 1.0),
    **dict.fromkeys(("falsch", "faux", "falso", "onwaar"), 0.0),
}
_NUMBER = re.compile(r"[-+]?(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d{1,3})?")
_MAY_BE_THOUSANDS = re.compile(r"[-+]?[1-9]\d{0,2},\d{3}")
_FULL_WIDTH = {code + 0xFEE0: code for code in range(0x21, 0x7F)}
_INVISIBLE = re.compile("[\0\x1a\u200b\u200e\u200f\u2060\ufeff]|\x1b\\[[0-9;]*m")


def name_key(name: object) -> str:
    """What two spellings of a column's name share: `Is Correct?`, `is_correct`, `isCorrect`."""
    return re.sub(r"[\W_]+", "", re.sub(r"(?<=.)[(\[][^()\[\]]*[)\]]\s*$", "", str(name))).lower()


def cell_text(value: Any) -> str:
    """A cell of any type as a person would type it; empty if it holds nothing."""
    if isinstance(value, str):
        text = _INVISIBLE.sub("", value).replace("\xa0", " ").replace("\u202f", " ").strip()
        return text[2:-1] if text.startswith('="') and text.endswith('"') else text
    if isinstance(value, (list, dict, tuple, np.ndarray)):
        return json.dumps(value, ensure_ascii=False, default=_plain)
    if pd.isna(value):
        return ""
    if isinstance(value, (float, np.floating)):
        # Through str, so that a 32-bit 0.7 stays 0.7; 15 digits, so that 0.1 + 0.2 is 0.3.
        return f"{float(str(value)):.15g}"
    return str(value)


def _plain(value: object) -> object:
    return value.tolist() if isinstance(value, np.ndarray | np.generic) else str(value)


def folded(text: str) -> str:
    """In lower case, with full-width letters and digits as plain ones."""
    return (text if text.isascii() else text.translate(_FULL_WIDTH)).lower()


def is_missing(text: str) -> bool:
    return text.lower() in _MISSING


def number_in(text: str, decimal_comma: bool = False) -> float | None:
    """The number in a cell, without its percent sign. `1,234` needs `decimal_comma`."""
    text = folded(text).lstrip("'").removesuffix("%").strip().replace("\u2212", "-")
    if decimal_comma or not _MAY_BE_THOUSANDS.fullmatch(text):
        text = text.replace(",", ".")
    return float(text) if _NUMBER.fullmatch(text) and math.isfinite(float(text)) else None


def truth_in(text: str) -> float | None:
    number = number_in(text.replace("100%", "1"))
    return number if number in (0, 1) and text != "1%" else _TRUTHS.get(folded(text).rstrip("."))


@dataclass
class UserTable:
    source: str
    """What messages call the table, such as its path."""
    frame: pd.DataFrame
    """Indexed by row number as the user sees it, with columns named as in the file."""
    notes: list[str] = field(default_factory=list)
    """What was skipped, which the user should be told."""
    unit: str = "row"

    @property
    def columns(self) -> list[str]:
        return list(self.frame.columns)

    def find(self, *names: str) -> str | None:
        """The column with the first of these names that is there, in any spelling."""
        for name in names:
            found = [column for column in self.columns if column == name] or [
                column for column in self.columns if name_key(column) == name_key(name) != ""
            ]
            if len(found) > 1:
                raise UserError(f"{self.source} has {len(found)} columns named {name}. Keep one.")
            if found:
                return found[0]
        return None

    def require(self, *names: str, advice: str = "") -> str:
        if column := self.find(*names):
            return column
        near = difflib.get_close_matches(names[0], self.columns, n=1)
        suggestion = f" Did you mean {near[0]!r}?" if near else ""
        raise UserError(
            f"{self.source} has no column {names[0]!r}. Its columns are {listed(self.columns, 20)}."
            f"{suggestion} {advice}".strip()
        )

    def fault(self, row: Hashable, column: str, problem: str) -> UserError:
        return UserError(f"{self.source}, {self.unit} {row}, column {column!r}: {problem}")

    def text(self, column: str) -> "pd.Series[str]":
        """Each cell as trimmed text, empty where it holds nothing. Categorical, to stay small."""
        cells = self.frame[column]
        if cells.dtype == object:
            cells = cells.map(cell_text)  # Lists cannot be hashed, and True would equal 1.
        codes, values = pd.factorize(cells)
        texts = [*map(cell_text, values.to_numpy()), ""]
        merged, distinct = pd.factorize(np.array(texts, dtype=object))
        categorical = pd.Categorical.from_codes(merged[codes], pd.Index(distinct, dtype=object))
        return pd.Series(categorical.remove_unused_categories(), index=cells.index)

    def values(
        self, column: str, read: Callable[[str], float | None], expected: str, lenient: bool = False
    ) -> "pd.Series[float]":
        """Each cell through `read`; NaN where missing. A cell that `read` rejects is an error,
        which says that it "is not" what is `expected`, or if `lenient` is missing too."""
        cells = self.text(column)
        texts = list(cells.cat.categories)
        values = [math.nan if is_missing(text) else read(text) for text in texts]
        codes = cells.cat.codes.to_numpy()
        rejected = np.array([value is None for value in values], dtype=bool)[codes]
        if rejected.any() and not lenient:
            first = int(rejected.argmax())
            others = f" Rows with such values: {rejected.sum():,}." if rejected.sum() > 1 else ""
            problem = f"{texts[codes[first]][:60]!r} is not {expected}{others}"
            raise self.fault(cells.index[first], column, problem)
        return pd.Series(np.array(values, dtype=float)[codes], index=cells.index)

    def numbers(self, column: str, advice: str = "", lenient: bool = False) -> "pd.Series[float]":
        """Decimal commas are understood, `1.200` among them is refused, and `85%` is 85."""
        texts = self.text(column).cat.categories
        comma = any("," in text and number_in(text) is not None for text in texts)
        expected = f"a plain number. {advice}".strip()

        def read(text: str) -> float | None:
            grouped = comma and "." in text and _MAY_BE_THOUSANDS.fullmatch(text.replace(".", ","))
            return None if grouped else number_in(text, comma)

        return self.values(column, read, expected, lenient)

    def truths(self, column: str, advice: str = "", lenient: bool = False) -> "pd.Series[float]":
        """1.0 for TRUE, yes, 1 or correct; 0.0 for their opposites."""
        expected = f"true or false, yes or no, 1 or 0. {advice}".strip()
        return self.values(column, truth_in, expected, lenient)


def listed(values: Iterable[object], most: int = 5) -> str:
    texts = [str(value)[:60] for value in values]
    more = f" and {len(texts) - most:,} more" if len(texts) > most else ""
    return ", ".join(texts[:most]) + more
