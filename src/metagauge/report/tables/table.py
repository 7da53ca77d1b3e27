"""A table, whatever it is written as."""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import count, groupby, product
from string import ascii_lowercase
from typing import Literal

import pandas as pd

from metagauge.core.catalogue import Metric, Unit
from metagauge.core.estimate import NOT_MEASURED, Estimate
from metagauge.core.study_table import WithPValue

Cell = str | float | Estimate
"""A column of numbers may hold text, which says why there is no number."""
Cells = tuple[Cell, ...]


@dataclass(frozen=True)
class Column:
    key: str
    """Its name in the CSV. The column `model` is shown by its label."""
    title: str
    unit: Unit | None = None
    """None for text."""
    better: Literal["higher", "lower"] | None = None
    words: Mapping[str, str] = field(default_factory=dict, compare=False)
    """What a reader sees in place of the codes that the CSV holds."""

    @classmethod
    def of(cls, key: str, metric: Metric) -> "Column":
        return cls(key, metric.title, metric.unit, metric.better)

    @property
    def heading(self) -> str:
        return f"{self.title} (%)" if self.unit == "percent" else self.title


DOUBT = "Each number has its n and its 95% interval."
ORIGIN, MODEL, STUDY = (
    Column("origin", "Origin", words={"queried": ""}),  # real replies need no mark
    Column("model", "Model"),
    Column("study", "Study"),
)


@dataclass(frozen=True)
class ResultTable:
    name: str
    caption: str
    columns: Sequence[Column]
    rows: Sequence[Cells]
    labels: Mapping[str, str] = field(default_factory=dict)
    leading: int = 1
    """How many of the first columns head groups of rows, instead of being shown as columns."""
    if_empty: str = "Nothing to show."
    narrow: bool = False
    """Whether its LaTeX gives each estimate a line, so as to fit a paper of two columns."""

    @property
    def shown_columns(self) -> Sequence[Column]:
        return self.columns[self.leading :]

    def groups(self) -> list[tuple[str, list[Cells]]]:
        """Each group's heading, which may be empty, and its rows, all in a reader's words."""
        words = [self.labels if column.key == "model" else column.words for column in self.columns]
        pairs = (zip(words, row, strict=True) for row in self.rows)
        rows = (tuple(w.get(c, c) if isinstance(c, str) else c for w, c in row) for row in pairs)
        return [
            (", ".join(filter(None, map(str, heading))), [row[self.leading :] for row in own])
            for heading, own in groupby(rows, key=lambda row: row[: self.leading])
        ]

    def frame(self) -> pd.DataFrame:
        """Unrounded, in the units of the metrics table. An estimate takes five columns, or six."""
        data: dict[str, list[object]] = {}
        for place, column in enumerate(self.columns):
            cells = [row[place] for row in self.rows]
            if any(isinstance(cell, Estimate) for cell in cells):
                estimates = [c if isinstance(c, Estimate) else NOT_MEASURED for c in cells]
                data[column.key] = [estimate.value for estimate in estimates]
                for part in ("ci_low", "ci_high", "n", "note"):
                    data[f"{column.key}_{part}"] = [getattr(each, part) for each in estimates]
                if any(isinstance(cell, WithPValue) for cell in cells):
                    data[f"{column.key}_p"] = [getattr(each, "p", math.nan) for each in cells]
            elif column.unit and any(isinstance(cell, str) for cell in cells):
                data[column.key] = [math.nan if isinstance(c, str) else c for c in cells]
                data[f"{column.key}_note"] = [c if isinstance(c, str) else "" for c in cells]
            else:
                data[column.key] = list(cells)
            if column.key == "model":
                data["label"] = [self.labels.get(str(cell), cell) for cell in cells]
        return pd.DataFrame(data)


def footnotes(estimates: Iterable[Estimate]) -> dict[str, str]:
    """A mark for each distinct remark: a to z, then aa, ab and so on."""
    marks = ("".join(each) for size in count(1) for each in product(ascii_lowercase, repeat=size))
    distinct = dict.fromkeys(remark for estimate in estimates for remark in estimate.remarks)
    return dict(zip(distinct, marks, strict=False))
