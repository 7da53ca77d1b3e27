"""From a user's table to trials."""

from dataclasses import dataclass, field
from typing import Any

import pandas as pd

from metagauge.analysis.columns import CONTEXT, keep_in, labels, sense_of
from metagauge.analysis.options import Options, Scale
from metagauge.analysis.responses import classes, graded
from metagauge.analysis.scales import confidences
from metagauge.errors import UserError
from metagauge.files.table import UserTable, listed, name_key, truth_in

_LABELS = {"item": "item", "dataset": "dataset", "repeat": "repeat", "cluster": "family"}
_LABELS |= {"first": "keep_first", "version": "served_model"}
_RATINGS = {"confidence": "confidence", "score": "confidence", "keep": "KEEP/WITHDRAW"}


@dataclass
class Batch:
    """The trials of one file.

    Columns: model and correct; and as the file allows confidence, keep, key, answer, item, dataset,
    repeat, family, keep_first, served_model, `by:<name>` for each column to slice by,
    `context:<name>`, and `within<place>` for each of `Options.grouping`. A confidence that is no
    probability is `score`, in which higher is surer.
    """

    source: str
    trials: pd.DataFrame
    scale: Scale | None
    notes: list[str] = field(default_factory=list)


def batch_of(
    table: UserTable, roles: dict[str, str], default_model: str, options: Options
) -> Batch:
    trials = pd.DataFrame(index=table.frame.index)
    trials["model"] = _models(table, roles.get("model"), default_model, options)
    for role, name in _LABELS.items():
        if role in roles:
            cells = labels(table, roles[role], words=role != "cluster")
            trials[name] = cells.mask(cells == "")
    for name in options.by:
        trials[f"by:{name}"] = labels(table, table.require(name))
    for place, name in enumerate(options.grouping):
        named = options.within or options.by
        found = [c for c in table.columns if name_key(c) == name and c not in roles.values()]
        if named or len(found) == 1:
            trials[f"within{place}"] = labels(table, table.require(name))
    context = {name: column for name in CONTEXT if (column := table.find(name))}
    for name, column in context.items():
        trials[f"context:{name}"] = labels(table, column)
    trials = trials.assign(**classes(table, roles))
    if "correct" in roles:
        advice = f"{options.to_name('correct')} {options.to_drop}"
        trials["correct"] = table.truths(roles["correct"], advice, lenient=options.drop_invalid)
    else:
        trials["correct"] = graded(table, roles, options)
    scale = None
    if options.surer:
        trials["score"] = _scores(table, roles.get("confidence"), options)
    elif "confidence" in roles:
        groups = (*map(roles.get, ("model", "dataset")), *map(context.get, ("scale", "condition")))
        trials["confidence"], scale = confidences(table, roles["confidence"], groups, options)
    if "decision" in roles:
        trials["keep"] = _decisions(table, roles["decision"], options)
    if trials["correct"].isna().all():
        raise UserError(f"{table.source}: no row says whether its answer was correct.")
    rated = trials.filter(items=list(_RATINGS)).notna().any(axis=1)
    if rated.any() and not (rated & trials["correct"].notna()).any():
        raise UserError(
            f"{table.source}: no row has both a correctness and a confidence or decision. They "
            "seem to be on separate rows, as jsPsych writes each screen. Join each answer's row "
            "and its rating's row into one."
        )
    return Batch(table.source, trials, scale, table.notes)


def count_unusable(batch: Batch) -> list[str]:
    """Say which rows count for nothing, or for accuracy alone."""
    trials = batch.trials
    usable_grade = trials["correct"].notna()
    losses = {"dropped {}, with no usable correctness": ~usable_grade}
    for column, what in _RATINGS.items():
        if column in trials:
            usable = trials[column].notna()
            if column == "confidence" and batch.scale:
                usable = trials[column].between(*batch.scale)
            losses[f"dropped {{}} from the metrics of {what}, having none that is usable"] = (
                usable_grade & ~usable
            )
    return [
        f"{batch.source}: {loss.format(f'{rows.sum():,} of {len(trials):,} rows')} "
        f"({listed(trials.index[rows])})."
        for loss, rows in losses.items()
        if rows.any()
    ]


def _models(
    table: UserTable, column: str | None, default: str, options: Options
) -> "pd.Series[Any]":
    if column is None:
        return pd.Series(default, index=table.frame.index, dtype="category")
    names = labels(table, column)
    if (names == "").any():
        problem = f"it is empty. Fill it in every row. {options.to_name('model')}"
        raise table.fault((names == "").idxmax(), column, problem)
    return names


def _scores(table: UserTable, column: str | None, options: Options) -> "pd.Series[float]":
    if column is None:
        raise UserError(f"{table.source} has no column of scores. {options.to_name('confidence')}")
    advice = f"{options.to_name('confidence')} {options.to_drop}"
    values = table.numbers(column, advice, lenient=options.drop_invalid)
    table.notes.append(
        f"{table.source}: {column!r} is a score in which {options.surer} is surer. It is no "
        "probability, so it has only the rank and the recalibrated metrics."
    )
    return values if options.surer == "higher" else -values


def _decisions(table: UserTable, column: str, options: Options) -> "pd.Series[float]":
    sense = sense_of(column)

    def read(text: str) -> float | None:
        truth = None if sense is None else truth_in(text)
        return keep_in(text) if truth is None else float(truth == sense)

    expected = f"KEEP or WITHDRAW. {options.to_name('decision')} {options.to_drop}"
    return table.values(column, read, expected, lenient=options.drop_invalid)
