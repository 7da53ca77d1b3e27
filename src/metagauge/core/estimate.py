"""A number with its doubt, or the reason why there is none."""

import math
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from metagauge.core.caveat import PREFIX, Caveat

Floats = NDArray[np.float64]
Ints = NDArray[np.intp]
Flags = NDArray[np.bool_]

TAIL = 0.025
"""What a 95% interval leaves out on each side."""


@dataclass(frozen=True)
class Estimate:
    """A value and its 95% interval, from `n` observations. Whatever is missing is NaN."""

    value: float
    ci_low: float
    ci_high: float
    n: int
    note: str = ""

    @classmethod
    def undefined(cls, reason: str, n: int) -> "Estimate":
        return cls(math.nan, math.nan, math.nan, n, reason)

    @classmethod
    def exact(cls, value: float, n: int, note: str = "") -> "Estimate":
        """A count or a constant, which has no sampling error."""
        return cls(float(value), float(value), float(value), n, note)

    @property
    def defined(self) -> bool:
        return not math.isnan(self.value)

    @property
    def remarks(self) -> list[str]:
        """The parts of the note. The first says why an undefined value is so."""
        return [remark for remark in self.note.split("; ") if remark]

    @property
    def caveats(self) -> list[Caveat]:
        """The warnings among the remarks."""
        return list(filter(None, map(Caveat.parse, self.remarks))) if PREFIX in self.note else []

    @property
    def is_exact(self) -> bool:
        """Counted or fixed by design, so that there is no interval to show."""
        return self.ci_low == self.ci_high

    @property
    def void(self) -> Caveat | None:
        """A warning that rules the number out of ranks and verdicts."""
        return next((caveat for caveat in self.caveats if caveat.fault.voids), None)

    def noted(self, *notes: str) -> "Estimate":
        """Add remarks, skipping empty and repeated ones."""
        parts = (part for note in (self.note, *notes) for part in note.split("; ") if part)
        return replace(self, note="; ".join(dict.fromkeys(parts)))

    def clipped(self, low: float, high: float) -> "Estimate":
        """Keep the interval to the values that the metric can take."""
        return replace(self, ci_low=max(self.ci_low, low), ci_high=min(self.ci_high, high))

    def scaled(self, factor: float, offset: float = 0.0) -> "Estimate":
        """Change units to `offset + factor * value`."""
        low, high = (self.ci_low, self.ci_high) if factor >= 0 else (self.ci_high, self.ci_low)
        value, low, high = (offset + factor * x for x in (self.value, low, high))
        return Estimate(value, low, high, self.n, self.note)


NOT_MEASURED = Estimate.undefined("not measured", 0)
UNAVAILABLE = "not available: "
"""Begins the reason for a missing value that more items would not bring."""


def counted(number: int, noun: str, plural: str = "") -> str:
    """For notes: `1 error`, `2 errors`."""
    return f"{number} {noun if number == 1 else plural or noun + 's'}"
