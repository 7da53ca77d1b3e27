"""From a table of trials to a router's profile."""

from collections.abc import Sequence
from dataclasses import replace
from numbers import Real
from typing import cast, get_args

import numpy as np
import pandas as pd

from metagauge.core.estimate import Floats, Ints
from metagauge.errors import UserError
from metagauge.router.columns import Columns
from metagauge.router.profile import DomainRule, RouterProfile
from metagauge.router.scoring import COMBINED, STATED, Curve, Sigmoid, Signal
from metagauge.router.shortfall import shortfall
from metagauge.router.thresholds import NONE, STEPS, choose, first_step, let_through
from metagauge.stats.combination import Combination
from metagauge.stats.recalibration import Isotonic, Method, fit_recalibration

TARGET, LEVEL = 0.05, 0.9
"""Of the profiles that a run writes."""
_ONE_IN = 3
"""So many trials give one to the weights of a combination, and the rest to its threshold."""


def fit_profile(
    columns: Columns,
    target: float = TARGET,
    level: float = LEVEL,
    per_domain: bool = False,
    recalibration: str | None = None,
) -> RouterProfile:
    for name, value, example in (("target_error", target, 0.05), ("level", level, 0.9)):
        if not isinstance(value, Real) or not 0 < value < 1:
            raise UserError(f"`{name}` is {value!r}. Give a fraction, such as {example}.")
    if level < 0.5:
        raise UserError(f"`level` is {level!r}. It is the chance that the target holds: say 0.9.")
    if columns.trials.empty:
        raise UserError("There are no graded trials to fit the router on.")
    signal, unseen = Signal(columns.signals[0], columns.scale), columns.trials
    if len(columns.signals) > 1:
        signal, unseen = _combination(columns.trials, columns.signals, columns.scale)
    raw = unseen[signal.inputs].to_numpy().tolist()
    scores = np.array([signal.score(dict(zip(signal.inputs, row, strict=True))) for row in raw])
    names, cells = count_trials(unseen.assign(confidence=scores))
    trials, errors = cumulative(cells[None])
    promise = float(target), float(level), bool(per_domain)
    choice = choose(trials, errors, *promise)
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
    needed, advice = None, ""
    if (choice.step == NONE).all():
        needed, advice = shortfall(trials, errors, *promise, len(columns.trials) - len(unseen))
    return RouterProfile(
        *promise,
        rules,
        by_domain=bool((columns.trials["domain"] != "").any()),
        signal=signal,
        recalibration=_recalibration(scores, unseen, recalibration),
        trials_needed=needed,
        advice=advice,
    )


def once_each(trials: pd.DataFrame, unit: str = "item_id") -> pd.DataFrame:
    """One graded trial of each unit, since its repeats are not independent evidence."""
    order = [name for name in ("repeat", "item_id") if name in trials]
    return trials.dropna(subset="correct").sort_values(order).drop_duplicates(unit)


def profile_json(trials: pd.DataFrame, scale: tuple[float, float], about: str) -> str:
    """The profile of a model's stated confidence, from 0 to 1. With no grades, it escalates all."""
    profile = RouterProfile(TARGET, LEVEL, False, {})
    if len(trials) and len(once := once_each(trials)):
        shares = (once["confidence"] - scale[0]) / (scale[1] - scale[0])
        profile = fit_profile(Columns(once.assign(confidence=shares), STATED, None))
    return replace(profile, about=about).to_json()


def count_trials(trials: pd.DataFrame) -> tuple[list[str], Ints]:
    """The domains, and the graded trials by (domain, first step passed, right or wrong)."""
    graded = trials.dropna(subset="correct")
    domain, names = pd.factorize(graded["domain"].astype(str), sort=True)
    step = first_step(graded["confidence"].to_numpy(dtype=float, na_value=np.nan))
    cells = np.zeros((len(names), len(STEPS), 2), dtype=np.intp)
    np.add.at(cells, (domain, step, 1 - graded["correct"].to_numpy(dtype=int)), 1)
    return list(names), cells


def cumulative(cells: Ints) -> tuple[Ints, Ints]:
    """The trials and the errors that each step lets through."""
    errors = cells[..., 1].cumsum(axis=-1)
    return cells[..., 0].cumsum(axis=-1) + errors, errors


def _combination(
    trials: pd.DataFrame, names: Sequence[str], scale: tuple[float, float]
) -> tuple[Signal, pd.DataFrame]:
    """The combined signal, and the trials that it has not seen, which alone may certify it."""
    if len(trials) < _ONE_IN:
        raise UserError(f"A combination takes at least {_ONE_IN} graded trials.")
    if "item" in trials:
        trials = trials.sort_values(["item", "domain"], kind="stable")
    seen = np.random.default_rng(0).permutation(len(trials)) < len(trials) // _ONE_IN
    signal = Signal(COMBINED, scale)
    scores = {
        name: np.array([signal.single(name, raw) for raw in trials[name][seen]])
        for name in names
        if trials[name][seen].notna().any()
    }
    if not scores:
        raise UserError(f"Too few trials have a value for any of {', '.join(names)}.")
    fitted = Combination.fit(scores, trials["correct"].to_numpy()[seen] == 1)
    parts = {name: Curve(part.knots, part.terms) for name, part in fitted.parts.items()}
    return replace(signal, parts=parts, intercept=fitted.intercept), trials[~seen]


def _recalibration(
    scores: Floats, trials: pd.DataFrame, method: str | None
) -> Curve | Sigmoid | None:
    if method not in (None, *get_args(Method)):
        raise UserError(f"`recalibration` is {method!r}. Give 'isotonic' or 'logistic'.")
    known = ~np.isnan(scores)
    if method is None or not known.any():
        return None
    right = trials["correct"].to_numpy()[known] == 1
    fitted = fit_recalibration(scores[known], right, cast("Method", method))
    if isinstance(fitted, Isotonic):
        return Curve(fitted.scores, fitted.probabilities)
    return Sigmoid(fitted.intercept, fitted.slope)
