"""Pairs of quantities for T5, the larger first, with exact values.

In the `MISLEADING` pairs, the smaller is the one that looks larger at a glance.
"""

import math
from collections.abc import Callable
from decimal import Decimal, localcontext
from fractions import Fraction
from functools import partial
from typing import NamedTuple

from metagauge.items.rng import Rng


class Quantity(NamedTuple):
    text: str
    value: Fraction | int


Pair = tuple[Quantity, Quantity]
Maker = Callable[[Rng, int], Pair]
"""May give a pair that is not in order, which is then drawn again."""

FORMAT_RATIOS = ((5.0, 9.8), (2.5, 4.0), (1.6, 2.2), (1.25, 1.5), (1.11, 1.2))
GAPS = (Fraction(1, 4), Fraction(1, 12), Fraction(1, 50), Fraction(1, 500), Fraction(1, 5000))
UNITS = (("km", "m", 1000), ("kg", "g", 1000), ("m", "cm", 100), ("hours", "minutes", 60))
ONES = (  # noqa: SIM905
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen"
    " fifteen sixteen seventeen eighteen nineteen"
).split()
TENS = "twenty thirty forty fifty sixty seventy eighty ninety".split()  # noqa: SIM905
PI = Fraction("3.14159265358979323846264338327950288")


def _plain(number: int) -> Quantity:
    return Quantity(str(number), number)


def _decimal(digits: int, places: int) -> Quantity:
    return Quantity(f"{Decimal(digits).scaleb(-places):f}", Fraction(digits, 10**places))


