"""What the user asked of an analysis, and how to tell them what else to ask."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from numbers import Integral

from metagauge.errors import UserError
from metagauge.files.trial_columns import scale_of

Scale = tuple[float, float]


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
    def of(
        cls,
        scale: str | Sequence[float] | None,
        by: Iterable[object],
        baseline: object,
        drop_invalid: bool,
        resamples: int,
        within: Iterable[object] = (),
        surer: str | None = None,
        from_python: bool = False,
        **columns: object,
    ) -> "Options":
        """From the command's flags or the function's arguments."""
        if not isinstance(resamples, Integral) or not 100 <= resamples <= 1_000_000:
            raise UserError(f"resamples must be from 100 to 1,000,000, not {resamples!r}.")
        if surer not in (None, "higher", "lower"):
            raise UserError(f"surer must be higher or lower, not {surer!r}.")
        if surer and scale is not None:
            raise UserError("surer is for a score that has no scale. Give only one of the two.")
        return cls(
            None if scale is None else scale_of(scale),
            tuple(dict.fromkeys(map(str, by))),
            {role: str(name) for role, name in columns.items() if name not in (None, "")},
            drop_invalid,
            None if baseline is None else str(baseline),
            int(resamples),
            tuple(dict.fromkeys(map(str, within))),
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
