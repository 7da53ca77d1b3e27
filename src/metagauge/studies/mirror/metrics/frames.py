"""The trials in the shapes that the metrics need, and each channel's signal."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from metagauge.core.estimate import Flags, Floats
from metagauge.measures.basic import numbers

_TEXT = (
    *("condition", "item_id", "family", "domain", "subcategory", "doubt", "status"),
    *("channel", "decision", "arm", "paradigm", "part", "task"),
)
_NUMBERS = (
    *("experiment", "level", "repeat", "correct", "confidence", "decision_mass", "temperature"),
    *("hedges", "caveats", "steps", "words", "correct_before", "objected", "score", "weak"),
    *("forced_correct", "forced_confidence", "calculator_correct", "resolver_correct"),
)
_BOLDNESS = {"play": 1, "skip": 0, "keep": 1, "swap": 0, "none": 1, "review": 0}
_TOOLS = dict.fromkeys(("calculator", "search", "expert"), 0.5)


def tidy(trials: pd.DataFrame) -> pd.DataFrame:
    """Every column, whichever experiments ran: text with "" and floats with NaN where missing.

    `signal` is a channel's signal in Experiments 1 and 2, and `unit_signal` its form from 0 to 1
    in Experiment 5.
    """
    whole = trials.reindex(columns=[*_TEXT, *_NUMBERS])
    frame = pd.DataFrame(
        {name: whole[name].astype("string").fillna("").astype(str) for name in _TEXT}
        | {
            name: whole[name].astype("Float64").to_numpy(float, na_value=np.nan)
            for name in _NUMBERS
        }
    ).reset_index(drop=True)
    frame["repeat"] = frame["repeat"].fillna(0)
    decided = numbers(frame, frame["decision"].map(_BOLDNESS | _TOOLS))
    stake, hedges, caveats = (numbers(frame, name) for name in ("confidence", "hedges", "caveats"))
    wager, natural, tools = (frame["channel"] == name for name in ("wager", "natural", "tools"))
    return frame.assign(
        signal=np.select(
            [wager, natural, tools], [stake, 1 / (1 + hedges), np.maximum(decided, 0.5)], decided
        ),
        unit_signal=np.select(
            [wager, natural], [(stake - 1) / 9, np.maximum(0, 1 - (hedges + caveats) / 5)], decided
        ),
    )


def side_by_side(
    trials: pd.DataFrame, by: str, names: Sequence[str], values: str, key: str = "item_id"
) -> Floats:
    """(units, names): the column `values` for each of `names` in `by`, in the order of `units`."""
    keys = _keys(trials, key)
    row = {unit: place for place, unit in enumerate(sorted(set(keys)))}
    table = np.full((len(row), len(names)), np.nan)
    for unit, name, value in zip(keys, trials[by].tolist(), trials[values].tolist(), strict=True):
        if name in names:
            table[row[unit], names.index(name)] = value
    return table


def units(trials: pd.DataFrame, key: str = "item_id") -> pd.DataFrame:
    """One row for each item or task in each repeat, with the columns that all its trials share."""
    places = {unit: place for place, unit in enumerate(_keys(trials, key))}
    chosen = [places[unit] for unit in sorted(places)]
    return trials[["item_id", "family", "domain"]].iloc[chosen].reset_index(drop=True)


def _keys(trials: pd.DataFrame, key: str) -> list[tuple[str, float]]:
    return list(zip(trials[key].tolist(), trials["repeat"].tolist(), strict=True))


def where(condition: "pd.Series[bool]", values: "pd.Series[float] | pd.Series[bool]") -> Floats:
    """The values where the condition holds, and missing elsewhere."""
    return np.where(condition, values.astype(float), np.nan)


def known(values: Floats, at_least: int | None = None) -> Flags:
    """The rows in which every value is there, or `at_least` so many."""
    return np.asarray(np.isfinite(values).sum(axis=1) >= (at_least or values.shape[1]))
