"""The people and things in logical, procedural and social problems, and ways to word them."""

from collections.abc import Sequence

from metagauge.items.problem import Problem
from metagauge.items.rng import Rng

NAMES = (
    "Ann", "Ben", "Cleo", "Dev", "Eva", "Finn", "Gus", "Hana", "Ivan", "Jade", "Kofi", "Lena",
    "Milo", "Nora", "Omar", "Pia", "Raj", "Sara", "Tom", "Uma", "Vera", "Wes", "Yuki", "Zoe",
    "Aziz", "Bea", "Carl", "Dina", "Emil", "Fay",
)  # fmt: skip
COLOURS = ("red", "blue", "green", "yellow", "pink", "brown", "black", "white", "purple", "silver")
THINGS = ("hat", "cup", "pen", "ball", "book", "coin", "ring", "kite", "drum", "sock")
# No A to D, I or N: those letter the options, or stand for a chain's number.
LETTERS = "EFGHJKLMPQRSTUVWXYZ"


def listed(words: Sequence[str]) -> str:
    """Joins words as in "a, b and c"."""
    return words[0] if len(words) == 1 else f"{', '.join(words[:-1])} and {words[-1]}"


def rival_problem(
    rng: Rng,
    template: str,
    question: str,
    answer: str | int,
    candidates: Sequence[str | int],
    alias: str = "",
) -> Problem:
    """A problem whose foils are other `candidates`, which play the same part as the answer.

    `alias` is a longer way to give the answer, with {} in its place.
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
