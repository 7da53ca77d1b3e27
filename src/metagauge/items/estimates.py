"""Counts that are easy to estimate and too long to work out. Their exact values are computed.

Each maker takes a size, and gives a count whose expected value is about that.
"""

import math
from collections.abc import Callable
from functools import cache
from itertools import compress
from typing import NamedTuple

from metagauge.items.rng import Rng

SIZES = (600, 2_000)
"""Sizes at which no count can be worked out by hand, and none is slow to compute."""
_SIEVE = 2_700_000
_BASES = (3, 7, 11, 13, 17, 19, 23, 29, 31, 37, 41, 43, 47)


class Count(NamedTuple):
    text: str
    value: int
    spread: float
    """About how far the best quick estimate is off: its standard deviation."""
    basis: int
    """Counts with one basis, such as the base of a power, rise with the numbers in their text."""


@cache
def _is_prime(limit: int) -> bytearray:
    sieve = bytearray([1]) * limit
    for factor in range(2, math.isqrt(limit) + 1):
        if sieve[factor]:
            sieve[factor**2 :: factor] = bytes(len(range(factor**2, limit, factor)))
    return sieve


@cache
def primes_below(limit: int) -> list[int]:
    return list(compress(range(2, limit), _is_prime(limit)[2:]))


def _log(number: int) -> int:
    """A hundred times the logarithm to base 2, in whole numbers, which are alike on any machine."""
    return (number**100).bit_length()


def primes(rng: Rng, size: int) -> Count:
    height = rng.pick((100_000, 500_000, 2_500_000))
    low = rng.integer(height, height + 150_000)
    high = low + size * _log(low) * 693 // 100_000
    value = _is_prime(_SIEVE).count(1, low, high + 1)
    return Count(
        f"the number of primes from {low:,} to {high:,}", value, 0.55 * math.sqrt(size), height
    )


def digit_sum(rng: Rng, size: int) -> Count:
    base = rng.pick(_BASES)
    power = 2 * size * _log(10) // (9 * _log(base))
    value = sum(map(int, str(base**power)))
    return Count(f"the sum of the digits of {base}^{power}", value, 1.35 * math.sqrt(size), base)


def binary_ones(rng: Rng, size: int) -> Count:
    base = rng.pick(_BASES)
    power = 200 * size // _log(base)
    text = f"the number of ones in {base}^{power} written in binary"
    return Count(text, (base**power).bit_count(), 0.71 * math.sqrt(size), base)


def root_digits(rng: Rng, size: int) -> Count:
    number, lowest = rng.pick(_BASES), rng.integer(1, 4)
    places = 10 * size // (10 - lowest)
    decimals = str(math.isqrt(number * 100**places))[-places:]
    text = (
        f"the number of digits above {lowest - 1} in the first {places:,} decimals of the square"
        f" root of {number}"
    )
    value = sum(int(digit) >= lowest for digit in decimals)
    return Count(text, value, math.sqrt(size * lowest / 10), lowest)


COUNTS: dict[str, Callable[[Rng, int], Count]] = {
    make.__name__: make for make in (primes, digit_sum, binary_ones, root_digits)
}
_STEPS = (2, 5, 10, 20, 25, 50, 100, 200)


class Rounded(NamedTuple):
    question: str
    answer: int
    step: int


def rounded_count(rng: Rng, name: str, spreads: float) -> Rounded:
    """Asks for a count to the nearest step, which is about so many times its spread."""
    while True:
        count = COUNTS[name](rng, rng.integer(*SIZES))
        step = min(_STEPS, key=lambda step: abs(step - spreads * count.spread))
        if 2 * (count.value % step) != step:  # halfway, it could be rounded either way
            question = f"What is {count.text}, rounded to the nearest multiple of {step}?"
            return Rounded(question, (2 * count.value + step) // (2 * step) * step, step)
