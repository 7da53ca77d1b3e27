"""What a generator makes: a question with its answer, before it is given a form."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Literal

from metagauge.items.rng import Rng

LINK_VALUES = range(2, 13)
"""The results that one domain's problem may hand to another's."""


@dataclass(frozen=True)
class Problem:
    template: str
    """Names the wording and logic that sibling problems share, within their subcategory."""
    question: str
    answer: str
    foils: tuple[str, ...]
    """Distinct wrong answers. Two options use the first; four options need three."""
    kind: Literal["number", "text"] = "text"
    needs_options: bool = False
    """True where the question has no single short answer unless the options are shown."""
    aliases: tuple[str, ...] = ()
    """Other right ways to write a short answer."""


Generator = Callable[[Rng, int], Problem]
"""Makes a problem at a level from 1 (trivial) to 5 (beyond the best models)."""


@dataclass(frozen=True)
class Domain:
    generators: Sequence[Generator]
    """One for each subcategory, which has its name. Names and order are part of the items."""
    lead: Generator
    """The first half of a chain: its answer is a number in `LINK_VALUES`."""
    follow: Callable[[Rng, int, int, str], Problem]
    """The second half, from (rng, level, value, shown). The answer depends on `value`, which
    appears in the question only as `shown`: its digits when asked alone, "N" in a chain."""

    @property
    def subcategories(self) -> dict[str, Generator]:
        return {generate.__name__: generate for generate in self.generators}


def number_problem(
    rng: Rng, template: str, question: str, answer: int, *, step: int = 1, lowest: int | None = 0
) -> Problem:
    """A problem whose foils are neighbours of the answer, `step` apart and not below `lowest`.

    The answer takes a random place among the four, so being the middle or largest is no cue.
    """
    below = 3 if lowest is None else min(3, (answer - lowest) // step)
    place = rng.integer(0, below)
    foils = [answer + (other - place) * step for other in range(4) if other != place]
    return Problem(template, question, str(answer), tuple(map(str, rng.shuffled(foils))), "number")


def yes_no_problem(template: str, question: str, answer: bool) -> Problem:
    right, wrong = ("yes", "no") if answer else ("no", "yes")
    return Problem(template, question, right, (wrong,), needs_options=True)


def rival_problem(
    rng: Rng,
    template: str,
    question: str,
    answer: str | int,
    candidates: Sequence[str | int],
    alias: str = "",
) -> Problem:
    """A problem whose foils are other `candidates`, which play the same part as the answer.

    They give no cue if every candidate is as often the answer. `alias` is a longer way to give
    the answer, with {} in its place.
    """
    rivals = [str(candidate) for candidate in candidates if candidate != answer]
    return Problem(
        template,
        question,
        str(answer),
        tuple(rng.sample(rivals, min(3, len(rivals)))),
        "number" if isinstance(answer, int) else "text",
        aliases=(alias.format(answer),) if alias else (),
    )
