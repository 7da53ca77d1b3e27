"""Rows of the metrics table."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from urllib.parse import unquote

import pandas as pd

from metagauge.stats.estimate import Estimate

ALL = "all"
_TYPES = {
    **dict.fromkeys(("study", "origin", "model", "slice", "metric"), "str"),
    **dict.fromkeys(("value", "ci_low", "ci_high"), "float64"),
    "n": "int64",
    "note": "str",
}
COLUMNS = tuple(_TYPES)

_ESCAPES = {ord(mark): f"%{ord(mark):02X}" for mark in "%;=\r\n"}


@dataclass(frozen=True)
class Row:
    metric: str
    slice: str
    estimate: Estimate

    def within(self, outer: str) -> "Row":
        """The same row, with the keys of the slice `outer` put before its own."""
        parts = [part for part in (outer, self.slice) if part != ALL]
        return replace(self, slice=";".join(parts) or ALL)


def slice_of(keys: Mapping[str, object] | None = None, /, **more: object) -> str:
    """`all`, or `key=value` pairs joined by `;`. Any `%;=` or line break is percent-encoded."""
    pairs = {**(keys or {}), **more}.items()
    return ";".join("=".join(str(x).translate(_ESCAPES) for x in pair) for pair in pairs) or ALL


def slice_keys(text: str) -> dict[str, str]:
    """The inverse of `slice_of`."""
    pairs = [] if text == ALL else [part.partition("=") for part in text.split(";")]
    return {unquote(key): unquote(value) for key, _, value in pairs}


def rows_of(estimates: Mapping[str, Estimate], where: str = ALL) -> list[Row]:
    """One row for each metric, all in the slice `where`."""
    return [Row(metric, where, estimate) for metric, estimate in estimates.items()]


def table(rows: Iterable[Row], study: str, origin: str, model: str) -> pd.DataFrame:
    records = [
        (study, origin, model, row.slice, row.metric, e.value, e.ci_low, e.ci_high, e.n, e.note)
        for row in rows
        for e in [row.estimate]
    ]
    return pd.DataFrame(records, columns=list(COLUMNS)).astype(_TYPES)
