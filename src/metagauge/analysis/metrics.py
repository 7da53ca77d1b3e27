"""The metrics table for pooled trials: each model and slice, and their comparisons."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import pandas as pd

from metagauge.analysis.checks import checked
from metagauge.analysis.comparisons import (
    ANY_SCALE,
    MOST_SLICED_COMPARISONS,
    Groups,
    Side,
    compared,
    decided,
    group_pairs,
    model_pairs,
)
from metagauge.analysis.options import Options, scale_text
from metagauge.analysis.pooling import Pool
from metagauge.analysis.scores import score_estimates
from metagauge.checks.across_models import with_warnings
from metagauge.checks.findings import Checked
from metagauge.checks.versions import by_version
from metagauge.core.estimate import Estimate
from metagauge.core.metric_table import MetricTable, Row, rows_for, rows_of
from metagauge.core.slice import ALL, Slice
from metagauge.errors import UserError
from metagauge.files.table import listed
from metagauge.measures.basic import rate
from metagauge.measures.confidence import confidence_metrics
from metagauge.measures.withdrawal import withdrawal_metrics
from metagauge.stats.bootstrap import Resampling

STUDY, ORIGIN = "analyze", "imported"
MOST_GROUPS = 5_000
_MEASURED = (
    *("correct", "confidence", "keep", "key", "answer", "item_id", "family", "pair"),
    *("keep_first", "served_model", "score", "group", "pair_across"),
)
_NEED_THE_SCALE = (
    *("mean_confidence", "ece", "brier", "smooth_ece", "brier_miscalibration"),
    *("round_share", "violation_rate"),
)


@dataclass(frozen=True)
class Analysis:
    metrics: MetricTable
    notes: list[str]
    groups: Groups


def analysis_of(pool: Pool, options: Options) -> Analysis:
    groups = _groups(pool.trials, options)
    resampling, notes = Resampling(options.resamples), list(pool.notes)
    pairs = model_pairs(pool, list(groups[ALL]), options, notes)
    rows: dict[str, list[Row]] = {model: [] for model in groups[ALL]}
    checks = {
        where: {model: checked(trials, pool.scales.get(model)) for model, trials in models.items()}
        for where, models in groups.items()
    }
    for where, models in groups.items():
        for model, trials in models.items():
            own = checks[where][model].noted(rows_of(_estimates(trials, model, pool, options)))
            rows[model] += [row.within(where) for row in own]
    for model, check in checks[ALL].items():
        rows[model] += check.rows(resampling)
        notes += [f"Check {model}: it {finding.caveat}." for finding in check.findings]
        for version, trials in by_version(groups[ALL][model]).items():
            found = rows_of(_estimates(trials, model, pool, options), Slice(version=version))
            rows[model] += checked(trials, pool.scales.get(model)).noted(found)
    slices = list(groups)
    if len(groups) > 1 and len(pairs) * len(groups) > MOST_SLICED_COMPARISONS:
        slices = [ALL]
        notes.append("Models are compared over all trials only: the slices are too many.")
    for where in slices:
        sides = {model: Side(part, pool.scales.get(model)) for model, part in groups[where].items()}
        for model, other, bare in compared(sides, pairs, "pair", options, notes):
            row = bare._replace(model=model, slice=Slice(versus=other))
            row = with_warnings(row, checks[where], ())
            # The user's own column may be called `versus` too.
            rival = Slice(versus_model=row.slice["versus"]) if "versus" in where else row.slice
            rows[model].append(row._replace(slice=where | rival))
    for row in _between_groups(groups, checks, pool, options, notes):
        rows[row.model].append(row)
    named = (row for model, own in rows.items() for row in rows_for(ORIGIN, model, own))
    return Analysis(MetricTable(named, STUDY), list(dict.fromkeys(notes)), groups)


def _groups(trials: pd.DataFrame, options: Options) -> Groups:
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
    groups: Groups = {}
    for columns in ([], by) if by else ([],):
        parts = measured.groupby([trials[name] for name in (*columns, "model")], observed=True)
        for (*values, model), part in sorted(parts, key=lambda group: tuple(map(str, group[0]))):
            where = Slice(dict(zip(options.by, values, strict=False)))
            groups.setdefault(where, {})[str(model)] = part
    return groups


def _between_groups(
    groups: Groups,
    checks: dict[Slice, dict[str, Checked]],
    pool: Pool,
    options: Options,
    notes: list[str],
) -> Iterator[Row]:
    for model, pairs in group_pairs(groups, options, notes).items():
        scale = pool.scales.get(model)
        sides = {where: Side(groups[where][model], scale) for pair in pairs for where in pair}
        for where, other, bare in compared(sides, pairs, "pair_across", options, notes):
            row = bare._replace(model=model, slice=ALL)
            row = checks[other][model].warned(checks[where][model].warned(row))
            rival = {f"versus_{name}": other[name] for name in other if other[name] != where[name]}
            yield row._replace(slice=where | rival)


def _estimates(
    trials: pd.DataFrame, model: str, pool: Pool, options: Options
) -> dict[str, Estimate]:
    found = {"accuracy": rate(trials, "correct")}
    scale = pool.scales.get(model)
    if scale or not (decided(trials) or "score" in trials):
        found = confidence_metrics(trials, scale or ANY_SCALE, Resampling(options.resamples))
    found |= score_estimates(trials, scale, pool.grouped_by, options)
    if scale:
        stated = f"scale {scale_text(scale)}"
        found |= {name: found[name].noted(stated) for name in _NEED_THE_SCALE}
    if decided(trials):
        found |= withdrawal_metrics(trials)
    if dropped := int(trials["correct"].isna().sum()):
        found["accuracy"] = found["accuracy"].noted(f"{dropped} dropped, with no correctness")
    return found
