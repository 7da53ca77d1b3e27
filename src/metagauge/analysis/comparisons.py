"""Paired comparisons: of models with each other, and of one model's `--by` groups."""

import itertools
from collections.abc import Iterator, Mapping, Sequence
from typing import TypeVar

import numpy as np
import pandas as pd

from metagauge.analysis.group import ANY_SCALE, FURTHER_METRICS, Group, Groups
from metagauge.analysis.options import Options
from metagauge.analysis.pooling import Pool
from metagauge.core.estimate import Estimate, Floats
from metagauge.core.metric_table import Row
from metagauge.core.slice import ALL, Slice
from metagauge.errors import UserError
from metagauge.files.table import listed
from metagauge.measures.basic import PairedTest, clusters, numbers, shared_trials, tally_trials
from metagauge.measures.comparison import compare, comparison_rows
from metagauge.measures.score_comparison import compare_scores
from metagauge.stats.bootstrap import Resampling, bootstrap, weighted_mean

T = TypeVar("T")
MOST_FOR_ALL_PAIRS = 6
MOST_SLICED_COMPARISONS = 100


def model_pairs(
    pool: Pool, models: list[str], options: Options, notes: list[str]
) -> list[tuple[str, str]]:
    if options.baseline is not None and options.baseline not in models:
        raise UserError(f"The baseline {options.baseline} is not among {listed(models, 20)}.")
    if len(models) < 2:
        return []
    if "pair" not in pool.trials:
        notes.append(
            f"Models are not compared, as no column names the item. {options.to_name('item')}"
        )
        return []
    if pool.unpairable:
        notes.append(
            f"Not compared, as their item ids are not unique: {listed(sorted(pool.unpairable))}. "
            "A column named dataset or repeat can tell the rows apart."
        )
    models = [model for model in models if model not in pool.unpairable]
    if options.baseline is not None:
        rival = options.baseline
        return [(model, rival) for model in models if model != rival and rival in models]
    if len(models) > MOST_FOR_ALL_PAIRS:
        choose = f" Choose another with {options.flag('baseline', 'MODEL')}."
        notes.append(f"With this many models, each is compared with {models[0]} only.{choose}")
    return _pairs(models)


def group_pairs(
    groups: Groups, options: Options, notes: list[str]
) -> dict[str, list[tuple[Slice, Slice]]]:
    """By model, its groups that differ in one column and share items."""
    alike: dict[tuple[str, str, Slice], list[Slice]] = {}
    for where, models in groups.items():
        for model, column in itertools.product(models, where):
            if "pair_across" in models[model].trials:
                alike.setdefault((model, column, where | {column: ""}), []).append(where)
    found: dict[str, list[tuple[Slice, Slice]]] = {}
    said = []
    for (model, column, _), slices in alike.items():
        items = {where: groups[where][model].trials["pair_across"].dropna() for where in slices}
        for pair in _pairs(slices):
            if not items[pair[0]].isin(items[pair[1]]).any():
                continue
            if not all(items[where].is_unique for where in pair):
                notes.append(f"Groups of {model} in which item ids repeat are not compared.")
                continue
            found.setdefault(model, []).append(pair)
            first = ", each with the first by name" if len(slices) > MOST_FOR_ALL_PAIRS else ""
            said.append(f"Groups of {column} are compared on the items that they share{first}.")
    if any(_splits_items(groups[ALL][model].trials) for model in found):
        notes.append(
            "Over all trials, an item counts anew in each group, so those intervals may be too "
            f"narrow. To allow for it, name the items with {options.flag('cluster', 'COLUMN')}. "
            f"If the groups are systems, name them with {options.flag('model', 'COLUMN')}."
        )
    if sum(map(len, found.values())) > MOST_SLICED_COMPARISONS:
        notes.append(f"Groups of {listed(options.by)} are not compared: the pairs are too many.")
        return {}
    notes += said
    return found


def _splits_items(trials: pd.DataFrame) -> bool:
    by_item = pd.Series(clusters(trials), trials.index).groupby(trials["pair_across"])
    return bool(by_item.nunique().max() > 1)


def _pairs(things: Sequence[T]) -> list[tuple[T, T]]:
    if len(things) <= MOST_FOR_ALL_PAIRS:
        return list(itertools.combinations(things, 2))
    return [(thing, things[0]) for thing in things[1:]]


def compared(
    sides: Mapping[T, Group],
    pairs: Sequence[tuple[T, T]],
    on: str,
    options: Options,
    notes: list[str],
) -> Iterator[tuple[T, T, Row]]:
    """Each side minus its rival, with Holm's correction over these pairs."""
    resampling = Resampling(options.resamples)
    tests: dict[Slice, dict[str, PairedTest]] = {}
    numbered = {Slice(pair=n): pair for n, pair in enumerate(pairs) if set(pair) <= set(sides)}
    deltas = []
    for number, (one, rival) in numbered.items():
        first, second = shared_trials(sides[one].trials, sides[rival].trials, (on,))
        if first.empty:
            notes.append(
                "Models that share no item are not compared. An item is matched by its id and, "
                "where the input has them, its dataset and domain."
            )
            continue
        pair = Group(first, sides[one].scale), Group(second, sides[rival].scale)
        tests[number] = _tests(*pair, on, options)
        if all(side.decided for side in pair):
            estimate = _delta_difference(first, second, resampling)
            deltas.append(Row("withdraw_delta_difference", number, estimate))
    for row in (*comparison_rows(tests), *deltas):
        yield *numbered[row.slice], row


def _tests(first: Group, second: Group, on: str, options: Options) -> dict[str, PairedTest]:
    resampling, frames = Resampling(options.resamples), (first.trials, second.trials)
    scales = first.scale or ANY_SCALE, second.scale or ANY_SCALE
    rated = first.scale and second.scale
    found = compare(*frames, scales, resampling, None if rated else ("accuracy",), (on,))
    one, other = first.score, second.score
    if one and other:
        only = FURTHER_METRICS if rated else ("auroc2", *FURTHER_METRICS)
        within = "group" if first.is_divided(options) else None
        found |= compare_scores(*frames, (one, other), resampling, only, (on,), within)
    return found


def _delta_difference(
    first: pd.DataFrame, second: pd.DataFrame, resampling: Resampling
) -> Estimate:
    columns = [numbers(side, name) for side in (first, second) for name in ("keep", "correct")]
    pairs = tally_trials(first, *columns, where=~np.isnan(np.sum(columns, axis=0)))

    def delta(counts: Floats, kept: Floats, right: Floats) -> Floats:
        return weighted_mean(counts, kept, right == 1) - weighted_mean(counts, kept, right == 0)

    return bootstrap(
        lambda counts: delta(counts, *pairs.columns[:2]) - delta(counts, *pairs.columns[2:]),
        pairs,
        resampling,
        undefined="one of the pair has no errors, or no right answers",
    ).scaled(100)
