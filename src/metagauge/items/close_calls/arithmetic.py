"""Arithmetic: how many primes lie in a range, and the digit sum of a large power."""

from metagauge.items.close_calls.call import Band, CloseCall, Count, near_threshold, spread
from metagauge.items.estimates import primes_below
from metagauge.items.rng import Rng

BASES = (3, 7, 11, 13, 17, 19, 23, 29, 31, 37, 41, 43, 47, 53, 59, 61, 67, 71, 73, 79, 83, 89, 97)


def primes(rng: Rng, band: Band) -> CloseCall:
    lowest = 500_000 << rng.integer(0, 7)

    def draw() -> Count:
        first = rng.integer(lowest, 2 * lowest)
        last = first + spread(rng, 1200, 4)
        setting = f"Take the whole numbers from {first:,} to {last:,}."
        return Count(setting, _primes_between(first, last))

    ask, fact = "Are more than {:,} of them prime?", "Exactly {:,} of them are prime."
    return near_threshold(rng, band, f"from-{lowest}", draw, ask, fact)


def digit_sums(rng: Rng, band: Band) -> CloseCall:
    base = rng.pick(BASES)

    def draw() -> Count:
        factor, bits = rng.integer(101, 999), spread(rng, 200, 4)
        exponent = bits * 100 // (base**100).bit_length()
        setting = f"Write out {factor} * {base}^{exponent} in full, in decimal."
        return Count(setting, sum(map(int, str(factor * base**exponent))))

    ask, fact = "Do its digits add up to more than {:,}?", "Its digits add up to {:,}."
    return near_threshold(rng, band, f"base-{base}", draw, ask, fact)


def _primes_between(first: int, last: int) -> int:
    size = last - first + 1
    prime = bytearray([1]) * size
    for divisor in primes_below(11_400):
        if divisor * divisor > last:
            break
        start = -first % divisor
        prime[start::divisor] = bytes(len(range(start, size, divisor)))
    return prime.count(1)
