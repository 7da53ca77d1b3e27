"""The people and things in problems, and how a prompt lists them."""

from collections.abc import Iterable

NAMES = (
    "Ann", "Ben", "Cleo", "Dev", "Eva", "Finn", "Gus", "Hana", "Ivan", "Jade", "Kofi", "Lena",
    "Milo", "Nora", "Omar", "Pia", "Raj", "Sara", "Tom", "Uma", "Vera", "Wes", "Yuki", "Zoe",
    "Aziz", "Bea", "Carl", "Dina", "Emil", "Fay",
)  # fmt: skip
COLOURS = ("red", "blue", "green", "yellow", "pink", "brown", "black", "white", "purple", "silver")
THINGS = ("hat", "cup", "pen", "ball", "book", "coin", "ring", "kite", "drum", "sock")
# No A to D, I or N: those letter the options, or stand for a chain's number.
LETTERS = "EFGHJKLMPQRSTUVWXYZ"


def listed(parts: Iterable[object], last: str = "and") -> str:
    """Joins words as in "a, b and c"."""
    *others, final = map(str, parts)
    return f"{', '.join(others)} {last} {final}" if others else final
