"""The router. Loading one and deciding need only the standard library."""

import math
import os
import warnings
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from numbers import Real
from pathlib import Path
from typing import TYPE_CHECKING, Any

from metagauge.errors import UserError
from metagauge.router.profile import DomainRule, RouterProfile, read_profile
from metagauge.router.scoring import COMBINED, ENTROPY, SINGLE, STATED, TOLERANCE, UNIT, Signal

if TYPE_CHECKING:
    import pandas as pd

_NOT_GIVEN: Any = object()
_BY_DOMAIN = "The router was fitted by domain: call decide(domain, confidence)."


@dataclass(frozen=True)
class Decision:
    proceed: bool
    reason: str
    probability: float | None = None
    """That the answer is right. None without a recalibration, or without a value of the signal."""

    def __bool__(self) -> bool:
        """So that `if router.decide(...)` cannot let an escalation through."""
        return self.proceed


class Router:
    """Says whether to use a model's answer or to escalate. Made by `fit` or `load`."""

    def __init__(self, profile: RouterProfile) -> None:
        self._profile, self._signal = profile, profile.signal

    @classmethod
    def fit(
        cls,
        frame: "pd.DataFrame",
        target_error: float = 0.05,
        level: float = 0.9,
        *,
        per_domain: bool = False,
        scale: str | Sequence[float] | None = None,
        signal: str | Sequence[str] | None = None,
        recalibration: str | None = None,
    ) -> "Router":
        """Fit on independent trials with the columns confidence, correct and, if any, domain.

        With probability `level`, at most `target_error` of the answers that proceed are wrong,
        among questions drawn as these were. That is over all domains together. With `per_domain`
        it holds in every domain at once, and so for any mix of them, which takes more trials.

        The confidence is on `scale`, on the scale that the table states, or else from 0 to 1.
        `signal` names a signal to route by, or several to combine. `recalibration` ("isotonic" or
        "logistic") gives each decision a probability, and is isotonic where a `signal` is named.
        """
        from metagauge.router.columns import Columns
        from metagauge.router.fitting import fit_profile

        if signal is not None and recalibration is None:
            recalibration = "isotonic"
        columns = Columns(frame, STATED if signal is None else signal, scale)
        router = cls(fit_profile(columns, target_error, level, per_domain, recalibration))
        for doubt in columns.doubts:
            warnings.warn(doubt, stacklevel=2)
        if router._escalates_all:
            warnings.warn(router._headline, stacklevel=2)
        return router

    @classmethod
    def load(cls, path: str | os.PathLike[str]) -> "Router":
        return cls(read_profile(Path(path)))

    def save(self, path: str | os.PathLike[str]) -> None:
        path = Path(path)
        # Written aside and moved, so that a service never loads half a profile.
        partial = path.parent / f".{path.name}.{os.getpid()}.partial"
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            try:
                partial.write_text(self._profile.to_json(), encoding="utf-8")
                partial.replace(path)
            finally:
                partial.unlink(missing_ok=True)
        except OSError as error:
            raise UserError(f"{path}: cannot write the profile ({error.strerror}).") from error

    @property
    def trials_needed(self) -> float | None:
        """Where `fit` certified nothing, the trials in all that it would take, or infinity."""
        profile = self._profile
        return (profile.trials_needed or math.inf) if profile.advice and profile.domains else None

    def decide(
        self, domain: object = _NOT_GIVEN, confidence: float | Mapping[str, Any] | None = _NOT_GIVEN
    ) -> Decision:
        """`confidence` is the raw signal, on the scale of the trials, or signals by their names.

        None means not asked for; NaN, asked for and not given. A router without domains ignores
        `domain`, and takes a lone argument as the confidence.
        """
        profile = self._profile
        given: object = confidence
        if given is _NOT_GIVEN:
            given = None if profile.by_domain or domain is _NOT_GIVEN else domain
        if not profile.by_domain:
            domain = ""
        elif domain is _NOT_GIVEN:
            if len(profile.domains) > 1:
                raise UserError(_BY_DOMAIN)
            domain = next(iter(profile.domains), "")
        score = None if given is None else self._signal.score(_inputs(self._signal, given))
        proceed, reason = self._ruling(str(domain), score)
        if given is None and not isinstance(domain, str) and str(domain) not in profile.domains:
            reason += f" {_BY_DOMAIN}"
        chance = None
        if profile.recalibration and str(domain) in profile.domains and score is not None:
            chance = None if math.isnan(score) else profile.recalibration(score)
        return Decision(proceed, reason[0].upper() + reason[1:], chance)

    def _ruling(self, name: str, score: float | None) -> tuple[bool, str]:
        profile, words, target = self._profile, self._signal.words, self._target
        rule, who = profile.domains.get(name), repr(name) if profile.by_domain else "the task"
        if rule is None and not profile.by_domain:
            return False, self._headline
        if rule is None:
            return False, f"Unknown domain {who}: the router has no trials from it."
        if rule.threshold is None:
            reason = f"In {who}, no threshold can meet {target} ({_record(rule)}). {profile.advice}"
            return False, reason.strip()
        threshold, inverse = f"{self._signal.raw(rule.threshold):g}", self._signal.name == ENTROPY
        needs = f"{who} needs {threshold} or {'less' if inverse else 'more'}"
        if score is None:
            if not rule.without_confidence:
                return False, f"No {words} was given, and {needs} to meet {target}."
            scope = ", in itself" if profile.per_domain else ", as part of all that proceeds"
            return True, (
                f"{who} meets {target} without a confidence{scope * profile.by_domain} "
                f"({_record(rule)})."
            )
        if rule.threshold == 0:
            return True, f"{who} meets {target} at any {words}{self._evidence(rule, ',')}."
        if math.isnan(score):
            return False, f"The {words} is missing, and {needs}."
        value = f"{words} {self._signal.raw(score):.7g}{self._on_scale}"
        if score + TOLERANCE < rule.threshold:
            return False, (
                f"{value} is {'above' if inverse else 'below'} the threshold of {threshold} "
                f"that {who} needs to meet {target}."
            )
        return True, (
            f"{value} {'is within' if inverse else 'reaches'} the threshold of {threshold} for "
            f"{who}, which meets {target}{self._evidence(rule)}."
        )

    def __str__(self) -> str:
        lines, signal = [self._headline], self._signal
        for name, rule in self._profile.domains.items():
            action = f"always escalate ({_record(rule)})"
            if rule.threshold is not None:
                action = "proceed up to" if signal.name == ENTROPY else "proceed from"
                action += f" {signal.words} {signal.raw(rule.threshold):g}{self._on_scale}"
                action += ", or without one," if rule.without_confidence else ""
                action += self._evidence(rule)
            lines.append(f"  {name}: {action}" if self._profile.by_domain else f"  {action}")
        if signal.parts:
            lines.append(f"  combines {', '.join(signal.parts)}")
        return "\n".join(lines)

    __repr__ = __str__

    def _evidence(self, rule: DomainRule, comma: str = "") -> str:
        scope = "together with other domains" if rule.pooled else "on its own"
        record = f" ({rule.passed_errors} of its {rule.passed_trials} such trials were wrong)"
        return f"{comma} {scope}{record}" if self._profile.by_domain else record

    @property
    def _on_scale(self) -> str:
        scaled = self._signal.name == STATED and self._signal.scale != UNIT
        return " on the scale {:g} to {:g}".format(*self._signal.scale) if scaled else ""

    @property
    def _escalates_all(self) -> bool:
        return all(rule.threshold is None for rule in self._profile.domains.values())

    @property
    def _target(self) -> str:
        return f"the target of {100 * self._profile.target_error:g}% error"

    @property
    def _headline(self) -> str:
        profile = self._profile
        sure = f"with probability {profile.level:g}"
        if not profile.domains and profile.advice:
            return f"The router has no trials, so everything escalates. {profile.advice}"
        if self._escalates_all:
            advice = profile.advice or "It takes more trials, a looser target or a better model."
            return (
                f"No threshold can meet {self._target} {sure} on these trials, so everything "
                f"escalates. {advice}"
            )
        scope = " in every domain" if profile.per_domain else " over all domains together"
        return f"What proceeds meets {self._target}{scope * profile.by_domain}, {sure}."


