"""CSV that a spreadsheet shows as it is written."""

import re
from pathlib import Path

import pandas as pd

FORMULA = re.compile(r"^(?=[=+\-@\t\r])(?![+-]?[\d.]+(?:[eE][+-]?\d+)?$)")
"""The start of a text that a spreadsheet would run, unless it is a plain number."""


def csv_text(frame: pd.DataFrame) -> str:
    """Text that looks like a formula gets the leading apostrophe that keeps it text."""
    safe = frame.rename(columns=_as_text)
    for name in safe.select_dtypes(exclude=["number", "bool"]):
        safe[name] = safe[name].astype(object).map(_as_text)
    return safe.to_csv(index=False, lineterminator="\n", float_format="%.10g")


def write_csv(frame: pd.DataFrame, path: Path) -> None:
    path.write_text(csv_text(frame), encoding="utf-8", newline="")


def _as_text(value: object) -> object:
    return f"'{value}" if isinstance(value, str) and FORMULA.match(value) else value
