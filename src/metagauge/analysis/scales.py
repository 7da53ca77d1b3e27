"""Reading a column of confidences, and settling its scale without guessing."""

import numpy as np
import pandas as pd

from metagauge.analysis.options import Options, Scale, scale_text
from metagauge.core.estimate import Floats
from metagauge.errors import UserError
from metagauge.files.table import UserTable
from metagauge.files.trial_columns import scale_in_header, scale_of

_Names = tuple[str | None, ...]
_PLAINLY_PERCENT = 50
"""No usual scale but 0:100 reaches past this."""
_SUSPICIOUSLY_LOW = 20
_STRAY_SHARE = 0.1
"""So few values settle nothing: they may be slips, or a code such as 99 for no response."""


def plain_scale(bare: Floats, percentages: int) -> Scale | None:
    """0:1 or 0:100, where the bare numbers and the count of percentages allow nothing else."""
    if len(bare):
        below_one = (bare >= 0) & (bare < 1)
        if percentages:  # 0.85 beside 85% is one quantity typed in two ways; a 0 shows nothing.
            below_one &= bare > 0
        if np.mean((bare < 0) | (bare > 1)) <= _STRAY_SHARE and below_one.any():
            return 0, 1
        inside = bare[(bare >= 0) & (bare <= 100)]
        if len(inside) >= len(bare) / 2 and np.mean(inside > _PLAINLY_PERCENT) > _STRAY_SHARE:
            return 0, 100
    return (0, 100) if percentages >= len(bare) and percentages else None


def ask_for_scale(values: Floats, options: Options) -> str:
    top = next((top for top in (4, 5, 7, 10, 20, 50) if values.max() <= top), 100)
    example = options.to_set_scale(int(values.min() >= 1 and top <= 10), top)
    return (
        f"values from {values.min():g} to {values.max():g} fit more than one scale. "
        f"State it with {options.to_set_scale()}, such as {example}."
    )


def confidences(
    table: UserTable, column: str, groups: _Names, options: Options
) -> tuple["pd.Series[float]", Scale | None]:
    """The column's values and their scale, which is None if there are no values and none is given.

    `groups` are the columns whose groups might each have used a scale of their own.
    """
    advice = f"{options.to_name('confidence')} {options.to_drop}"
    values = table.numbers(column, advice, lenient=options.drop_invalid)
    if values.isna().all():
        return values, options.scale
    cells = table.text(column)
    percent = cells.isin([text for text in cells.cat.categories if text.endswith("%")])
    scale, how = options.scale, "as given"
    if scale is None:
        scale, how = _declared(table, column), "as the file says"
    if scale is None:
        bare = values[~percent].dropna()
        numbers = np.asarray(bare, dtype=np.float64)
        scale, how = plain_scale(numbers, int(percent.sum())), "inferred from the values"
        if scale is None:
            raise UserError(
                f"{table.source}, column {column!r}: {ask_for_scale(numbers, options)}"
                f" The highest is in {table.unit} {bare.idxmax()}. For a score that is no"
                f" probability, such as an entropy, use {options.flag('surer', 'lower')} or"
                f" {options.flag('surer', 'higher')}."
            )
        if scale == (0, 100):
            _check_one_scale(table, column, values.mask(percent), groups, options)
    table.notes.append(f"{table.source}: confidence is on the scale {scale_text(scale)}, {how}.")
    if scale == (0, 1):
        values = values.mask(percent, (values / 100).round(12))
    elif scale[1] != 100 and percent.any():
        problem = f"a percentage does not belong on the scale {scale_text(scale)}."
        advice = f"Use {options.to_set_scale(0, 100)}."
        raise table.fault(percent.idxmax(), column, f"{problem} {advice}")
    elif scale[1] >= _SUSPICIOUSLY_LOW and values.max() <= 1:
        table.notes.append(f"{table.source}: no confidence is above 1. Is the scale 0:1?")
    off = (values < scale[0]) | (values > scale[1])
    if off.any() and not options.drop_invalid:
        row = off.index[off][0]
        problem = f"{values[row]:g} is off the scale {scale_text(scale)}"
        advice = f"Set another with {options.to_set_scale()}. {options.to_drop}"
        raise table.fault(row, column, f"{problem} ({how}; values off it: {off.sum():,}). {advice}")
    return values, scale


def _declared(table: UserTable, column: str) -> Scale | None:
    """The scale in a header such as "Confidence (1-5)", or in this package's own trial files."""
    if scale := scale_in_header(column):
        return scale
    low, high = table.find("scale_low"), table.find("scale_high")
    if not low or not high:
        return None
    bounds = pd.concat([table.numbers(low), table.numbers(high)], axis=1).dropna().drop_duplicates()
    if len(bounds) > 1:
        problem = "the scale changes. Put each scale in a file of its own."
        raise table.fault(bounds.index[1], high, problem)
    return scale_of(bounds.iloc[0].tolist()) if len(bounds) else None


def _check_one_scale(
    table: UserTable, column: str, bare: "pd.Series[float]", groups: _Names, options: Options
) -> None:
    """Refuse to infer 0:100 where a part of the column seems to be on a shorter scale."""
    advice = (
        f"If all are on 0:100, say so with {options.to_set_scale(0, 100)}; if not, convert them "
        "or analyse each scale apart."
    )
    fractions = (bare > 0) & (bare < 1)
    others_whole = not (bare[~fractions].dropna() % 1).any()
    if fractions.any() and (others_whole or fractions.mean() > 0.05):
        row = fractions.index[fractions][0]
        problem = f"{bare[row]:g} looks like a probability among percentages."
        raise table.fault(row, column, f"{problem} {advice}")
    for group in filter(None, groups):
        labels = table.text(group)
        grouped = bare.groupby(labels, observed=True)
        low = (grouped.transform("max") <= _SUSPICIOUSLY_LOW) & (grouped.transform("count") >= 5)
        if low.any():
            row = low.index[low][0]
            problem = f"no value is above {_SUSPICIOUSLY_LOW} where {group} is {labels[row]!r}."
            raise table.fault(row, column, f"{problem} {advice}")
