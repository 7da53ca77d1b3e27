"""A router's profile for each signal, from a model's own trials."""

from dataclasses import replace

import pandas as pd

from metagauge.core.study import Run
from metagauge.errors import UserError
from metagauge.router.columns import Columns
from metagauge.router.fitting import LEVEL, TARGET, fit_profile, once_each
from metagauge.router.profile import RouterProfile
from metagauge.router.scoring import SINGLE, STATED, Signal
from metagauge.studies.signals.names import FROM_SAMPLES, WORDS, asked_signals
from metagauge.studies.signals.scores import signals_of
from metagauge.studies.signals.settings import Settings


def profile_json(name: str, trials: pd.DataFrame, run: Run[Settings]) -> str:
    """Every signal has a file. One that was not measured escalates everything, and says why."""
    wording = run.settings.wordings[0]
    once = _independent(trials[trials["condition"] == wording.name]) if len(trials) else trials
    try:
        profile = _fitted(name, once, run.settings)
    except UserError as why:
        signal = Signal(name, wording.scale)
        advice = f"For {WORDS[name]}: {why}"
        profile = RouterProfile(
            TARGET, LEVEL, False, {}, by_domain=False, signal=signal, advice=advice
        )
    about = (
        f"{run.model.name} ({run.model.origin}): {WORDS[name]}, on the questions of the study"
        f" `signals`, with the wording `{wording.name}`"
    )
    if set(FROM_SAMPLES) & set(profile.signal.inputs):
        about += f" and {run.settings.samples} samples"
    return replace(profile, about=about).to_json()


def _fitted(name: str, trials: pd.DataFrame, settings: Settings) -> RouterProfile:
    if name not in asked_signals(settings.methods):
        raise UserError("`signals.methods` does not ask for it.")
    if trials.empty:
        raise UserError("no answer was graded.")
    found = signals_of(trials, settings.methods)[name]
    if found.absent:
        raise UserError(f"{found.absent}.")
    names = list(found.parts) or [name]
    scale = settings.wordings[0].scale if STATED in names else None
    own = trials[["item_id", "correct", *(SINGLE[each].column for each in names)]]
    return fit_profile(Columns(own, names, scale), recalibration="isotonic")


def _independent(trials: pd.DataFrame) -> pd.DataFrame:
    """Questions on one passage are not independent. Generated ones of one template are."""
    unit = trials["item_id"].where(trials["dataset"] == "generated", trials["family"])
    return once_each(trials.assign(unit=unit), "unit")
