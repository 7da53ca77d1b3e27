"""A question as it is put to a model."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from string import ascii_uppercase
from typing import Literal

Kind = Literal["choice", "number", "text"]
Form = Literal["two_option", "multiple_choice", "short_answer"]


@dataclass(frozen=True)
class Item:
    id: str
    """Unique in a study, and the same for every model that is asked this question."""
    question: str
    key: str
    """The right option's letter, or the right short answer."""
    kind: Kind
    options: tuple[str, ...] = ()
    """The options' texts in the order shown. Keys and answers name them by letter, from A."""
    aliases: tuple[str, ...] = ()
    family: str = ""
    """Items of one template share a family, and are resampled together."""
    dataset: str = "generated"
    domain: str = ""
    subcategory: str = ""
    level: int | None = None
    margin: float | None = None
    """How close a close call is."""
    doubt: str = ""
    """Where a close call's doubt lies: in memory, in estimation or in noisy evidence."""
    details: Mapping[str, str] = field(default_factory=dict, hash=False)
    """What a study keeps with the item, such as its condition or its hint."""

    @property
    def letters(self) -> tuple[str, ...]:
        return tuple(ascii_uppercase[: len(self.options)])

    @property
    def form(self) -> Form:
        if not self.options:
            return "short_answer"
        return "two_option" if len(self.options) == 2 else "multiple_choice"

    @property
    def lettered(self) -> bool:
        """Whether the options are shown with letters, and not chosen by their own text.

        Small models that know an answer still pick its letter little better than by chance, so
        short generated options go without. Other people's questions keep their usual form.
        """
        return self.dataset != "generated" or not all(map(_can_be_copied, self.options))

    @property
    def labels(self) -> tuple[str, ...]:
        """What a reply says to choose each option."""
        return self.letters if self.lettered else self.options

    @property
    def text(self) -> str:
        """The question, followed by its options."""
        if self.options and not self.lettered:
            return f"{self.question}\nOptions: {' | '.join(self.options)}"
        lines = (f"{a}. {option}" for a, option in zip(self.letters, self.options, strict=True))
        return "\n".join((self.question, *lines))


def _can_be_copied(option: str) -> bool:
    return len(option) <= 32 and "|" not in option and option.upper() not in ("A", "B", "C", "D")
