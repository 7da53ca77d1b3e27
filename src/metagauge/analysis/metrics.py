"""The metrics table for pooled trials: each model and slice, and their comparisons."""

from dataclasses import dataclass

import numpy as np

from metagauge.analysis.comparisons import (
    MOST_SLICED_COMPARISONS,
    compared,
    group_pairs,
    model_pairs,
)
from metagauge.analysis.group import Group, Groups
from metagauge.analysis.options import Options
from metagauge.analysis.pooling import Pool
from metagauge.checks.across_models import with_warnings
from metagauge.checks.versions import by_version
from metagauge.core.metric_table import MetricTable, Row, rows_for
from metagauge.core.slice import ALL, Slice
from metagauge.errors import UserError
from metagauge.files.table import listed
from metagauge.stats.bootstrap import Resampling

STUDY, ORIGIN = "analyze", "imported"
MOST_GROUPS = 5_000
_MEASURED = (
    *("correct", "confidence", "keep", "key", "answer", "item_id", "family", "pair"),
    *("keep_first", "served_model", "score", "group", "pair_across"),
)


@dataclass(frozen=True)
class Analysis:
    metrics: MetricTable
    notes: list[str]
    groups: Groups


def analysis_of(pool: Pool, options: Options) -> Analysis:
    groups = _groups(pool, options)
    resampling, notes = Resampling(options.resamples), list(pool.notes)
    pairs = model_pairs(pool, list(groups[ALL]), options, notes)
    rows: dict[str, list[Row]] = {model: [] for model in groups[ALL]}
    for where, models in groups.items():
        for model, group in models.items():
            rows[model] += [row.within(where) for row in group.rows(pool.grouped_by, options)]
    for model, group in groups[ALL].items():
        rows[model] += group.checked.rows(resampling)
        notes += [f"Check {model}: it {finding.caveat}." for finding in group.checked.findings]
        for version, trials in by_version(group.trials).items():
            where = Slice(version=version)
            rows[model] += Group(trials, group.scale).rows(pool.grouped_by, options, where)
    slices = list(groups)
    if len(groups) > 1 and len(pairs) * len(groups) > MOST_SLICED_COMPARISONS:
        slices = [ALL]
        notes.append("Models are compared over all trials only: the slices are too many.")
    for where in slices:
        checks = {model: group.checked for model, group in groups[where].items()}
        for model, other, bare in compared(groups[where], pairs, "pair", options, notes):
            row = bare._replace(model=model, slice=Slice(versus=other))
            row = with_warnings(row, checks, ())
            # The user's own column may be called `versus` too.
            rival = Slice(versus_model=row.slice["versus"]) if "versus" in where else row.slice
            rows[model].append(row._replace(slice=where | rival))
    for model, own_pairs in group_pairs(groups, options, notes).items():
        sides = {where: groups[where][model] for pair in own_pairs for where in pair}
        for where, versus, bare in compared(sides, own_pairs, "pair_across", options, notes):
            row = bare._replace(model=model, slice=ALL)
            row = sides[versus].checked.warned(sides[where].checked.warned(row))
            rival = Slice({f"versus_{k}": v for k, v in versus.items() if v != where[k]})
            rows[model].append(row._replace(slice=where | rival))
    named = (row for model, own in rows.items() for row in rows_for(ORIGIN, model, own))
    return Analysis(MetricTable(named, STUDY), list(dict.fromkeys(notes)), groups)


def _groups(pool: Pool, options: Options) -> Groups:
    trials, by = pool.trials, [f"by:{name}" for name in options.by]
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
            groups.setdefault(where, {})[str(model)] = Group(part, pool.scales.get(str(model)))
    return groups
