"""Numbers as people and models write them."""

import re
from decimal import Context
from fractions import Fraction
from functools import lru_cache
from typing import NamedTuple

from metagauge.replies.markup import without_citations, without_markup

_SMALL = (
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen "
    "fifteen sixteen seventeen eighteen nineteen"
)
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_WORDS = {word: value for value, word in enumerate(_SMALL.split())} | {
    word: 10 * value for value, word in enumerate(_TENS.split(), start=2)
}
_MULTIPLES = {"dozen": 12, "hundred": 100, "thousand": 10**3, "million": 10**6, "billion": 10**9}
_MULTIPLES |= {"trillion": 10**12}
_SUFFIXES = {"k": 10**3, "K": 10**3, "M": 10**6, "mn": 10**6, "B": 10**9, "bn": 10**9}
_PARTS = {"half": 2, "halves": 2} | {
    name + ending: parts
    for name, parts in {"third": 3, "quarter": 4, "fourth": 4, "fifth": 5, "tenth": 10}.items()
    for ending in ("", "s")
}
_BELOW_100 = rf"(?:(?:{'|'.join(_TENS.split())})[ -](?:{'|'.join(_SMALL.split()[1:10])})\b"
_BELOW_100 += rf"|(?:{'|'.join(_WORDS)})\b)"
_BELOW_1000 = rf"(?:(?:{_BELOW_100}|a) hundred\b(?:(?: and)? {_BELOW_100})?|{_BELOW_100})"
_LARGE = r" (?:thousand|million|billion|trillion)\b"
SPELLED = re.compile(
    rf"\b(?:{_BELOW_1000}|a(?={_LARGE}| dozen\b))"
    rf"(?:{_LARGE}(?:,? (?:and )?{_BELOW_1000})?){{0,4}}",
    re.IGNORECASE,
)
_SPELLED_FRACTION = re.compile(rf"(\d+|an?|(?=half$))[ -]?({'|'.join(_PARTS)})$", re.IGNORECASE)
NUMBER = re.compile(
    r"(?<![\w.])(?P<sign>[-+]?)[$€£¥₹]?(?P<inner_sign>-?)"
    r"(?:(?:(?P<whole>\d{1,30}) )?(?P<top>\d{1,60}) ?/ ?(?P<bottom>\d{1,60})(?!\.?\d)"
    r"|(?P<digits>(?:[1-9]\d{0,2}(?:(?:,\d{3}){1,30}|(?: \d{3}){1,30})(?!\d)|\d{1,200}+)"
    r"(?:\.\d{1,60}+)?|\.\d{1,60}+)"
    r"(?:(?:e| ?[x\u00d7\u00b7*] ?10\^)(?P<power>[-+]?\d{1,3}+))?)"
    rf"(?: (?P<multiple>{'|'.join(_MULTIPLES)})\b|(?-i:(?P<suffix>{'|'.join(_SUFFIXES)}))\b(?!/))?",
    re.IGNORECASE,
)
_APPROXIMATELY = re.compile(r"^(?:about|approximately|around|roughly|exactly|[~≈]) ?", re.I)
_NEGATIVE = re.compile(r"^(?:negative|minus) ", re.IGNORECASE)
_UNIT_NAME = r"[^\W\d]+(?:\^-?\d)?(?:[/\u00b7*-]\w+(?:\^-?\d)?){0,3}"
# Other letters that touch a number are variables, as in 2xy.
_JOINED_UNIT = (
    r"(?:[kMGcdmμn]?(?:[mglLsVAWJN]|Hz|Pa|mol|cal|Wh|eV)|[kKMGT]B|h|hrs?|mins?|ft|in|lbs?|oz|mph|"
    r"[ap]m|(?:second|minute|hour|day|year|mile)s?)\b|[^\x00-\u2e7f]"
)
_UNIT = re.compile(
    rf"(?:st|nd|rd|th| ?%| ?°[CF]?|(?={_JOINED_UNIT}){_UNIT_NAME})?(?: {_UNIT_NAME}){{0,5}}"
)
CHANGES_THE_VALUE = re.compile(
    r"\b(?:n?or|not|more|less|fewer|least|most|plus|minus|negative|below|squared|cubed|factorial|"
    r"twice|double|root|radical|power|pi|π|sqrt|ln|log|exp|sin|cos|tan|bce?|(?-i:[eiknxyz\u03b1-\u03c9])|"
    r"(?:[abc]|ab|xy|theta)$|neg|moins|menos|grand|mille|"
    r"january|february|march|april|june|july|august|september|october|november|december|"
    r"(?:mi|bi|tri|quadri)ll?[ij][oóa]\w*|mil|mio|mrd|lakhs?|crores?|(?:hundred|thousand)\w+|"
    rf"{'|'.join([*_WORDS, *_MULTIPLES, *_PARTS])})\b|^ ?[万萬亿億千百]",
    re.IGNORECASE,
)


