"""Keys that are a number, perhaps with a currency, a per cent sign or a degree sign."""

import re
from fractions import Fraction
from math import gcd

from metagauge.replies.numbers import Amount, sole_amount
from metagauge.replies.results import number_in

_CURRENCIES = {
    "dollar": r"\\\$|^[^$]*\$[^$]*$|\b(?:dollars?|usd)\b",
    "euro": r"€|\b(?:euros?|eur)\b",
    "pound": r"£|\b(?:pounds?|gbp)\b",
    "yen": r"¥|\b(?:yen|yuan)\b",
    "rupee": r"₹|\brupees?\b",
    "cent": r"¢|\b(?:cents?|pence)\b",
}
_PER_CENT = re.compile(r" ?(?:%|per ?cent\b)")
_DEGREES = re.compile(r" ?(?:°|deg(?:rees?)?)")
_KEY_UNIT = re.compile(
    rf"(?:{_PER_CENT.pattern}|{_DEGREES.pattern}| dollars?| euros?|st|nd|rd|th)?"
)
_CODE = re.compile(r"0\d|\d+ \d+(?![\d/])|[(\[]")  # 0011 is not 11, nor is the list "1 200" 1200.
_DECIMAL_COMMA = re.compile(r"^(-?\d+),(\d\d?|\d{4,})(?=$| ?[^\d ,])")
_LAKHS = re.compile(r"^\D?[1-9]\d?(?:,\d\d)+,\d{3}(?!,?\d)")
_OVER = re.compile(r"^(\d+) over (?=\d)")


def compare(answer: str, key: str) -> bool | None:
    """By exact value. The answer may add a unit that the question implied."""
    wanted = key_amount(key)
    if wanted is None:
        return None
    said = sole_amount(number_in(_respelled(answer, wanted)) or "")
    if said is None or (_DEGREES.fullmatch(wanted.unit) and not _may_be_degrees(said)):
        return None
    if len({_currency(answer), _currency(key)} - {None}) > 1:
        return False
    if terms := _ratio(wanted):
        return terms == _terms(said) or (None if said.value == wanted.value else False)
    return said.value in _values_meant(wanted, bool(_PER_CENT.match(said.unit)), said)


def key_amount(key: str) -> Amount | None:
    amount = None if _CODE.match(key) else sole_amount(key)
    return amount if amount and _KEY_UNIT.fullmatch(amount.unit) else None


def is_ratio(key: str) -> bool:
    amount = key_amount(key)
    return amount is not None and _ratio(amount) is not None


def may_spell(answer: str, key: str) -> bool:
    """Whether a key that reads as a list, such as "2,5", may be the answer's one number."""
    if not (_DECIMAL_COMMA.match(key) or _LAKHS.match(key)):
        return False
    wanted = sole_amount(key.replace(",", "" if _LAKHS.match(key) else "."))
    said = sole_amount(answer)
    return said is not None and wanted is not None and said.value == wanted.value


def _values_meant(wanted: Amount, in_per_cent: bool, said: Amount) -> set[Fraction]:
    """The numbers that an answer may show, with or without a per cent sign."""
    value = wanted.value
    if _PER_CENT.match(wanted.unit):
        return {value} if in_per_cent else set() if said.unit else {value, value / 100}
    if not in_per_cent:
        return {value}
    # A key of 25 counts per cent, and one of 0.25 is a share.
    return {value} if abs(value) > 1 else {100 * value} if abs(value) < 1 else {value, 100 * value}


def _terms(amount: Amount) -> tuple[int, int] | None:
    parts = re.fullmatch(r"(\d+) ?/ ?(\d+)", amount.numeral)
    return (int(parts[1]), int(parts[2])) if parts else None


def _ratio(amount: Amount) -> tuple[int, int] | None:
    """A key that is not in lowest terms is a pair of numbers, such as a blood pressure."""
    terms = _terms(amount)
    return terms if terms and gcd(*terms) > 1 else None


def _currency(text: str) -> str | None:
    return next((name for name, sign in _CURRENCIES.items() if re.search(sign, text, re.I)), None)


def _may_be_degrees(amount: Amount) -> bool:
    return not amount.unit or bool(_DEGREES.match(amount.unit))


def _respelled(answer: str, wanted: Amount) -> str:
    """Spellings that only a number as the key tells from a list or from prose."""
    answer = _LAKHS.sub(lambda digits: digits[0].replace(",", ""), _OVER.sub(r"\1/", answer))
    return _DECIMAL_COMMA.sub(r"\1.\2", answer) if "." in wanted.numeral else answer
