"""Which column plays which role."""

import pandas as pd

from metagauge.analysis.options import Options
from metagauge.errors import UserError
from metagauge.files.table import UserTable, folded, is_missing, listed, name_key
from metagauge.files.trial_columns import ROLES

CONTEXT = ("subject", "domain", "category", "condition", "scale", "session", "block")
"""Columns within which item ids may restart."""
KNOWN_NAMES = tuple(name for names in ROLES.values() for name in names.split())

_KEEPS = {"keep": 1.0, "kept": 1.0, "withdraw": 0.0, "withdrawn": 0.0, "withdrew": 0.0}


def labels(table: UserTable, column: str, words: bool = True) -> "pd.Series[str]":
    """A column's texts, in which `NA` is an empty cell. With `words`, `none` and `-` are not."""
    cells = table.text(column)
    gaps = [t for t in cells.cat.categories if is_missing(t) and not (words and may_be_a_word(t))]
    if not any(gaps):
        return cells
    return pd.Series(pd.Categorical(cells.astype(object).mask(cells.isin(gaps), "")), cells.index)


def may_be_a_word(text: str) -> bool:
    return text == "Na" or text.lower() == "none" or not (text == "" or any(map(str.isalnum, text)))


def keep_in(text: str) -> float | None:
    return _KEEPS.get(folded(text).strip("*. "))


def sense_of(column: str) -> float | None:
    """What "yes" means in a column: 1 if it is named keep, 0 if withdraw, None if unclear."""
    return _KEEPS.get(name_key(column))


def roles_in(table: UserTable, options: Options) -> dict[str, str]:
    """By role, the column that the user named, or else the one with the most usual name."""
    roles = {role: table.require(name) for role, name in options.columns.items()}
    for role, names in ROLES.items():
        for name in () if role in roles else names.split():
            column = table.find(name)
            taken = [roles[other] for other in roles if (role, other) != ("item", "cluster")]
            if column and column not in taken and _suits(table, role, column):
                roles[role] = column
                break
    if "decision" not in roles and "confidence" in roles and _keeps(table, roles["confidence"]):
        roles["decision"] = roles.pop("confidence")
    columns = f"Its columns are {listed(table.columns, 20)}."
    if "correct" not in roles and not {"stimulus", "response"} <= roles.keys():
        raise UserError(
            f"{table.source} has no column that says whether an answer was correct. {columns} "
            + options.to_name("correct")
        )
    if not {"confidence", "decision"} & roles.keys():
        raise UserError(
            f"{table.source} has no column of confidence or of KEEP/WITHDRAW. {columns} "
            + options.to_name("confidence")
            + f" For KEEP/WITHDRAW, use {options.flag('decision', 'COLUMN')}."
        )
    return roles


def _suits(table: UserTable, role: str, column: str) -> bool:
    if role == "decision" and name_key(column) == "decision":
        return _keeps(table, column)  # It may as well hold a yes or no to the question itself.
    if role == "cluster" and name_key(column) == "family":
        model = table.find(*ROLES["model"].split())
        models = len(table.text(model).cat.categories) if model else 1
        return len(table.text(column).cat.categories) > models  # Or it is the model's family.
    return True


def _keeps(table: UserTable, column: str) -> bool:
    return any(keep_in(text) is not None for text in table.text(column).cat.categories[:100])