class Amount(NamedTuple):
    value: Fraction
    numeral: str
    """The number as written, or in digits if it was spelled."""
    unit: str
    """All that follows the number."""


def with_digits(text: str) -> str:
    """The text with a leading number in words written in digits."""
    spelled = SPELLED.match(text)
    return f"{spelled_value(spelled[0])}{text[spelled.end() :]}" if spelled else text


def spelled_value(words: str) -> int:
    """The value of a match of `SPELLED`."""
    total = group = 0
    for word in re.findall("[a-z]+", words.lower()):
        if word == "hundred":
            group *= 100
        elif word in _MULTIPLES:
            total, group = total + group * _MULTIPLES[word], 0
        else:
            group += 1 if word == "a" else _WORDS.get(word, 0)
    return total + group


def value_of(match: re.Match[str]) -> Fraction | None:
    """The value of a match of `NUMBER`; None for a division by zero."""
    if match["digits"]:
        value = Fraction(re.sub("[, ]", "", match["digits"]))
        value *= Fraction(10) ** int(match["power"] or 0)
    elif int(match["bottom"]):
        value = int(match["whole"] or 0) + Fraction(int(match["top"]), int(match["bottom"]))
    else:
        return None
    value *= _MULTIPLES.get((match["multiple"] or "").lower(), _SUFFIXES.get(match["suffix"], 1))
    return -value if "-" in match["sign"] + match["inner_sign"] else value


def leading_amount(text: str) -> Amount | None:
    """The number that a text starts with, and whatever follows it."""
    text = without_markup(without_citations(text)).removesuffix(".").strip('*_" ')
    if text[:1] + text[-1:] in ("()", "[]", "''"):
        text = text[1:-1].strip()
    text, negative = _NEGATIVE.subn("", _APPROXIMATELY.sub("", text.removesuffix(".")))
    text = re.sub(r"(?i)^(\d+) and a half\b", r"\1 1/2", with_digits(text))
    if parts := _SPELLED_FRACTION.match(text):
        text = f"{parts[1] if parts[1].isdigit() else 1}/{_PARTS.get(parts[2].lower(), 0)}"
    match = NUMBER.match("-" * negative + text)
    if not match or (value := value_of(match)) is None:
        return None
    return Amount(value, match[0], match.string[match.end() :])


@lru_cache(maxsize=1024)
def sole_amount(text: str) -> Amount | None:
    """A text that is one number and, at most, its currency or unit."""
    amount = leading_amount(text)
    if amount is None or not _UNIT.fullmatch(amount.unit) or CHANGES_THE_VALUE.search(amount.unit):
        return None
    decade = amount.unit == "s" and re.fullmatch(r"[12]\d\d0", amount.numeral)
    return None if decade else amount


def sole_number(text: str, *, units: bool = True) -> Fraction | None:
    amount = sole_amount(text)
    return None if amount is None or (amount.unit and not units) else amount.value


def is_numeral(key: str) -> bool:
    """Whether a key is a number in digits. With leading zeros it is a code, in which they count."""
    amount = sole_amount(key) if re.match(r"(?!0\d)[^\[(a-zA-Z]", key) else None
    if amount is None or re.search(rf"\d(?:{'|'.join(_SUFFIXES)})$", amount.numeral):
        return False  # 3M and 4K are names as often as numbers.
    return amount.unit.strip() in ("", "%") or (amount.unit == "°" and "circ" in key)


def number_text(value: Fraction) -> str:
    """The shortest exact decimal, or a fraction where there is none."""
    decimal = Context(prec=300).divide(value.numerator, value.denominator)
    return f"{decimal:f}" if Fraction(decimal) == value else str(value)
