"""Setting responses against stimuli, or answers against keys, in a table of trials."""

import re

import numpy as np
import pandas as pd

from metagauge.analysis.columns import labels
from metagauge.analysis.options import Options
from metagauge.errors import UserError
from metagauge.files.table import UserTable, is_missing, listed, name_key, number_in
from metagauge.grading.rules import grade
from metagauge.items.questions.keys import right_answers
from metagauge.items.questions.options import list_in
from metagauge.replies.choices import Choices

_LONGEST_RESPONSE = 200
_MOST_CLASSES = 12
_ITEMS_A_CLASS = 5  # With fewer, the keys are those of a quiz, and not a task's classes.
_NEAR = 0.2  # of the usual distance between stimuli
_SIDES = {"stimulus": "key", "response": "answer"}


def classes(table: UserTable, roles: dict[str, str]) -> dict[str, "pd.Series[str]"]:
    """`key` and `answer` in one spelling, so that `a` and `A`, or 1 and 1.0, are one class."""
    sides = _sides(table, roles).items()
    return {name: cells.map(_class_name, na_action="ignore") for name, cells in sides}


def graded(table: UserTable, roles: dict[str, str], options: Options) -> "pd.Series[float]":
    """Whether each response is its stimulus, for tables that do not say."""
    stimulus, response = roles["stimulus"], roles["response"]
    aliases = labels(table, roles["aliases"]) if "aliases" in roles else ""
    rows = pd.DataFrame(_sides(table, roles)).assign(aliases=aliases).dropna()
    lettered = all(re.fullmatch("[A-Ja-j]", key) for key in rows["key"].unique())
    distinct = rows.drop_duplicates()
    grades = []
    for row, key, answer, others in distinct.itertuples():
        if "\n" in answer or len(answer) > _LONGEST_RESPONSE:
            problem = "this is a whole reply, not an answer that can be set against the key."
            raise table.fault(row, response, f"{problem} {options.to_name('correct')}")
        given = Choices(()).named_by(answer) if lettered else answer
        keys = [*right_answers(key), *filter(None, list_in(others))]
        same = (
            given
            and keys
            and (_class_name(given) == _class_name(key) or grade(given, keys[0], keys[1:]))
        )
        grades.append(float(bool(same)) if given and keys else np.nan)
    found = rows.merge(distinct.assign(correct=grades), how="left").set_axis(rows.index)
    items = table.text(roles["item"]).nunique() if "item" in roles else None
    if doubt := _doubt(found.dropna(), stimulus, items):
        raise UserError(
            f"{table.source}: correctness cannot be worked out from {response!r} and "
            f"{stimulus!r}, since {doubt}. Add a column `correct`. {options.to_name('correct')}"
        )
    table.notes.append(f"{table.source}: correct means that {response} matches {stimulus}.")
    return found["correct"].reindex(table.frame.index)


def _sides(table: UserTable, roles: dict[str, str]) -> dict[str, "pd.Series[str]"]:
    """A word such as `none` is a class where both sides use it, and else a missing value."""
    sides = {name: labels(table, roles[role]) for role, name in _SIDES.items() if role in roles}
    texts = [set(cells.cat.categories) for cells in sides.values()]
    gaps = {
        text
        for text in set().union(*texts)
        if is_missing(text) and text != "Na" and not all(text in each for each in texts)
    }
    return {name: cells.mask(cells.isin({"", *gaps})) for name, cells in sides.items()}


def _class_name(text: str) -> str:
    number = number_in(text)
    return text.casefold() if number is None else f"{number:.15g}"


def _doubt(rows: pd.DataFrame, stimulus: str, items: int | None) -> str:
    """Why the responses and the stimuli seem not to be one set of classes, if they do."""
    if not rows["correct"].any():
        return "no value of the one matches the other"
    keys, answers = (rows[side].map(_class_name).astype(object) for side in ("key", "answer"))
    count = keys.nunique()
    if count <= min(_MOST_CLASSES, (items or len(rows)) / _ITEMS_A_CLASS):
        never_given = ~keys.isin([*answers.unique(), *keys[rows["correct"] == 1].unique()])
        foreign = ~answers.isin(keys.unique()) & (rows["correct"] == 0)
        if never_given.any() and foreign.mean() > 0.25 / count and answers.nunique() <= count + 1:
            used = (listed(sorted(side.unique()), _MOST_CLASSES) for side in (answers, keys))
            return "they are not one set of classes ({} against {})".format(*used)
    numbers = [pd.to_numeric(side, errors="coerce") for side in (keys, answers)]
    if count > _MOST_CLASSES and rows["correct"].mean() < 0.5 and not pd.concat(numbers).hasnans:
        spread = numbers[0].quantile(0.75) - numbers[0].quantile(0.25)
        near = (numbers[0] - numbers[1]).abs().median() < _NEAR * spread
        if name_key(stimulus).startswith("stim") or (near and not items):
            return "they are not one set of classes, but seem to be estimates of a quantity"
    return ""
