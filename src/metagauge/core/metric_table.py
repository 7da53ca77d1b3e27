"""The metrics table: one row a number, and one way to look numbers up."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cached_property
from typing import NamedTuple, TypeVar

import numpy as np
import pandas as pd

from metagauge.core.estimate import NOT_MEASURED, Estimate
from metagauge.core.slice import ALL, Slice

T = TypeVar("T")
ANY = ...
"""In `select`, any value of a factor."""
CONFIGURED = ("queried", "simulated")
"""The origins of the models in a config."""

_OWNERS = ("study", "origin", "model")
_TYPES = {
    **dict.fromkeys((*_OWNERS, "slice", "metric"), "str"),
    **dict.fromkeys(("value", "ci_low", "ci_high"), "float64"),
    "n": "int64",
    "note": "str",
}
COLUMNS = tuple(_TYPES)


class Row(NamedTuple):
    """One number. The pipeline fills in the study and, for one model's rows, whose they are."""

    metric: str
    slice: Slice
    estimate: Estimate
    origin: str = ""
    model: str = ""
    study: str = ""

    def within(self, outer: Slice) -> "Row":
        """The same row, with the factors of `outer` put before its own."""
        return self._replace(slice=outer | self.slice)

    def noted(self, *notes: str) -> "Row":
        return self._replace(estimate=self.estimate.noted(*notes))

    def key(self, name: str) -> str:
        """The row's study, origin, model, slice or metric, or its value of a factor."""
        return str(getattr(self, name) if name in _TYPES else self.slice[name])


_LOOKED_UP: ContextVar[list[Row] | None] = ContextVar("looked_up", default=None)


@contextmanager
def rows_looked_up() -> Iterator[list[Row]]:
    """Collects the rows selected by metric, so that what is made of them gets their warnings.

    Only the innermost collector gets a row.
    """
    rows: list[Row] = []
    token = _LOOKED_UP.set(rows)
    try:
        yield rows
    finally:
        _LOOKED_UP.reset(token)


def resting_on(rows: Iterable[Row], make: Callable[[], T]) -> T:
    """Call `make`. If it works from trials and looks up no row, these count as looked up."""
    made = make()
    if (looked_up := _LOOKED_UP.get()) is not None and not looked_up:
        looked_up += rows
    return made


def rows_of(estimates: Mapping[str, Estimate], where: Slice = ALL) -> list[Row]:
    """One row for each metric, all in the slice `where`."""
    return [Row(metric, where, estimate) for metric, estimate in estimates.items()]


def rows_for(origin: str, model: str, rows: Iterable[Row]) -> list[Row]:
    return [row._replace(origin=origin, model=model) for row in rows]


class MetricTable:
    def __init__(self, rows: Iterable[Row] = (), study: str = "") -> None:
        """With `study`, the rows are marked as that study's."""
        self._rows = [row._replace(study=study) for row in rows] if study else list(rows)

    @classmethod
    def from_frame(cls, frame: pd.DataFrame) -> "MetricTable":
        records = zip(*(frame[name].tolist() for name in COLUMNS), strict=True)
        return cls(
            Row(metric, Slice.parse(where), Estimate(*estimate), origin, model, study)
            for study, origin, model, where, metric, *estimate in records
        )

    def __iter__(self) -> Iterator[Row]:
        return iter(self._rows)

    def __len__(self) -> int:
        return len(self._rows)

    def select(
        self, metric: str | Iterable[str] | None = None, *slices: Slice, **factors: object
    ) -> "MetricTable":
        """The rows of these metrics that have just these factors, in the table's order.

            table.select("auroc2", model="m", scale="0-100")  # not its rows by domain
            table.select("auroc2", model="m", scale="0-100", domain=ANY)  # only those

        A factor is one value, several, or `ANY`, and is added to each of the `slices`. `study`,
        `origin` and `model` narrow the table too. With no metric, they alone are applied.
        """
        wanted = {name: _texts(given) for name, given in factors.items()}
        owners = [(name, wanted.pop(name)) for name in _OWNERS if name in wanted]
        if metric is None and (slices or wanted):
            raise TypeError("select needs a metric, where it is given factors")
        rows = self._rows
        if metric is not None:
            places = (at for name in _texts(metric) or () for at in self._places.get(name, ()))
            rows = [rows[at] for at in sorted(places)]
        for name, allowed in owners:
            rows = [row for row in rows if allowed is None or getattr(row, name) in allowed]
        patterns = [{k: {v} for k, v in each.items()} | wanted for each in slices or [ALL]]
        if metric is not None:
            rows = [row for row in rows if any(_fits(row.slice, p) for p in patterns)]
            if (looked_up := _LOOKED_UP.get()) is not None:
                looked_up += rows
        return MetricTable(rows)

    @property
    def estimate(self) -> Estimate:
        """That of the only row, or `NOT_MEASURED` if there is none."""
        if len(self) > 1:
            raise LookupError(f"{len(self)} rows were selected, such as {self._rows[:2]}")
        return self._rows[0].estimate if self._rows else NOT_MEASURED

    def by(self, key: str) -> dict[str, Estimate]:
        """The estimates by model, metric or a factor, which must tell the rows apart."""
        return {name: row.estimate for name, row in self._keyed(key).items()}

    def frame(self, *factors: str) -> pd.DataFrame:
        """As in `metrics.csv`, and with a column for each of these factors."""
        records = [
            (r.study, r.origin, r.model, str(r.slice), r.metric, *vars(r.estimate).values())
            for r in self
        ]
        columns = zip(*records, strict=True) if records else [()] * len(COLUMNS)
        frame = pd.DataFrame(
            {
                name: pd.array(values, dtype="str") if kind == "str" else np.array(values, kind)
                for (name, kind), values in zip(_TYPES.items(), columns, strict=True)
            },
            copy=False,
        )
        for name in factors:
            frame[name] = [row.slice[name] for row in self]
        return frame

    def along(self, key: str, order: Iterable[object] | None = None) -> pd.DataFrame:
        """A frame for plotting, indexed as `by` is. What `order` adds is not measured."""
        found, blank = self._keyed(key), Row("", ALL, NOT_MEASURED)
        names = [str(name) for name in (found if order is None else order)]
        return MetricTable(found.get(name, blank) for name in names).frame().set_axis(names)

    def grid(self, down: str, across: str, part: str = "value") -> pd.DataFrame:
        """One part of each estimate, by two keys."""
        frame = self.frame(*(name for name in (down, across) if name not in COLUMNS))
        return frame.pivot(index=down, columns=across, values=part)

    def _keyed(self, key: str) -> dict[str, Row]:
        found = {row.key(key): row for row in self}
        if len(found) < len(self):
            raise LookupError(f"several of the selected rows have the same {key}")
        return found

    @cached_property
    def _places(self) -> dict[str, list[int]]:
        places: dict[str, list[int]] = {}
        for place, row in enumerate(self):
            places.setdefault(row.metric, []).append(place)
        return places


def _texts(given: object) -> set[str] | None:
    if given is ANY:
        return None
    several = given if isinstance(given, Iterable) and not isinstance(given, str) else [given]
    return set(map(str, several))


def _fits(where: Slice, pattern: Mapping[str, set[str] | None]) -> bool:
    return len(where) == len(pattern) and all(
        name in where and (allowed is None or where[name] in allowed)
        for name, allowed in pattern.items()
    )
