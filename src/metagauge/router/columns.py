"""Reading the trials that a router is fitted on, with the column names that `analyze` knows."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import pandas as pd

from metagauge.core.estimate import Floats, counted
from metagauge.errors import UserError
from metagauge.files.table import UserTable, cell_text, is_missing, listed, number_in, truth_in
from metagauge.files.trial_columns import ROLES, scale_in_header, scale_of
from metagauge.router.scoring import COMBINED, SINGLE, STATED, TOLERANCE, UNIT, Signal

Scale = tuple[float, float]
_NAMES = {name: (names.column, name) for name, names in SINGLE.items()} | {
    STATED: (*ROLES["confidence"].split(), STATED),
    "correct": ("correct", *ROLES["correct"].split()),
}


class Columns:
    """`trials` has the graded rows: `domain` (empty without any), `correct` and each raw signal."""

    def __init__(
        self, frame: pd.DataFrame, signal: str | Sequence[str], scale: str | Sequence[float] | None
    ) -> None:
        if not isinstance(frame, pd.DataFrame):
            raise UserError(f"The trials should be a pandas DataFrame, not {type(frame).__name__}.")
        self._table = UserTable("The table of trials", frame)
        self.doubts: list[str] = []
        """What was left out of the trials, and what in them would void the guarantee."""
        self.signals = self._signals(signal)
        if scale is not None and STATED not in self.signals:
            raise UserError("`scale` is that of a stated confidence, and `signal` names none.")

        grades = self._column("correct")
        correct, unread = _read(grades, truth_in)
        graded = ~np.isnan(correct)
        _refuse(grades, unread | (graded & ~np.isin(correct, (0, 1))), "true, false, 1 or 0")
        self.scale, self._stated = UNIT, None if scale is None else scale_of(scale)
        raw = {name: self._raw(name) for name in self.signals}
        self.trials = pd.DataFrame({"domain": self._domains(graded), "correct": correct, **raw})
        if item := self._table.find(*ROLES["item"].split()):
            self.trials["item"] = frame[item].astype(str).where(frame[item].notna()).to_numpy()
        self._doubt_independence(item)
        self.trials = self.trials[graded]

    def _signals(self, given: str | Sequence[str]) -> list[str]:
        if isinstance(given, str) and given == COMBINED:
            found = [name for name in SINGLE if self._table.find(*_NAMES[name])]
            if len(found) < 2:
                known = listed(names.column for names in SINGLE.values())
                raise UserError(f"A combination takes two or more of the columns {known}.")
            return found
        names = list(given) if isinstance(given, list | tuple) else [given]
        if not names or not all(isinstance(name, str) and name in SINGLE for name in names):
            raise UserError(
                f"`signal` is {given!r}. Give one of {listed(SINGLE)}, a list of them to combine, "
                f"or {COMBINED!r} for all that the trials have."
            )
        return [name for name in SINGLE if name in names]

    def _column(self, role: str) -> "pd.Series[Any]":
        if name := self._table.find(*_NAMES[role]):
            return self._table.frame[name]
        found = ", ".join(map(str, self._table.columns)) or "none"
        raise UserError(f"The trials need a column called `{_NAMES[role][0]}`. They have: {found}.")

    def _raw(self, name: str) -> Floats:
        column = self._column(name)
        values, unread = _read(column, number_in)
        percent = np.zeros(len(values), dtype=bool)
        if not pd.api.types.is_numeric_dtype(column):
            percent = column.map(cell_text).astype(str).str.endswith("%").to_numpy(dtype=bool)
        if name == STATED:
            self.scale = self._scale(str(column.name), values, percent)
        low, high, wanted = Signal(scale=self.scale).allowed(name)
        scale = self.scale if name == STATED else UNIT
        if scale == UNIT:
            values = np.where(percent, values / 100, values)
        elif scale[1] != 100:
            unread |= percent
        if name == STATED and scale == UNIT:
            wanted += " (divide percentages by 100, or state the scale, as in `scale=(0, 20)`)"
        _refuse(column, unread | (values < low) | (values > high), wanted)
        return values

    def _scale(self, header: str, values: Floats, percent: Any) -> Scale:
        """As stated by the caller or by the table. It is never guessed from the values."""
        known = ~np.isnan(values)
        within_one = not (np.abs(values) > 1 + TOLERANCE).any() and not percent.any()
        if within_one and self._stated in (None, UNIT):
            return UNIT  # The table may name a scale that its values have been divided by.
        declared = {scale_in_header(header)} - {None}
        low, high = self._table.find("scale_low"), self._table.find("scale_high")
        if low and high:
            ends = np.column_stack([_read(self._table.frame[c], number_in)[0] for c in (low, high)])
            ends = np.unique(ends[known & ~np.isnan(ends).any(axis=1)], axis=0)
            declared |= set(map(scale_of, ends.tolist()))
        scales = sorted(scale for scale in {*declared, self._stated} if scale)
        if len(scales) > 1:
            named = listed(f"{low:g} to {high:g}" for low, high in scales)
            raise UserError(
                f"`{header}` has several scales: {named}. Fit a router on the rows of one scale, "
                "such as one `condition`. If you converted the values, drop what names their old "
                "scale."
            )
        if within_one and known.any() and scales[0][1] > 1:
            self.doubts.append(f"No value of `{header}` is above 1. Is the scale 0 to 1?")
        return scales[0] if scales else (0.0, 100.0) if percent[known].all() else UNIT

    def _domains(self, graded: Any) -> Any:
        name = self._table.find("domain")
        if name is None or not self._table.text(name)[graded].astype(bool).any():
            return ""
        column = self._table.frame[name]
        _refuse(column, graded & column.isna().to_numpy(), "the name of a domain")
        return column.astype(str).to_numpy()

    def _doubt_independence(self, item: str | None) -> None:
        if ungraded := int(self.trials["correct"].isna().sum()):
            self.doubts.append(f"Left out: {counted(ungraded, 'trial')} with nothing in `correct`.")
        model = self._table.find(*ROLES["model"].split())
        if model and (models := self._table.frame[model].nunique()) > 1:
            self.doubts.append(f"The trials are of {models} models. Fit a router for each.")
        elif item:
            named = self.trials.dropna(subset="item")
            if repeats := int(named.duplicated(["domain", "item"]).sum()):
                self.doubts.append(
                    f"An earlier `{item}` of the same domain recurs in {counted(repeats, 'trial')}."
                    " The guarantee needs independent trials: keep one for each question."
                )


def _read(column: "pd.Series[Any]", read: Callable[[str], float | None]) -> tuple[Floats, Any]:
    """The values, with NaN for a missing one, and which cells could not be read."""
    if pd.api.types.is_numeric_dtype(column):
        return column.to_numpy(dtype=float, na_value=np.nan), np.zeros(len(column), dtype=bool)
    codes, texts = pd.factorize(column.astype(object).map(cell_text))
    values = [np.nan if is_missing(text) else read(text) for text in texts]
    unread = np.array([value is None for value in values], dtype=bool)
    return np.array(values, dtype=float)[codes], unread[codes]


def _refuse(column: "pd.Series[Any]", bad: Any, wanted: str) -> None:
    if len(rows := column[np.asarray(bad, dtype=bool)]):
        raise UserError(
            f"Column `{column.name}`, row {rows.index[0]}: {rows.tolist()[0]!r} should be {wanted}."
            + (f" So should {counted(len(rows) - 1, 'other row')}." if len(rows) > 1 else "")
        )
