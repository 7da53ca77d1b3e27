"""Seeded random draws that are the same on every platform and Python version."""

import hashlib
import json
import random
from collections.abc import Iterable, Sequence
from typing import TypeVar

T = TypeVar("T")


class Rng:
    """A random stream named by its parts, such as (seed, generator, level, index).

    Python promises a stable sequence only for `Random.random`, so all else is built on that.
    Never pass a `set`: its order changes from one process to the next.
    """

    def __init__(self, *parts: str | int) -> None:
        digest = hashlib.sha256(json.dumps(parts).encode()).digest()
        self._random = random.Random(int.from_bytes(digest, "big"))

    def uniform(self) -> float:
        """A number in [0, 1)."""
        return self._random.random()

    def chance(self, probability: float = 0.5) -> bool:
        return self.uniform() < probability

    def integer(self, low: int, high: int) -> int:
        """A whole number from `low` to `high`, both included."""
        span = high - low + 1
        if span < 1:
            raise ValueError(f"no whole number lies from {low} to {high}")
        bits = 0
        for _ in range(span.bit_length() // 32 + 2):
            bits = bits << 32 | int(self.uniform() * 2**32)
        return low + bits % span

    def pick(self, choices: Sequence[T]) -> T:
        return choices[self.integer(0, len(choices) - 1)]

    def sample(self, choices: Iterable[T], count: int) -> list[T]:
        """`count` of the choices, without replacement, in random order."""
        pool = list(choices)
        for position in range(count):
            other = self.integer(position, len(pool) - 1)
            pool[position], pool[other] = pool[other], pool[position]
        return pool[:count]

    def shuffled(self, choices: Iterable[T]) -> list[T]:
        pool = list(choices)
        return self.sample(pool, len(pool))
