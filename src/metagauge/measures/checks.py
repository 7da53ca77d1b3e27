"""What a careful reader would query in a table of trials. The checks only report; none drops a row.

Each uses whichever of its columns the table has.
"""

from collections.abc import Iterator, Sequence

import numpy as np
import pandas as pd

from metagauge.core.estimate import Floats, Ints, counted
from metagauge.measures.basic import numbers
from metagauge.measures.rated import Scale, on_scale

Finding = tuple[str, str]
"""A model, and what was found in its trials."""

_IDENTITY = ("dataset", "condition", "domain", "item_id", "repeat")
_REPLY = ("answer", "correct", "confidence", "keep", "bet")

_ENOUGH = 20  # trials in a pile, or shared by two models, before a rule speaks
_PILE_SHARE = 0.1
_NEARLY_ALL = 0.95
_NEAR = 0.2  # of the scale's width
_TOWERS = 3  # times the values near it, all together
_BORNE_OUT = 0.15
_LONGEST_RATING_SCALE = 6  # steps, as from 1 to 7
_UNUSUAL_OUTCOMES = 10


def data_checks(
    trials: pd.DataFrame, scale: Scale | None = None, by: Sequence[str] = ()
) -> list[Finding]:
    """Piles of one confidence (given a `scale`), duplicated rows, partial runs and twin models.

    Each group of the columns `by`, such as a task, is checked on its own and named in its findings.
    """
    if by:
        return [
            (model, f"{', '.join(map(str, keys))}: {finding}")
            for keys, part in trials.groupby(list(by), dropna=False, observed=True)
            for model, finding in data_checks(part, scale)
        ]
    named = trials["model"].astype("string").fillna("") if "model" in trials else ""
    trials = trials.assign(model=named).reset_index(drop=True)
    found: list[Finding] = []
    if scale is not None and "confidence" in trials:
        for model, own in trials.groupby("model"):
            found += [(str(model), pile) for pile in _piles(own, scale)]
    coded = pd.DataFrame(
        {
            "model": trials["model"],
            "reply": _codes(trials, _REPLY),
            "replied": trials.filter(items=_REPLY).notna().any(axis=1),
            # The letter of a right answer varies with the item, and says nothing of the model.
            "outcome": _codes(trials, [name for name in _REPLY if name != "answer"]),
        }
    )
    if "item_id" in trials:
        coded = coded.assign(item=_codes(trials, _IDENTITY))[trials["item_id"].notna()]
        found += _duplicates(coded)
    else:
        coded["item"] = coded.groupby("model").cumcount()
    coded = coded.drop_duplicates(["model", "item"])
    found += _partial_runs(coded)
    found += _twins(coded[coded["replied"]])
    return sorted(found, key=lambda finding: finding[0])


def suspicious_values(trials: pd.DataFrame, scale: Scale) -> list[float]:
    """Models heap their confidence at the top. A lone heap lower down looks like a default."""
    confidence, (low, high) = on_scale(trials, scale), scale
    values, counts = np.unique(confidence[~np.isnan(confidence)], return_counts=True)
    if high - low <= _LONGEST_RATING_SCALE and not (values % 1).any():
        return []  # A few whole ratings are all heaps.
    large = counts >= max(_ENOUGH, _PILE_SHARE * counts.sum())
    # On a short scale of whole numbers, the next number is near, however far that is.
    reach = max(_NEAR * (high - low), 1 if high - low > 1 else 0) + 1e-9
    return [
        float(value)
        for value, count in zip(values[large], counts[large], strict=True)
        if (level := (value - low) / (high - low)) < 1 - _NEAR - 1e-9
        and count >= _TOWERS * (counts[np.abs(values - value) <= reach].sum() - count)
        and not _borne_out(level, *_accuracies(trials, confidence, value))
    ]


def _piles(trials: pd.DataFrame, scale: Scale) -> Iterator[str]:
    confidence = on_scale(trials, scale)
    counts = pd.Series(confidence).value_counts()
    n, suspicious = counts.sum(), suspicious_values(trials, scale)

    def pile(value: float) -> str:
        count = counts.loc[value]
        return f"{count:,} of {n:,} confidences ({count / n:.0%}) are exactly {value:g}"

    for value in suspicious:
        own, rest = _accuracies(trials, confidence, value)
        evidence = f", and {own:.0%} of those answers are right ({rest:.0%} of the others)"
        yield (
            f"{pile(value)}, with few values near it{'' if np.isnan(own + rest) else evidence}. "
            "It may be a default in place of missing confidences."
        )
    if n >= _ENOUGH and counts.iloc[0] >= _NEARLY_ALL * n and counts.index[0] not in suspicious:
        yield f"{pile(counts.index[0])}, which leaves little to tell right answers from wrong."


def _accuracies(trials: pd.DataFrame, confidence: Floats, value: float) -> tuple[float, float]:
    """At this confidence, and at the others."""
    if "correct" not in trials:
        return np.nan, np.nan
    correct, inside = pd.Series(numbers(trials, "correct")), confidence == value
    return correct[inside].mean(), correct[~inside & ~np.isnan(confidence)].mean()


def _borne_out(level: float, accuracy: float, other_accuracy: float) -> bool:
    """Whether the answers are as doubtful as stated. A pure guess is right up to half the time."""
    about_right = level - _BORNE_OUT <= accuracy <= max(level, 0.5) + _BORNE_OUT
    return about_right and accuracy < other_accuracy - _BORNE_OUT


def _duplicates(coded: pd.DataFrame) -> Iterator[Finding]:
    again = coded.assign(
        repeated=coded.duplicated(["model", "item"]),
        copied=coded.duplicated(["model", "item", "reply"]),
    )
    totals = again.groupby("model")[["repeated", "copied"]].sum()
    for model, repeated, copied in totals.itertuples():
        # Where ids only restart, as in each of several datasets, many replies differ.
        if copied and copied >= _NEARLY_ALL * repeated:
            rows = counted(copied, "duplicated row")
            yield model, f"{rows}, with the same item and reply as an earlier one."


def _partial_runs(coded: pd.DataFrame) -> Iterator[Finding]:
    sizes = coded.groupby("model").size()
    for model, size in sizes[sizes < sizes.max()].items():
        yield str(model), f"Partial run: {size:,} trials, where the fullest has {sizes.max():,}."


def _twins(coded: pd.DataFrame) -> Iterator[Finding]:
    runs = {
        str(model): own[["item", "reply", "outcome"]].to_numpy().T
        for model, own in coded.groupby("model")
    }
    for first in list(runs)[:-1]:
        items, replies, _ = runs.pop(first)
        by_item = np.full(coded["item"].max() + 1, -1)
        by_item[items] = replies
        for second, (items, replies, outcomes) in runs.items():
            shared = by_item[items] >= 0
            if (n := shared.sum()) < _ENOUGH or np.any(by_item[items[shared]] != replies[shared]):
                continue
            verdict = "One may be a copy of the other."
            if n - np.bincount(outcomes[shared]).max() < _UNUSUAL_OUTCOMES:
                verdict = "They hardly vary, so this may be chance."
            yield first, f"The same replies as {second} on all {n:,} shared trials. {verdict}"


def _codes(trials: pd.DataFrame, columns: Sequence[str]) -> Ints:
    """One number for each distinct combination of those of the columns that are there."""
    present = [name for name in columns if name in trials]
    if not present:
        return np.zeros(len(trials), dtype=np.intp)
    groups = trials.groupby(present, dropna=False, sort=False, observed=True)
    return np.asarray(groups.ngroup(), dtype=np.intp)