def _inputs(signal: Signal, given: Any) -> dict[str, float]:
    """The raw values that the signal needs, from a number, a mapping or a row of the trials."""
    if not hasattr(given, "keys"):
        if signal.name == COMBINED and signal.parts:
            example = ", ".join(f"{name!r}: ..." for name in signal.parts)
            raise UserError(f"The router combines signals. Give them by name: {{{example}}}.")
        return {name: _checked(signal, name, given) for name in signal.inputs}
    values = {}
    for name in signal.inputs:
        key = next((key for key in (SINGLE[name].column, name) if key in given), None)
        if key is None:
            raise UserError(f"The signal {name!r} is not given. If it has no value, give None.")
        values[name] = _checked(signal, name, given[key])
    return values


def _checked(signal: Signal, name: str, given: object) -> float:
    if given is None or type(given).__name__ == "NAType":  # without importing pandas
        return math.nan
    low, high, wanted = signal.allowed(name)
    if not isinstance(given, Real) or isinstance(given, bool) or given < low or float(given) > high:
        how = " (divide a percentage by 100)" * (name == STATED and signal.scale == UNIT)
        raise UserError(f"The {SINGLE[name].words} is {given!r}. Give {wanted}{how}, or None.")
    if name == STATED and low == 0 < float(given) < 1 < signal.scale[1]:
        warnings.warn(
            f"A confidence between 0 and 1 was read on the router's scale, 0 to {signal.scale[1]:g}"
            ", and so as very low. Give it as the model stated it, and not as a probability.",
            stacklevel=2,
        )
    return float(given)


def _record(rule: DomainRule) -> str:
    return f"{rule.errors} of its {rule.trials} trials were wrong"
