"""Keys that are a number with a unit. Pint is only given single names: its parser evaluates."""

import math
import re
from fractions import Fraction
from functools import cache
from typing import Any

from metagauge.replies.numbers import Amount, leading_amount

MOST_TERMS = 3
_FACTOR = re.compile(
    r" ?(?P<divides>/ ?|per )?[\u00b7*]? ?(?P<shape>square |sq\.? |cubic )?"
    r"(?P<name>(?:° ?|deg(?:rees?)? )?[^\W\d_]{1,30})"
    r"(?:\^?(?P<power>-?[1-4])(?!\d)| (?P<word>squared|cubed))?\.?"
)
_POWERS = {"square": 2, "sq": 2, "squared": 2, "cubic": 3, "cubed": 3}
_NEXT_TERM = re.compile(r"(?<=[^\W\d]),? (?:and )?(?=\d)")
_DEGREES = re.compile(r"^(?:° ?|deg(?:rees?)? )")
_TEMPERATURES = {"c": "degC", "celsius": "degC", "centigrade": "degC", "f": "degF"}
_TEMPERATURES |= {"fahrenheit": "degF", "k": "kelvin", "kelvin": "kelvin"}
_SAME_SIZE_ONLY = ("gray", "sievert")
"""Units of one dimension that measure different things."""


def compare(answer: str, key: str, convert: bool) -> bool | None:
    """Equal after conversion. An answer without a unit is left open."""
    wanted = _terms(key)
    said = _terms(answer) if wanted else []
    if not said:
        return None
    if [term.unit for term in said] == [term.unit for term in wanted] and len(said) == 1:
        return said[0].value == wanted[0].value and _pair(said[0]) == _pair(wanted[0])
    if not convert:
        return None
    heat = any(_DEGREES.match(term.unit) for term in (*said, *wanted))
    first, second = _measured(said, heat), _measured(wanted, heat)
    if first is None or second is None:
        return None
    (size, unit), (key_size, key_unit) = first, second
    if unit == key_unit:
        return size == key_size and _pair(said[0]) == _pair(wanted[0])
    if any((name in str(unit)) != (name in str(key_unit)) for name in _SAME_SIZE_ONLY):
        return False
    if ("[substance]" in unit.dimensionality) != ("[substance]" in key_unit.dimensionality):
        return None  # It takes a molar mass to compare mg/dL with mmol/L.
    converted = _converted(size, unit, key_unit)
    return converted is not None and math.isclose(converted, key_size, rel_tol=1e-12)


def lacks_only_unit(answer: str, key: str) -> bool:
    """The question may have named the unit. A letter that touches its number is a variable."""
    said, wanted = leading_amount(answer), _terms(key)
    if said is None or said.unit or len(wanted) != 1 or re.fullmatch(r"[-\d.]+[a-z]", key):
        return False
    return said.value == wanted[0].value and _unit(wanted[0].unit, heat=False) is not None


def _terms(text: str) -> list[Amount]:
    """One amount, or several that add up, as in "1 h 30 min"."""
    terms = []
    text = re.sub(r"(?<=[a-z]) Hg\b", "Hg", text)  # No hectograms.
    for part in _NEXT_TERM.split(text, maxsplit=MOST_TERMS - 1) if text[:1].isdigit() else [text]:
        amount = leading_amount(part)
        if amount is None or not _factors(unit := amount.unit.lstrip(" -")):
            return []
        if max(abs(amount.value.numerator), amount.value.denominator) > 10**100:
            return []
        terms.append(amount._replace(unit=unit))
    return terms


def _pair(amount: Amount) -> str:
    """A blood pressure of 120/80 mmHg is no fraction."""
    top, slash, _ = amount.numeral.partition("/")
    return top.strip() if slash and top.strip().isdigit() and int(top) > 20 else ""


def _factors(unit: str) -> list[tuple[str, int]]:
    """Each name in a unit, with its power. Empty if the text is no unit."""
    factors: list[tuple[str, int]] = []
    position = 0
    while position < len(unit):
        factor = _FACTOR.match(unit, position)
        if not factor or len(factors) == 5:
            return []
        word = (factor["shape"] or factor["word"] or "").strip(". ")
        power = int(factor["power"] or _POWERS.get(word, 1))
        factors.append((factor["name"], -power if factor["divides"] else power))
        position = factor.end()
    return factors


def _measured(terms: list[Amount], heat: bool) -> tuple[Fraction | float, Any] | None:
    """The sum of the terms, in the unit of the first."""
    units = [_unit(term.unit, heat) for term in terms]
    if any(unit is None for unit in units) or (len(terms) > 1 and terms[0].value < 0):
        return None
    total: Fraction | float = terms[0].value
    for term, unit in zip(terms[1:], units[1:], strict=True):
        if (size := _converted(term.value, unit, units[0])) is None:
            return None
        total = round(total + size, 12)
    return total, units[0]


def _unit(text: str, heat: bool) -> Any:
    units = _registry()
    product = units.dimensionless
    for written, power in _factors(text):
        bare = _DEGREES.sub("", written)
        name = _TEMPERATURES.get(bare.lower(), written) if heat or len(bare) > 1 else written
        # Letter case tells mW from MW, so it gives way only where the name is unknown as written.
        found = units.parse_unit_name(name) or units.parse_unit_name(name.lower())
        if not found:
            return None
        product *= units.Unit("".join(found[0][:2])) ** power
    return product


def _converted(size: Fraction | float, unit: Any, into: Any) -> float | None:
    from pint import PintError

    units = _registry()
    try:
        # Root units keep bits, radians and counts apart, which have no dimension.
        if units.get_root_units(unit)[1] != units.get_root_units(into)[1]:
            return None
        return float(units.convert(float(size), unit, into))
    except (PintError, ArithmeticError):
        return None


@cache
def _registry() -> Any:
    from pint import UnitRegistry

    return UnitRegistry()
