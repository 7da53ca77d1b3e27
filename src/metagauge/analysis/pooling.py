"""Putting the inputs' trials together, and working out which rows are the same item."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from metagauge.analysis.options import Options, Scale, scale_text
from metagauge.analysis.trials import Batch, count_unusable
from metagauge.core.grouping import grouped
from metagauge.errors import UserError
from metagauge.files.table import folded, listed
from metagauge.files.table_rows import check_shape
from metagauge.measures.checks import data_checks
from metagauge.stats.cell_counts import MIN_CLUSTERS

_MOST_MODELS_CHECKED = 100  # Every pair of models is looked at.
_TOPICS = ("context:domain", "context:category")
_ASKED_AGAIN = ("repeat", "file", "context:condition", "context:scale", "by:condition", "by:scale")
"""Rows that differ only in these may be one question asked again, and so not independent."""


@dataclass(frozen=True)
class Pool:
    trials: pd.DataFrame
    """As in a `Batch`, with `item_id` for what is one item, `pair` for what is one trial,
    `pair_across` for what is one trial in each slice, and `group` for AUROC2 within groups."""
    scales: dict[str, Scale]
    """By model, for those that have a confidence."""
    unpairable: frozenset[str]
    """The models within which `pair` is not unique."""
    notes: list[str]
    grouped_by: str
    """The columns behind `group`, in words."""


def pooled(batches: Sequence[Batch], options: Options) -> Pool:
    notes = [note for batch in batches for note in (*batch.notes, *count_unusable(batch))]
    check_shape("The input", sum(len(batch.trials) for batch in batches))
    trials = pd.concat([batch.trials for batch in batches], ignore_index=True)
    trials["file"] = np.repeat(range(len(batches)), [len(batch.trials) for batch in batches])
    for column in trials.select_dtypes(exclude="number"):
        trials[column] = trials[column].astype("category")
    for column in ("model", *(name for name in trials.columns if name.startswith("by:"))):
        notes += _near_twins(trials[column].cat.categories)
    unpairable = _identify(trials, notes) if "item" in trials else frozenset()
    scales = _scales(batches)
    notes += _checked(trials, set(scales.values()))
    return Pool(trials, scales, unpairable, notes, _add_group(trials, options))


def _add_group(trials: pd.DataFrame, options: Options) -> str:
    """Number the groups in the order of their names. A row with an empty cell is in none."""
    columns = {}
    for place, name in enumerate(options.grouping):
        if (cells := trials.get(f"within{place}")) is not None:
            values = sorted(filter(None, cells.cat.categories))
            if options.within or len(values) > 1:
                columns[name] = cells.cat.set_categories(values)
    if columns:
        trials["group"] = trials.groupby(list(columns.values()), observed=True).ngroup()
    return " and ".join(columns)


def _checked(trials: pd.DataFrame, scales: set[Scale]) -> list[str]:
    if trials["model"].nunique() > _MOST_MODELS_CHECKED:
        return [f"With over {_MOST_MODELS_CHECKED} models, the data checks were skipped."]
    columns = trials.filter(items=["model", "answer", "correct", "confidence", "keep", "pair"])
    scale = next(iter(scales)) if len(scales) == 1 else None
    findings = data_checks(columns.rename(columns={"pair": "item_id"}), scale)
    return [f"Check {model}: {finding}" for model, finding in findings]


def _near_twins(labels: Iterable[str]) -> list[str]:
    spellings = grouped((re.sub(r"[\s*_-]|\.$", "", folded(each)), each) for each in sorted(labels))
    twins = [" and ".join(map(repr, same)) for same in spellings.values() if len(same) > 1]
    return [f"These are spelled almost alike, and are kept apart: {listed(twins)}."] * bool(twins)


def _scales(batches: Sequence[Batch]) -> dict[str, Scale]:
    scales: dict[str, Scale] = {}
    for batch in batches:
        for model in batch.trials["model"].unique():
            if batch.scale and scales.setdefault(model, batch.scale) != batch.scale:
                raise UserError(
                    f"{batch.source} has {model} on the scale {scale_text(batch.scale)}, but an "
                    f"earlier file has it on {scale_text(scales[model])}. Analyse them apart, or "
                    "give one scale for all."
                )
    return scales


def _identify(trials: pd.DataFrame, notes: list[str]) -> frozenset[str]:
    """Add `item_id` and the pairs. The key is the item with its dataset and topic, and then
    whichever other columns tell apart rows that would share it."""
    named = trials["item"].notna()
    key = ["item", "dataset"] if "dataset" in trials else ["item"]
    key += [column for column in _TOPICS if column in trials and trials[column].notna().all()]

    def sharing(columns: list[str]) -> "pd.Series[bool]":
        return trials.duplicated(["model", *columns], keep=False) & named

    def repeats(columns: list[str]) -> int:
        return int((trials.duplicated(["model", *columns]) & named).sum())

    def extended(columns: list[str], inside: Sequence[str] = ()) -> tuple[list[str], int]:
        left = repeats([*inside, *columns]) if shared else 0
        candidates = ["repeat", *(c for c in trials.columns if ":" in c), "file"]
        for column in (c for c in candidates if c in trials and c not in (*columns, *inside)):
            if left and (fewer := repeats([*inside, *columns, column])) < left:
                columns, left = [*columns, column], fewer
        return columns, left

    shared = int(sharing(["item"]).sum())
    by = [column for column in trials.columns if column.startswith("by:")]
    across = extended(key, by)[0] if by and shared else None
    key, left = extended(key)
    unpairable = frozenset(trials["model"][sharing(key)].unique() if left else ())
    if shared:
        apart = listed(name.rpartition(":")[2] for name in key[1:] if trials[name].nunique() > 1)
        notes.append(
            f"{shared:,} rows share their item id with another row of the same model. All are kept"
            + (f", told apart by {apart}." if apart and not left else ".")
        )

    def codes(columns: list[str]) -> "pd.Series[float]":
        groups = trials.groupby(columns, observed=True, dropna=False)
        return groups.ngroup().astype(float).where(named)

    trials["pair"] = codes(key)
    if across:
        trials["pair_across"] = codes(across)
    items = codes([column for column in key if column not in _ASKED_AGAIN])
    if items.nunique() >= MIN_CLUSTERS or not left:
        trials["item_id"] = items
    return unpairable
