"""What the user asked of an analysis, and how to tell them what else to ask."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from numbers import Integral
from typing import Any

from metagauge.core.section import one_or_many
from metagauge.errors import UserError
from metagauge.files.trial_columns import scale_of

Scale = tuple[float, float]
_NAMED = "correct confidence decision model item stimulus response cluster"


@dataclass(frozen=True)
class Options:
    scale: Scale | None = None
    by: tuple[str, ...] = ()
    columns: Mapping[str, str] = field(default_factory=dict)
    """By role, the column that the user named for it."""
    drop_invalid: bool = False
    baseline: str | None = None
    resamples: int = 10_000
    within: tuple[str, ...] = ()
    surer: str | None = None
    """`higher` or `lower`, where the confidence is a score that is no probability."""
    from_python: bool = False
    """Advice then speaks of arguments and the frame, not of flags."""

    @classmethod
    def of(cls, given: Mapping[str, Any], from_python: bool = False) -> "Options":
        """From the command's flags or the function's arguments, which have the same names."""
        scale, resamples, surer = given["scale"], given["resamples"], given["surer"]
        if not isinstance(resamples, Integral) or not 100 <= int(resamples) <= 1_000_000:
            raise UserError(f"resamples must be from 100 to 1,000,000, not {resamples!r}.")
        if surer not in (None, "higher", "lower"):
            raise UserError(f"surer must be higher or lower, not {surer!r}.")
        if surer and scale is not None:
            raise UserError("surer is for a score that has no scale. Give only one of the two.")
        return cls(
            None if scale is None else scale_of(scale),
            _names(given["by"]),
            {role: str(given[role]) for role in _NAMED.split() if given[role] not in (None, "")},
            given["drop_invalid"],
            None if given["baseline"] is None else str(given["baseline"]),
            int(resamples),
            _names(given["within"]),
            surer,
            from_python,
        )

    @property
    def grouping(self) -> tuple[str, ...]:
        """The columns within which AUROC2 is also measured."""
        return self.within or self.by or ("level", "form")

    def flag(self, name: str, value: object) -> str:
        return f'{name}="{value}"' if self.from_python else f"--{name} {value}"

    def to_name(self, role: str) -> str:
        return f"Name the right column with {self.flag(role, 'COLUMN')}."

    def to_set_scale(self, low: object = "LOW", high: object = "HIGH") -> str:
        return f"scale=({low}, {high})" if self.from_python else f"--scale {low}:{high}"

    @property
    def to_drop(self) -> str:
        how = "drop_invalid=True" if self.from_python else "--drop-invalid"
        return f"To leave such values out, add {how}."


def scale_text(scale: Scale) -> str:
    return f"{scale[0]:g}:{scale[1]:g}"


def _names(given: object) -> tuple[str, ...]:
    return () if given is None else tuple(dict.fromkeys(map(str, one_or_many(given))))
