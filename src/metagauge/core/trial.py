"""A trial: one item put to one model under one condition, and what was read from the reply."""

from copy import copy
from dataclasses import dataclass
from typing import Any, Literal, Self, TypeVar

from metagauge.core.item import Form

T = TypeVar("T", bound="Trial")
Status = Literal["ok", "unparsed", "out_of_range", "refused", "truncated", "failed"]
Scale = tuple[int, int]
"""The lowest and the highest confidence that a prompt allows."""
SEVERAL_VERSIONS = " + "


@dataclass(frozen=True, kw_only=True)
class Trial:
    """A row of the trials table, whose columns and their types are these fields.

    A study adds its own factors in a subclass. None stands for what is missing.
    """

    condition: str
    """Names the file that the trial is kept in."""
    item_id: str
    family: str
    dataset: str
    domain: str
    subcategory: str
    level: int | None
    margin: float | None = None
    doubt: str = ""
    form: Form
    question: str
    options: tuple[str, ...]
    key: str
    aliases: tuple[str, ...] = ()
    status: Status
    reply: str = ""
    """The text that the answer was read from."""
    answer: str | None = None
    correct: bool | None = None
    graded_by: str | None = None
    answer_probability: float | None = None
    option_mass: float | None = None
    stated: float | None = None
    """The confidence as it was written, even if it is off the scale."""
    confidence: float | None = None
    scale_low: int | None = None
    scale_high: int | None = None
    transcript: tuple[tuple[str, str], ...] = ()
    """Each message's role and content."""
    repeat: int = 0
    served_model: str | None = None
    """The version that replied, as the provider names it, or several joined by `SEVERAL_VERSIONS`.
    The runner fills it in."""

    @classmethod
    def of(cls, trial: "Trial", **factors: Any) -> Self:
        """A trial as one of this study's own, with these factors."""
        return cls(**vars(trial) | factors)


def changed(trial: T, /, **values: Any) -> T:
    """As `dataclasses.replace`, which with so many fields would take a fifth of a replay's time."""
    other = copy(trial)
    for name, value in values.items():
        getattr(other, name)  # a misspelt field is an error
        object.__setattr__(other, name, value)
    return other