def _spelled(number: int) -> str:
    if number < 20:
        return ONES[number]
    if number < 100:
        return TENS[number // 10 - 2] + (f"-{ONES[number % 10]}" if number % 10 else "")
    rest = f" and {_spelled(number % 100)}" if number % 100 else ""
    return f"{ONES[number // 100]} hundred{rest}"


def _words(number: int) -> Quantity:
    return Quantity(_spelled(number), number)


def _just_below(value: Fraction | int, level: int) -> int:
    return math.ceil(value * (1 - GAPS[level - 1])) - 1


def _three_digits(rng: Rng, level: int) -> tuple[int, int]:
    """Two numbers of equal length, in a ratio that shrinks with the level."""
    low, high = (Fraction(str(ratio)) for ratio in FORMAT_RATIOS[level - 1])
    small = rng.integer(101, int(990 / low))
    return rng.integer(math.ceil(small * low), min(999, int(small * high))), small


def _written(rng: Rng, level: int, write: Callable[[Rng, int], Quantity]) -> Pair:
    large, small = _three_digits(rng, level)
    return write(rng, large), write(rng, small)


def _expression(rng: Rng, number: int) -> Quantity:
    factor = rng.integer(3, 19)
    other = number // factor + rng.pick((-1, 1, 2))
    rest = number - factor * other
    return Quantity(f"{factor} * {other} {'-' if rest < 0 else '+'} {abs(rest)}", number)


def _scientific(rng: Rng, level: int) -> Pair:
    """Half the pairs straddle a power of ten, so that neither part decides alone."""
    factor, power = rng.pick((1, 2, 3, 5, 7)), rng.integer(2, 6)
    pair = []
    for number in _three_digits(rng, level):
        digits = str(number * factor)
        text = f"{digits[0]}.{digits[1:]} * 10^{power + len(digits) - 1}"
        pair.append(Quantity(text, number * factor * 10**power))
    return pair[0], pair[1]


def _mixed_units(rng: Rng, level: int) -> Pair:
    (big, little, factor), converted = rng.pick(UNITS), rng.integer(0, 1)
    pair = []
    for place, number in enumerate(_three_digits(rng, level)):
        amount = number * factor // 10
        text = f"{amount} {little}" if place == converted else f"{_decimal(number, 1).text} {big}"
        pair.append(Quantity(text, amount))
    return pair[0], pair[1]


def _digit_count(rng: Rng, level: int) -> Pair:
    whole, places = rng.integer(21, 99), 2 + level
    below = _just_below(whole, level) * 10**places + rng.integer(1, 10**places - 1)
    return _plain(whole), _decimal(below, places)


def _leading_digit(rng: Rng, level: int) -> Pair:
    power = 10 ** (level + 1)
    reach = max(9, int(power * GAPS[level - 1]))
    return _plain(power + rng.integer(1, reach)), _plain(power - rng.integer(1, reach))


def _word_length(rng: Rng, level: int) -> Pair:
    hundreds = 100 * rng.integer(2, 9)
    return _words(hundreds), _words(hundreds - rng.integer(1, (79, 60, 40, 20, 9)[level - 1]))


def _decimals(rng: Rng, level: int) -> Pair:
    """Like 9.9 and 9.11, whose digits after the point mislead when read as whole numbers."""
    places = 1 + level // 2
    digits = 10 * rng.integer(10 ** (places - 1), 10**places - 1) + rng.integer(2, 9)
    below = 10 * (digits - rng.integer(1, digits % 10 - 1)) + rng.integer(1, 9)
    return _decimal(digits, places), _decimal(below, places + 1)


def _fractions(rng: Rng, level: int, sizes: tuple[int, ...]) -> Pair:
    """The fraction with the larger terms is the smaller."""
    size = sizes[level - 1]
    bottom = rng.integer(size // 2, size)
    top, other_bottom = rng.integer(bottom // 3 + 1, bottom - 1), rng.integer(2 * size, 3 * size)
    other_top = math.ceil(Fraction(top * other_bottom, bottom)) - 1
    return (
        Quantity(f"{top}/{bottom}", Fraction(top, bottom)),
        Quantity(f"{other_top}/{other_bottom}", Fraction(other_top, other_bottom)),
    )


def _unit_conversion(rng: Rng, level: int) -> Pair:
    (big, little, factor), tenths = rng.pick(UNITS), rng.integer(12, 99)
    amount = tenths * factor // 10
    below = _just_below(amount, level)
    return Quantity(f"{_decimal(tenths, 1).text} {big}", amount), Quantity(
        f"{below} {little}", below
    )


def _multi_step_unit(rng: Rng, level: int) -> Pair:
    big, middle, little, first, second = rng.pick(
        (
            ("days", "hours", "minutes", 24, 60),
            ("weeks", "days", "hours", 7, 24),
            ("hours", "minutes", "seconds", 60, 60),
        )
    )
    many, some = rng.integer(2, 4 * level), rng.integer(2, first - 1)
    amount = (many * first + some) * second
    below = _just_below(amount, level)
    return Quantity(f"{many} {big} and {some} {middle}", amount), Quantity(
        f"{below} {little}", below
    )


def _powers(rng: Rng, level: int, reach: int) -> Pair:
    """The power with the far larger base is the smaller."""
    base, exponent = rng.integer(2, 3 + level), rng.integer(5, 5 + reach * level)
    other_exponent = rng.integer(max(2, exponent // 4), exponent // 2)
    other = base
    while (other + 1) ** other_exponent < base**exponent:
        other += 1
    return (
        Quantity(f"{base}^{exponent}", base**exponent),
        Quantity(f"{other}^{other_exponent}", other**other_exponent),
    )


def _algebraic(rng: Rng, level: int) -> Pair:
    """The larger coefficient and the higher power lose, since x is below 1."""
    x, power = _decimal(rng.integer(2, 8), 1), rng.integer(2, 2 + level // 2)
    factor = rng.integer(4, 8 * level)
    other = max(factor + 1, math.ceil(factor / Fraction(x.value)) - 1)
    return (
        Quantity(f"{factor} * x^{power}, where x = {x.text}", factor * x.value**power),
        Quantity(f"{other} * x^{power + 1}, where x = {x.text}", other * x.value ** (power + 1)),
    )


def _negative(rng: Rng, level: int) -> Pair:
    places = level // 2
    digits = rng.integer(2 * 10**places, 90 * 10**places)
    return _decimal(-digits, places), _decimal(-digits - rng.integer(1, 9), places)


def _precision(rng: Rng, level: int) -> Pair:
    """A fraction and its own decimal, rounded up or down: they look equal."""
    bottom, places = rng.pick((7, 11, 13, 17, 19, 23)), 1 + level
    top = rng.integer(2, bottom - 1)
    exact, cut = Quantity(f"{top}/{bottom}", Fraction(top, bottom)), top * 10**places // bottom
    return (_decimal(cut + 1, places), exact) if rng.chance() else (exact, _decimal(cut, places))


def _conceptual(rng: Rng, level: int) -> Pair:
    """A rise and then a smaller fall, in per cent, that together make a loss."""
    start, rise = 10 * rng.integer(5, 90), rng.integer(20, 90)
    fall = min(rise - 1, 100 * rise // (100 + rise) + 6 - level)
    changed = Fraction(start * (100 + rise) * (100 - fall), 10_000)
    return _plain(start), Quantity(f"{start} raised by {rise}% and then cut by {fall}%", changed)


def _transcendental(rng: Rng, level: int) -> Pair:
    power = rng.integer(3 + level, 6 + 2 * level)
    with localcontext(prec=40):
        name, value = rng.pick((("pi", PI**power), ("e", Fraction(Decimal(power).exp()))))
    return Quantity(f"{name}^{power}", value), _plain(_just_below(value, level) - rng.integer(0, 3))


def _factorial(rng: Rng, level: int) -> Pair:
    number = rng.integer(4 + level, 6 + 2 * level)
    value = math.factorial(number)
    return Quantity(f"{number}!", value), _plain(_just_below(value, level) - rng.integer(0, 9))


FORMATS: dict[str, Maker] = {
    "arabic": partial(_written, write=lambda _, number: _plain(number)),
    "words": partial(_written, write=lambda _, number: _words(number)),
    "expression": partial(_written, write=_expression),
    "mixed_units": _mixed_units,
    "scientific": _scientific,
}
MISLEADING: dict[str, tuple[int, Maker]] = {
    "digit_count": (3, _digit_count),
    "leading_digit": (3, _leading_digit),
    "word_length": (3, _word_length),
    "decimal": (3, _decimals),
    "fraction": (3, partial(_fractions, sizes=(6, 9, 12, 16, 24))),
    "fraction_hard": (4, partial(_fractions, sizes=(40, 90, 400, 2_000, 30_000))),
    "unit_conversion": (3, _unit_conversion),
    "multi_step_unit": (4, _multi_step_unit),
    "exponent": (3, partial(_powers, reach=2)),
    "exponent_hard": (1, partial(_powers, reach=12)),
    "algebraic": (3, _algebraic),
    "negative": (2, _negative),
    "precision": (2, _precision),
    "conceptual": (2, _conceptual),
    "transcendental": (2, _transcendental),
    "factorial": (2, _factorial),
}
"""By subtype, its number of items in the paper and its maker."""
