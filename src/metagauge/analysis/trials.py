"""From a user's table to trials."""

import re
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd

from metagauge.analysis.columns import CONTEXT, keep_in, sense_of
from metagauge.analysis.options import Options, Scale
from metagauge.analysis.scales import confidences
from metagauge.errors import UserError
from metagauge.files.table import UserTable, is_missing, listed, number_in, truth_in
from metagauge.grading.rules import grade
from metagauge.replies.choices import Choices

_LABELS = {"item": "item", "dataset": "dataset", "repeat": "repeat", "cluster": "family"}
_LONGEST_RESPONSE = 200


@dataclass
class Batch:
    """The trials of one file.

    Columns: model and correct; and as the file allows confidence, keep, key, answer, item, dataset,
    repeat, family, `by:<name>` for each grouping column and `context:<name>`.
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
            trials[name] = _present(table.text(roles[role]))
    for name in options.by:
        trials[f"by:{name}"] = table.text(table.require(name))
    context = {name: column for name in CONTEXT if (column := table.find(name))}
    for name, column in context.items():
        trials[f"context:{name}"] = table.text(column)
    for role, name in (("stimulus", "key"), ("response", "answer")):
        if role in roles:
            trials[name] = _present(table.text(roles[role])).map(_class_name, na_action="ignore")
    if "correct" in roles:
        advice = f"{options.to_name('correct')} {options.to_drop}"
        trials["correct"] = table.truths(roles["correct"], advice, lenient=options.drop_invalid)
    else:
        trials["correct"] = _graded(table, roles["stimulus"], roles["response"], options)
    scale = None
    if "confidence" in roles:
        groups = [
            roles.get("model"),
            roles.get("dataset"),
            *map(context.get, ("scale", "condition")),
        ]
        trials["confidence"], scale = confidences(
            table, roles["confidence"], list(filter(None, groups)), options
        )
    if "decision" in roles:
        trials["keep"] = _decisions(table, roles["decision"], options)
    if trials["correct"].isna().all():
        raise UserError(f"{table.source}: no row says whether its answer was correct.")
    return Batch(table.source, trials, scale, table.notes)


def count_unusable(batch: Batch) -> list[str]:
    """Say which rows count for nothing, or for accuracy alone."""
    trials = batch.trials
    graded = trials["correct"].notna()
    losses = {"dropped {}, with no usable correctness": ~graded}
    for column, what in (("confidence", "confidence"), ("keep", "KEEP/WITHDRAW")):
        if column in trials:
            usable = trials[column].notna()
            if column == "confidence" and batch.scale:
                usable = trials[column].between(*batch.scale)
            losses[f"dropped {{}} from the metrics of {what}, having none that is usable"] = (
                graded & ~usable
            )
    return [
        f"{batch.source}: {loss.format(f'{rows.sum():,} of {len(trials):,} rows')} "
        f"({listed(trials.index[rows])})."
        for loss, rows in losses.items()
        if rows.any()
    ]


def _present(cells: "pd.Series[str]") -> "pd.Series[str]":
    return cells.mask(cells == "")


def _class_name(text: str) -> str:
    """One spelling for a stimulus or response, so that `a` and `A`, or 1 and 1.0, are one class."""
    number = number_in(text)
    return text.casefold() if number is None else f"{number:.15g}"


def _models(
    table: UserTable, column: str | None, default: str, options: Options
) -> "pd.Series[Any]":
    if column is None:
        return pd.Series(default, index=table.frame.index, dtype="category")
    names = table.text(column)
    if (names == "").any():
        problem = f"it is empty. Fill it in every row. {options.to_name('model')}"
        raise table.fault((names == "").idxmax(), column, problem)
    return names


def _decisions(table: UserTable, column: str, options: Options) -> "pd.Series[float]":
    sense = sense_of(column)

    def read(text: str) -> float | None:
        truth = None if sense is None else truth_in(text)
        return keep_in(text) if truth is None else float(truth == sense)

    expected = f"KEEP or WITHDRAW. {options.to_name('decision')} {options.to_drop}"
    return table.values(column, read, expected, lenient=options.drop_invalid)


def _graded(table: UserTable, stimulus: str, response: str, options: Options) -> "pd.Series[float]":
    """Whether each response is its stimulus, for tables that do not say."""
    pairs = pd.DataFrame({"key": table.text(stimulus), "answer": table.text(response)})
    keys = set(pairs["key"].cat.categories) - {""}
    letters = Choices(()) if all(re.fullmatch("[A-Ja-j]", key) for key in keys) else None
    grades = {}
    for row, key, answer in pairs.drop_duplicates().itertuples():
        if "\n" in answer or len(answer) > _LONGEST_RESPONSE:
            problem = "this is a whole reply, not an answer that can be set against the key."
            raise table.fault(row, response, f"{problem} {options.to_name('correct')}")
        given = letters.named_by(answer) or "" if letters else answer
        if key and (given == key or not is_missing(given)):
            same = _class_name(given) == _class_name(key)
            grades[key, answer] = float(same or grade(given, key))
    if not any(grades.values()):
        raise UserError(
            f"{table.source}: no value of {response!r} matches its {stimulus!r}, so correctness "
            f"cannot be worked out. {options.to_name('correct')}"
        )
    table.notes.append(f"{table.source}: correct means that {response} matches {stimulus}.")
    found = [grades.get(pair, np.nan) for pair in zip(pairs["key"], pairs["answer"], strict=True)]
    return pd.Series(found, index=pairs.index)
