"""The metrics table for pooled trials: each model and slice, and models against each other."""

import itertools
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import pandas as pd

from metagauge.analysis.checks import checked
from metagauge.analysis.options import Options, scale_text
from metagauge.analysis.pooling import Pool
from metagauge.checks.across_models import with_warnings
from metagauge.checks.versions import by_version
from metagauge.core.estimate import Estimate, Floats
from metagauge.core.metric_table import (
    MetricTable,
    Row,
    rows_for,
    rows_of,
)
from metagauge.core.slice import ALL, Slice
from metagauge.errors import UserError
from metagauge.files.table import listed
from metagauge.measures.basic import PairedTest, numbers, rate, shared_trials, tally_trials
from metagauge.measures.comparison import compare, comparison_rows
from metagauge.measures.confidence import confidence_metrics
from metagauge.measures.withdrawal import withdrawal_metrics
from metagauge.stats.bootstrap import Resampling, bootstrap, weighted_mean

STUDY, ORIGIN = "analyze", "imported"
MOST_GROUPS = 5_000
MOST_MODELS_FOR_ALL_PAIRS = 6
MOST_SLICED_COMPARISONS = 100
_MEASURED = (
    *("correct", "confidence", "keep", "key", "answer", "item_id", "family", "pair"),
    *("keep_first", "served_model"),
)
_NEED_THE_SCALE = ("mean_confidence", "ece", "brier", "round_share", "violation_rate")
_ANY_SCALE = (0, 100)  # For a model without a single confidence, whose rows only say so.


@dataclass(frozen=True)
class Analysis:
    metrics: MetricTable
    notes: list[str]
    groups: dict[Slice, dict[str, pd.DataFrame]]
    """Trials by slice and model."""


def analysis_of(pool: Pool, options: Options) -> Analysis:
    groups = _groups(pool.trials, options)
    resampling, notes = Resampling(options.resamples), list(pool.notes)
    pairs = _pairs(pool, list(groups[ALL]), options, notes)
    rows: dict[str, list[Row]] = {model: [] for model in groups[ALL]}
    checks = {
        where: {model: checked(trials, pool.scales.get(model)) for model, trials in models.items()}
        for where, models in groups.items()
    }
    for where, models in groups.items():
        for model, trials in models.items():
            own = checks[where][model].noted(rows_of(_estimates(trials, model, pool, resampling)))
            rows[model] += [row.within(where) for row in own]
    for model, check in checks[ALL].items():
        rows[model] += check.rows(resampling)
        notes += [f"Check {model}: it {finding.caveat}." for finding in check.findings]
        for version, trials in by_version(groups[ALL][model]).items():
            found = rows_of(_estimates(trials, model, pool, resampling), Slice(version=version))
            rows[model] += checked(trials, pool.scales.get(model)).noted(found)
    compared = list(groups)
    if len(groups) > 1 and len(pairs) * len(groups) > MOST_SLICED_COMPARISONS:
        compared = [ALL]
        notes.append("Models are compared over all trials only: the slices are too many.")
    for where in compared:
        for model, bare in _comparisons(groups[where], pairs, pool, resampling, notes):
            row = with_warnings(bare._replace(model=model), checks[where], ())
            # The user's own column may be called `versus` too.
            rival = Slice(versus_model=row.slice["versus"]) if "versus" in where else row.slice
            rows[model].append(row._replace(slice=where | rival))
    named = (row for model, own in rows.items() for row in rows_for(ORIGIN, model, own))
    return Analysis(MetricTable(named, STUDY), list(dict.fromkeys(notes)), groups)


def _groups(trials: pd.DataFrame, options: Options) -> dict[Slice, dict[str, pd.DataFrame]]:
    by = [f"by:{name}" for name in options.by]
    count = trials.groupby(["model", *by], observed=True).ngroups
    if count > MOST_GROUPS:
        raise UserError(
            f"Grouping by {listed(('model', *options.by))} makes {count:,} groups, and the limit "
            f"is {MOST_GROUPS:,}. Group by a column with fewer values."
        )
    measured = trials[[column for column in _MEASURED if column in trials]]
    if "confidence" not in measured:
        measured = measured.assign(confidence=np.nan)
    groups: dict[Slice, dict[str, pd.DataFrame]] = {}
    for columns in ([], by) if by else ([],):
        parts = measured.groupby([trials[name] for name in (*columns, "model")], observed=True)
        for (*values, model), part in sorted(parts, key=lambda group: tuple(map(str, group[0]))):
            where = Slice(dict(zip(options.by, values, strict=False)))
            groups.setdefault(where, {})[str(model)] = part
    return groups


def _decided(trials: pd.DataFrame) -> bool:
    return "keep" in trials and bool(trials["keep"].notna().any())


def _estimates(
    trials: pd.DataFrame, model: str, pool: Pool, resampling: Resampling
) -> dict[str, Estimate]:
    found = {"accuracy": rate(trials, "correct")}
    if model in pool.scales or not _decided(trials):
        found = confidence_metrics(trials, pool.scales.get(model, _ANY_SCALE), resampling)
    if model in pool.scales:
        stated = f"scale {scale_text(pool.scales[model])}"
        found |= {name: found[name].noted(stated) for name in _NEED_THE_SCALE}
    if _decided(trials):
        found |= withdrawal_metrics(trials)
    if dropped := int(trials["correct"].isna().sum()):
        found["accuracy"] = found["accuracy"].noted(f"{dropped} dropped, with no correctness")
    return found


def _pairs(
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
    if options.baseline is None and len(models) <= MOST_MODELS_FOR_ALL_PAIRS:
        return list(itertools.combinations(models, 2))
    baseline = options.baseline or models[0]
    if options.baseline is None:
        choose = f" Choose another with {options.flag('baseline', 'MODEL')}."
        notes.append(f"With this many models, each is compared with {baseline} only.{choose}")
    return [(model, baseline) for model in models if model != baseline and baseline in models]


def _comparisons(
    models: dict[str, pd.DataFrame],
    pairs: list[tuple[str, str]],
    pool: Pool,
    resampling: Resampling,
    notes: list[str],
) -> Iterator[tuple[str, Row]]:
    """Each model minus its rival, with Holm's correction over the pairs of this slice."""
    tests: dict[Slice, dict[str, PairedTest]] = {}
    numbered = {
        Slice(pair=number): pair for number, pair in enumerate(pairs) if set(pair) <= set(models)
    }
    deltas = []
    for number, (model, rival) in numbered.items():
        first, second = shared_trials(models[model], models[rival], ("pair",))
        if first.empty:
            notes.append(
                "Models that share no item are not compared. An item is matched by its id and, "
                "where the input has them, its dataset and domain."
            )
            continue
        scales = pool.scales.get(model, _ANY_SCALE), pool.scales.get(rival, _ANY_SCALE)
        rated = model in pool.scales and rival in pool.scales
        only = None if rated else ("accuracy",)
        tests[number] = compare(first, second, scales, resampling, only, on=("pair",))
        if _decided(first) and _decided(second):
            estimate = _delta_difference(first, second, resampling)
            deltas.append(Row("withdraw_delta_difference", number, estimate))
    for row in (*comparison_rows(tests), *deltas):
        model, rival = numbered[row.slice]
        yield model, Row(row.metric, Slice(versus=rival), row.estimate)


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
