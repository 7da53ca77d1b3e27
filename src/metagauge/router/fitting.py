"""From a table of trials to a router's profile."""

from dataclasses import replace
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd

from metagauge.core.estimate import Floats, Ints, counted
from metagauge.errors import UserError
from metagauge.router.profile import TOLERANCE, DomainRule, RouterProfile
from metagauge.router.thresholds import NONE, STEPS, choose, first_step, let_through

_COLUMNS = ("domain", "confidence", "correct")
_GRADES = {"true": 1.0, "yes": 1.0, "false": 0.0, "no": 0.0}


def fit_profile(
    frame: pd.DataFrame, target: float, level: float, per_domain: bool
) -> RouterProfile:
    for name, value, example in (("target_error", target, 0.05), ("level", level, 0.9)):
        if not isinstance(value, Real) or not 0 < value < 1:
            raise UserError(f"`{name}` is {value!r}. Give a fraction, such as {example}.")
    if level < 0.5:
        raise UserError(f"`level` is {level!r}. It is the chance that the target holds: say 0.9.")
    names, cells = count_trials(frame)
    if not names:
        raise UserError("There are no graded trials to fit the router on.")
    trials, errors = cumulative(cells[None])
    choice = choose(trials, errors, float(target), float(level), per_domain)
    passed, passed_errors = (let_through(counts, choice.step)[0] for counts in (trials, errors))
    rules = {
        name: DomainRule(
            threshold=None if step == NONE else float(STEPS[step]),
            pooled=bool(choice.pooled[0, at]),
            without_confidence=bool(choice.without_confidence[0, at]),
            trials=int(trials[0, at, -1]),
            errors=int(errors[0, at, -1]),
            passed_trials=int(passed[at]),
            passed_errors=int(passed_errors[at]),
        )
        for at, (name, step) in enumerate(zip(names, choice.step[0], strict=True))
    }
    return RouterProfile(float(target), float(level), bool(per_domain), rules)


def profile_json(trials: pd.DataFrame, scale: tuple[float, float], about: str) -> str:
    """The profile of a model's own trials, at 5% error. With none graded, it escalates all."""
    target, level = 0.05, 0.9
    profile = RouterProfile(target, level, False, {})
    if len(trials) and trials["correct"].notna().any():
        order = [name for name in ("repeat", "item_id") if name in trials]
        # Repeats of an item are not independent evidence.
        once = trials.dropna(subset="correct").sort_values(order).drop_duplicates("item_id")
        shares = (once["confidence"] - scale[0]) / (scale[1] - scale[0])
        profile = fit_profile(once.assign(confidence=shares), target, level, False)
    return replace(profile, about=about).to_json()


def count_trials(frame: pd.DataFrame) -> tuple[list[str], Ints]:
    """The domains, and the graded trials by (domain, first step passed, right or wrong)."""
    if not isinstance(frame, pd.DataFrame):
        raise UserError(f"The trials should be a pandas DataFrame, not {type(frame).__name__}.")
    for name in _COLUMNS:
        if list(frame.columns).count(name) != 1:
            found = ", ".join(map(str, frame.columns)) or "none"
            raise UserError(f"The trials need one column called `{name}`. They have: {found}.")
    correct, confidence = _numbers(frame["correct"], _GRADES), _numbers(frame["confidence"], {})
    graded = frame["correct"].notna().to_numpy()
    _refuse(frame["correct"], graded & ~np.isin(correct, (0, 1)), "true, false, 1 or 0")
    _refuse(
        frame["confidence"],
        frame["confidence"].notna() & ~((confidence >= 0) & (confidence <= 1 + TOLERANCE)),
        "a number from 0 to 1 (divide percentages by 100)",
    )
    _refuse(frame["domain"], graded & frame["domain"].isna(), "the name of a domain")
    domain, names = pd.factorize(frame["domain"][graded].astype(str), sort=True)
    cells = np.zeros((len(names), len(STEPS), 2), dtype=np.intp)
    np.add.at(cells, (domain, first_step(confidence[graded]), (correct[graded] == 0) * 1), 1)
    return list(names), cells


def cumulative(cells: Ints) -> tuple[Ints, Ints]:
    """The trials and the errors that each step lets through."""
    errors = cells[..., 1].cumsum(axis=-1)
    return cells[..., 0].cumsum(axis=-1) + errors, errors


def doubts(frame: pd.DataFrame) -> list[str]:
    """What was left out of the trials, and what in them would void the guarantee."""
    found = []
    if ungraded := int(frame["correct"].isna().sum()):
        found.append(f"Left out: {counted(ungraded, 'trial')} with nothing in `correct`.")
    if "model" in frame and (models := frame["model"].nunique()) > 1:
        found.append(f"The trials are of {models} models. Fit a router for each.")
    elif "item_id" in frame:
        repeats = int(frame.dropna(subset="item_id").duplicated(["domain", "item_id"]).sum())
        if repeats:
            found.append(
                f"An earlier `item_id` of the same domain recurs in {counted(repeats, 'trial')}. "
                "The guarantee needs independent trials: keep one for each question."
            )
    return found


def _numbers(column: "pd.Series[Any]", words: dict[str, float]) -> Floats:
    """NaN where a value is missing or unreadable."""
    if not pd.api.types.is_numeric_dtype(column):
        text = column.astype(str).str.strip().str.lower()
        column = pd.to_numeric(text, errors="coerce").fillna(text.map(words))
    return column.to_numpy(dtype=float, na_value=np.nan)


def _refuse(column: "pd.Series[Any]", bad: Any, wanted: str) -> None:
    if len(rows := column[np.asarray(bad, dtype=bool)]):
        raise UserError(
            f"Column `{column.name}`, row {rows.index[0]}: {rows.tolist()[0]!r} should be {wanted}."
            + (f" So should {counted(len(rows) - 1, 'other row')}." if len(rows) > 1 else "")
        )
