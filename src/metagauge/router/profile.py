"""What a router knows of a model, and its JSON file."""

import json
import math
from collections.abc import Callable, Mapping
from dataclasses import asdict, dataclass, field
from itertools import pairwise
from pathlib import Path
from typing import Any

from metagauge.errors import UserError
from metagauge.router.scoring import COMBINED, SINGLE, Curve, Sigmoid, Signal

FORMAT = "metagauge-router"
FORMAT_VERSIONS = (1, 2)
"""The second adds `by_domain`, `signal` and `recalibration`, which 0.1.0 would misread."""


@dataclass(frozen=True)
class DomainRule:
    threshold: float | None
    """The lowest score, from 0 to 1, that proceeds. None where no threshold meets the target."""
    pooled: bool
    """Whether the threshold meets the target together with other domains, and not here alone."""
    without_confidence: bool
    trials: int
    errors: int
    passed_trials: int
    passed_errors: int


@dataclass(frozen=True)
class RouterProfile:
    target_error: float
    level: float
    per_domain: bool
    domains: Mapping[str, DomainRule]
    about: str = ""
    by_domain: bool = True
    """If not, `domains` holds one rule, under the empty name."""
    signal: Signal = field(default_factory=Signal)
    recalibration: Curve | Sigmoid | None = None
    """From the signal's score to the chance that the answer is right."""
    trials_needed: int | None = None
    advice: str = ""
    """Where nothing is certified, what it would take."""

    def to_json(self) -> str:
        """In the oldest format that holds all of it."""
        plain = self.by_domain and self.signal == Signal() and self.recalibration is None
        fields = asdict(self)
        for name in (*(_SIGNAL_USE if plain else ()), *(() if self.advice else _SHORTFALL)):
            del fields[name]
        content = {"format": FORMAT, "format_version": 1 if plain else 2, **fields}
        return json.dumps(content, indent=2) + "\n"


def read_profile(path: Path) -> RouterProfile:
    try:
        content = json.loads(path.read_bytes())
    except OSError as error:
        raise UserError(f"{path}: cannot read the router profile ({error.strerror}).") from error
    except (ValueError, RecursionError) as error:
        raise UserError(f"{path}: not a router profile, since it is not JSON ({error}).") from error
    if not isinstance(content, dict) or content.get("format") != FORMAT:
        raise UserError(f'{path}: not a router profile, which has "format": "{FORMAT}".')
    if content.get("format_version") not in FORMAT_VERSIONS:
        raise UserError(
            f"{path}: the profile has format version {content.get('format_version')!r}, and this "
            "metagauge reads versions 1 and 2. Upgrade it, or fit the router again."
        )
    fields = _checked(content, _PROFILE_FIELDS, str(path))
    fields["domains"] = {
        name: DomainRule(**_checked(rule, _RULE_FIELDS, f"{path}, domain {name!r}"))
        for name, rule in fields["domains"].items()
    }
    if "advice" in content:
        fields |= _checked(content, _SHORTFALL, str(path))
    if content["format_version"] == 2:
        fields |= _checked(content, _SIGNAL_USE, str(path))
        fields["signal"] = _signal(fields["signal"], f"{path}, `signal`")
        if (fitted := fields["recalibration"]) is not None:
            fields["recalibration"] = _recalibration(fitted, f"{path}, `recalibration`")
    return RouterProfile(**fields)


def _signal(given: Any, place: str) -> Signal:
    name, scale, parts, intercept = _checked(given, _SIGNAL_FIELDS, place).values()
    curves = {part: _curve(curve, f"{place}, part {part!r}") for part, curve in parts.items()}
    return Signal(name, tuple(scale), curves, intercept)


def _recalibration(given: Any, place: str) -> Curve | Sigmoid:
    if "slope" in given:
        return Sigmoid(**_checked(given, {"intercept": _NUMBER, "slope": _NUMBER}, place))
    curve = _curve(given, place)
    if not all(0 <= y <= 1 for y in curve.y):
        raise UserError(f"{place}: `y` should be numbers from 0 to 1.")
    return curve


def _curve(given: Any, place: str) -> Curve:
    x = _checked(given, {"x": ("a list of rising numbers", _rising)}, place)["x"]
    one_each = ("a number for each `x`", lambda y: _numbers(y) and len(y) == len(x))
    return Curve(tuple(x), tuple(_checked(given, {"y": one_each}, place)["y"]))


def _numbers(given: Any) -> bool:
    return type(given) is list and all(type(x) in (int, float) and abs(x) < math.inf for x in given)


def _rising(given: Any) -> bool:
    return _numbers(given) and bool(given) and all(a < b for a, b in pairwise(given))


_Kind = tuple[str, Callable[[Any], bool]]
_FLAG: _Kind = ("true or false", lambda x: type(x) is bool)
_COUNT: _Kind = ("a whole number", lambda x: type(x) is int and x >= 0)
_CHANCE: _Kind = ("a number between 0 and 1", lambda x: type(x) is float and 0 < x < 1)
_NUMBER: _Kind = ("a number", lambda x: _numbers([x]))
_OBJECT: _Kind = ("an object", lambda x: type(x) is dict)
_TEXT: _Kind = ("text", lambda x: type(x) is str)
_PROFILE_FIELDS: dict[str, _Kind] = {
    "target_error": _CHANCE,
    "level": _CHANCE,
    "per_domain": _FLAG,
    "domains": _OBJECT,
    "about": _TEXT,
}
_SHORTFALL: dict[str, _Kind] = {
    "trials_needed": ("null or a whole number", lambda x: x is None or type(x) is int),
    "advice": _TEXT,
}
_SIGNAL_USE: dict[str, _Kind] = {
    "by_domain": _FLAG,
    "signal": _OBJECT,
    "recalibration": ("null or an object", lambda x: x is None or type(x) is dict),
}
_SIGNAL_FIELDS: dict[str, _Kind] = {
    "name": (f"one of {', '.join(SINGLE)}, {COMBINED}", lambda x: x in (*SINGLE, COMBINED)),
    "scale": ("a low and a higher number", lambda x: _rising(x) and len(x) == 2),
    "parts": ("an object of signals", lambda x: type(x) is dict and x.keys() <= SINGLE.keys()),
    "intercept": _NUMBER,
}
_RULE_FIELDS: dict[str, _Kind] = {
    "threshold": (
        "null or a number from 0 to 1",
        lambda x: x is None or (type(x) in (int, float) and 0 <= x <= 1),
    ),
    **dict.fromkeys(("pooled", "without_confidence"), _FLAG),
    **dict.fromkeys(("trials", "errors", "passed_trials", "passed_errors"), _COUNT),
}


def _checked(given: Any, kinds: Mapping[str, _Kind], place: str) -> dict[str, Any]:
    for name, (kind, fits) in kinds.items():
        if not isinstance(given, dict) or name not in given:
            raise UserError(f"{place}: `{name}` is missing.")
        if not fits(given[name]):
            raise UserError(f"{place}: `{name}` should be {kind}.")
    return {name: given[name] for name in kinds}
