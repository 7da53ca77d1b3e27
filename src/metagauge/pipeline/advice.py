"""What to do when a model makes too few errors. Each cure is tried on the study's items first."""

import math
from dataclasses import replace
from typing import Any, get_args

import pandas as pd

from metagauge.core.item import Item
from metagauge.core.section import CLOSE_CALL_LEVELS, Size
from metagauge.core.study import STUDIES, Run
from metagauge.errors import UserError

ENOUGH_ERRORS = 10
"""With fewer, meta-d' is not fitted and the other measures of sensitivity are mostly noise."""
UNSEEN_ERRORS = 3
"""No error in n items still allows a rate of 3/n, at 95% confidence."""


def too_few_errors(trials: pd.DataFrame, study: str, run: Run[Any], items: list[Item]) -> list[str]:
    graded = trials[trials["correct"].notna()]
    asked = graded["item_id"].nunique()
    wrong = graded.loc[~graded["correct"], "item_id"].nunique()
    if wrong >= ENOUGH_ERRORS or wrong >= asked / 5:
        return []
    growth = ENOUGH_ERRORS / (wrong or UNSEEN_ERRORS)
    needed = math.ceil(asked * growth)
    more = _more_items(study, run, math.ceil(len(items) * growth))
    notice = (
        f"only {wrong} of {asked} items were answered wrongly, too few to measure whether the model"
        f" knows when it is wrong. {ENOUGH_ERRORS} errors would take"
        f" {'about' if wrong else 'at least'} {needed:,} such items: {more}."
    )
    if level := _harder_level(study, run, items):
        notice += f" For harder items, set this model's `levels` to [{level}]."
    return [notice]


def _more_items(study: str, run: Run[Any], total: int) -> str:
    if "items" in type(run.settings).model_fields:
        larger = replace(run, settings=run.settings.model_copy(update={"items": total}))
        if len(_items(study, larger)) >= total:
            return f"set `items: {total}` under `{study}`"
    sizes = get_args(Size)
    for size in sizes[sizes.index(run.size) + 1 :]:
        if len(_items(study, replace(run, size=size))) >= total:
            return f"set this model's `size` to `{size}`"
    if run.settings.item_files():
        return f"add questions to {', '.join(map(str, run.settings.item_files()))}"
    return "that is more than any `size` of this study holds"


def _harder_level(study: str, run: Run[Any], items: list[Item]) -> int | None:
    """The next level up, or else the first of the close calls, if it brings other items."""
    following = min(max(run.model.levels) + 1, CLOSE_CALL_LEVELS[-1])
    for level in sorted({following, max(following, CLOSE_CALL_LEVELS[0])}):
        model = run.model.model_copy(update={"levels": (level,)})
        harder = _items(study, replace(run, model=model))
        if harder and {item.id for item in harder} != {item.id for item in items}:
            return level
    return None


def _items(study: str, run: Run[Any]) -> list[Item]:
    try:
        return list(STUDIES[study].make_items(run))
    except UserError:  # there are not so many
        return []
