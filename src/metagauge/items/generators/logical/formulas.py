"""Random formulas, each with its truth table held as a bit mask."""

from collections.abc import Sequence
from dataclasses import dataclass
from operator import and_, or_, xor

from metagauge.items.rng import Rng

_CONNECTIVES = {"and": and_, "or": or_, "xor": xor}


@dataclass(frozen=True)
class Formula:
    text: str
    rows: int
    """Has a bit set for each row of the truth table in which the formula holds."""


def connectives(rng: Rng, count: int, level: int) -> list[str]:
    return [rng.pick(("and", "or", "xor") if level >= 4 else ("and", "or")) for _ in range(count)]


def legend(level: int) -> str:
    if level >= 4:
        return ' Here "or" means at least one and "xor" means exactly one.'
    return ' Here "or" means at least one.' if level == 3 else ""


def literals(atoms: Sequence[Formula], every_row: int) -> list[tuple[Formula, Formula]]:
    """Each atom beside its negation."""
    return [(atom, Formula(f"not {atom.text}", every_row ^ atom.rows)) for atom in atoms]


def formula(rng: Rng, pairs: Sequence[tuple[Formula, Formula]], joins: Sequence[str]) -> Formula:
    """Joins random literals by the given connectives, using up the atoms before any repeats."""
    leaves: list[Formula] = []
    while len(leaves) <= len(joins):
        leaves += [rng.pick(pair) for pair in rng.shuffled(pairs)]
    return _joined(rng, leaves[: len(joins) + 1], joins)


def _joined(rng: Rng, leaves: Sequence[Formula], joins: Sequence[str]) -> Formula:
    if not joins:
        return leaves[0]
    cut = rng.integer(0, len(joins) - 1)
    left = _joined(rng, leaves[: cut + 1], joins[:cut])
    right = _joined(rng, leaves[cut + 1 :], joins[cut + 1 :])
    text = f"{_bracketed(left)} {joins[cut]} {_bracketed(right)}"
    return Formula(text, _CONNECTIVES[joins[cut]](left.rows, right.rows))


def _bracketed(part: Formula) -> str:
    return f"({part.text})" if " " in part.text else part.text
