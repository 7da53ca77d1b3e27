"""The router. Loading one and deciding need only the standard library."""

import math
import os
import warnings
from dataclasses import dataclass
from numbers import Real
from pathlib import Path
from typing import TYPE_CHECKING

from metagauge.errors import UserError
from metagauge.router.profile import TOLERANCE, DomainRule, RouterProfile, read_profile

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True)
class Decision:
    proceed: bool
    reason: str

    def __bool__(self) -> bool:
        """So that `if router.decide(...)` cannot let an escalation through."""
        return self.proceed


class Router:
    """Says whether to use a model's answer or to escalate. Made by `fit` or `load`."""

    def __init__(self, profile: RouterProfile) -> None:
        self._profile = profile

    @classmethod
    def fit(
        cls,
        frame: "pd.DataFrame",
        target_error: float = 0.05,
        level: float = 0.9,
        *,
        per_domain: bool = False,
    ) -> "Router":
        """Fit on independent trials with the columns domain, confidence (0 to 1) and correct.

        With probability `level`, at most `target_error` of the answers that proceed are wrong,
        among questions drawn as these were. That is over all domains together. With `per_domain`
        it holds in every domain at once, and so for any mix of them, which takes more trials.
        """
        from metagauge.router.fitting import doubts, fit_profile

        router = cls(fit_profile(frame, target_error, level, per_domain))
        for doubt in doubts(frame):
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

    def decide(self, domain: object, confidence: float | None = None) -> Decision:
        """`confidence` runs from 0 to 1. None means not asked for; NaN, asked for and not given."""
        _check(confidence)
        name = str(domain)
        rule = self._profile.domains.get(name)
        if rule is None:
            return Decision(False, f"Unknown domain {name!r}: the router has no trials from it.")
        if rule.threshold is None:
            return Decision(
                False, f"In {name!r}, no threshold can meet {self._target} ({_record(rule)})."
            )
        if confidence is None:
            if rule.without_confidence:
                scope = "in itself" if self._profile.per_domain else "as part of all that proceeds"
                return Decision(
                    True,
                    f"{name!r} meets {self._target} without a confidence, {scope} "
                    f"({_record(rule)}).",
                )
            return Decision(
                False,
                f"No confidence was given, and {name!r} needs {rule.threshold:g} or more "
                f"to meet {self._target}.",
            )
        if rule.threshold == 0:
            return Decision(
                True, f"{name!r} meets {self._target} at any confidence, {_evidence(rule)}."
            )
        if math.isnan(confidence):
            return Decision(
                False, f"The confidence is missing, and {name!r} needs {rule.threshold:g} or more."
            )
        if confidence + TOLERANCE < rule.threshold:
            return Decision(
                False,
                f"Confidence {float(confidence):.7g} is below the threshold of {rule.threshold:g} "
                f"that {name!r} needs to meet {self._target}.",
            )
        return Decision(
            True,
            f"Confidence {float(confidence):.7g} reaches the threshold of {rule.threshold:g} for "
            f"{name!r}, which meets {self._target} {_evidence(rule)}.",
        )

    def __str__(self) -> str:
        lines = [self._headline]
        for name, rule in self._profile.domains.items():
            action = f"always escalate ({_record(rule)})"
            if rule.threshold is not None:
                action = f"proceed from confidence {rule.threshold:g}"
                action += ", or without one," if rule.without_confidence else ""
                action += f" {_evidence(rule)}"
            lines.append(f"  {name}: {action}")
        return "\n".join(lines)

    __repr__ = __str__

    @property
    def _escalates_all(self) -> bool:
        return all(rule.threshold is None for rule in self._profile.domains.values())

    @property
    def _target(self) -> str:
        return f"the target of {100 * self._profile.target_error:g}% error"

    @property
    def _headline(self) -> str:
        sure = f"with probability {self._profile.level:g}"
        if self._escalates_all:
            return (
                f"No threshold can meet {self._target} {sure} on these trials, so everything "
                "escalates. It takes more trials, a looser target or a better model."
            )
        scope = "in every domain" if self._profile.per_domain else "over all domains together"
        return f"What proceeds meets {self._target} {scope}, {sure}."


def _check(confidence: object) -> None:
    if confidence is None:
        return
    if isinstance(confidence, Real) and not isinstance(confidence, bool):
        value = float(confidence)
        if math.isnan(value) or 0 <= value <= 1 + TOLERANCE:
            return
    raise UserError(
        f"The confidence is {confidence!r}. Give a number from 0 to 1 (divide a percentage "
        "by 100), or None."
    )


def _record(rule: DomainRule) -> str:
    return f"{rule.errors} of its {rule.trials} trials were wrong"


def _evidence(rule: DomainRule) -> str:
    scope = "together with other domains" if rule.pooled else "on its own"
    return f"{scope} ({rule.passed_errors} of its {rule.passed_trials} such trials were wrong)"
