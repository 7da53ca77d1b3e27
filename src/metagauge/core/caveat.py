"""A warning that a number may not mean what its name says.

It is kept as one remark of the number's note, so it goes wherever the note goes.
"""

from enum import StrEnum
from typing import NamedTuple

PREFIX = "warning: "
MARK = "\N{DAGGER}"
"""Beside a number or a model's name that has a warning."""
INHERITED = "found in "
"""Before the names of other models whose fault a row has, since it rests on their trials too."""


class Fault(StrEnum):
    """What a check can find. Each reads as a sentence after the model's name."""

    ORDER = "follows the order of the options"
    MASS = "puts little probability on the options"
    SCALE_END = "copies an end of the scale"
    SCALE_TOP = "is always sure, or copies an end of the scale"
    SMALL_SCALE = "seems to use a smaller scale than the one declared"
    MISSING = "has unusable trials that may flatter it"
    VERSIONS = "changed version during the run"
    FEW_SHARED = "is compared on few of its items"

    @property
    def voids(self) -> bool:
        """Whether the number then says nothing about the model's knowledge of itself."""
        return self in (Fault.ORDER, Fault.SCALE_END)


class Caveat(NamedTuple):
    fault: Fault
    evidence: str

    def __str__(self) -> str:
        return f"{self.fault} ({self.evidence})"

    @property
    def inherited(self) -> bool:
        return self.evidence.startswith(INHERITED)

    @property
    def remark(self) -> str:
        """For `Estimate.noted`. A note is split at semicolons, so this holds none."""
        return f"{PREFIX}{self}".replace(";", ",")

    @classmethod
    def parse(cls, remark: str) -> "Caveat | None":
        fault, _, evidence = remark.removeprefix(PREFIX).partition(" (")
        if remark.startswith(PREFIX) and fault in set(Fault):
            return cls(Fault(fault), evidence.removesuffix(")"))
        return None
