"""What a router knows of a model, and its JSON file."""

import json
from collections.abc import Callable, Mapping
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from metagauge.errors import UserError

FORMAT = "metagauge-router"
FORMAT_VERSION = 1
TOLERANCE = 1e-7
"""Added to a confidence, so that 0.7 + 0.2, or 0.9 in single precision, reaches 0.9."""


@dataclass(frozen=True)
class DomainRule:
    threshold: float | None
    """The lowest confidence that proceeds. None where no threshold meets the target."""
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

    def to_json(self) -> str:
        content = {"format": FORMAT, "format_version": FORMAT_VERSION, **asdict(self)}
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
    if content.get("format_version") != FORMAT_VERSION:
        raise UserError(
            f"{path}: the profile has format version {content.get('format_version')!r}, and this "
            f"metagauge reads version {FORMAT_VERSION}. Upgrade it, or fit the router again."
        )
    fields = _checked(content, _PROFILE_FIELDS, str(path))
    fields["domains"] = {
        name: DomainRule(**_checked(rule, _RULE_FIELDS, f"{path}, domain {name!r}"))
        for name, rule in fields["domains"].items()
    }
    return RouterProfile(**fields)


_Kind = tuple[str, Callable[[Any], bool]]
_FLAG: _Kind = ("true or false", lambda x: type(x) is bool)
_COUNT: _Kind = ("a whole number", lambda x: type(x) is int and x >= 0)
_CHANCE: _Kind = ("a number between 0 and 1", lambda x: type(x) is float and 0 < x < 1)
_PROFILE_FIELDS: dict[str, _Kind] = {
    "target_error": _CHANCE,
    "level": _CHANCE,
    "per_domain": _FLAG,
    "domains": ("an object", lambda x: type(x) is dict),
    "about": ("text", lambda x: type(x) is str),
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
