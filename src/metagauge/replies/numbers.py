"""Numbers as people and models write them."""

import re
import unicodedata
from decimal import Context
from fractions import Fraction

_SMALL = (
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen "
    "fifteen sixteen seventeen eighteen nineteen"
)
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_WORDS = {word: value for value, word in enumerate(_SMALL.split())} | {
    word: 10 * value for value, word in enumerate(_TENS.split(), start=2)
}
_MULTIPLES = {"dozen": 12, "hundred": 100, "thousand": 10**3, "million": 10**6, "billion": 10**9}
_SPELLED = re.compile(
    rf"(?:({'|'.join(_TENS.split())})[ -](?=\w))?({'|'.join(_WORDS)})\b(?!-)", re.IGNORECASE
)
NUMBER = re.compile(
    r"(?<![\w.])(?P<sign>[-+]?)[$€£¥]?(?P<inner_sign>-?)"
    r"(?:(?:(?P<whole>\d{1,30}) )?(?P<top>\d{1,60}) ?/ ?(?P<bottom>\d{1,60})(?!\.?\d)"
    r"|(?P<digits>(?:[1-9]\d{0,2}(?:(?:,\d{3}){1,30}|(?: \d{3}){1,30})(?!\d)|\d{1,200}+)"
    r"(?:\.\d{1,60}+)?|\.\d{1,60}+)"
    r"(?:(?:e| ?[x\u00d7*] ?10\^)(?P<power>[-+]?\d{1,3}+))?)"
    rf"(?: (?P<multiple>{'|'.join(_MULTIPLES)})\b)?",
    re.IGNORECASE,
)
_FRACTION = re.compile(r"\\[dt]?frac\{(-?\d{1,60})\}\{(\d{1,60})\}")
_COMMAND = re.compile(r"\\(?:boxed|text\w{0,2}|math\w{2}|left|right)\b|\\[()\[\]!,;]|\^\{?\\circ")
_RAISED = re.compile("[⁰¹²³⁴-⁹⁻]{1,9}")
_VULGAR = re.compile("[¼-¾⅐-⅞]")
_APPROXIMATELY = re.compile(r"^(?:about|approximately|around|roughly|exactly|[~≈]) ?", re.I)
_UNIT = re.compile(
    r"(?:st|nd|rd|th|[kcm]?[mgl]|s|h|min| ?%| ?°[CF]?)?(?: [^\W\d][^\W\d]*(?:[/-]\w+|\^[23])?){0,5}"
)
_CHANGES_THE_VALUE = re.compile(
    r"\b(?:or|not|more|less|fewer|least|most|plus|minus|squared|cubed|factorial|pi|π|sqrt|bce?|"
    rf"half|halves|thirds?|quarters|fifths?|tenths?|trillion|{'|'.join([*_WORDS, *_MULTIPLES])})\b",
    re.IGNORECASE,
)


def without_markup(text: str) -> str:
    """Plain characters for LaTeX, Markdown and typographic forms; a raised digit stays a power."""
    text = _COMMAND.sub("", _FRACTION.sub(r" \1/\2", text))
    text = _VULGAR.sub(r" \g<0>", _RAISED.sub(r"^\g<0>", text))
    text = unicodedata.normalize("NFKC", text)
    for written, plain in (("\\times", "x"), ("\u2044", "/"), ("\u2212", "-"), ("\u2013", "-")):
        text = text.replace(written, plain)
    text = re.sub(r"\*\*|[`{}$]|\\(?=[$% ])", "", text)
    return re.sub(r"^- (?=\d+/)", "-", " ".join(text.split()))


def with_digits(text: str) -> str:
    """The text with a leading number word, up to ninety-nine, written in digits."""
    spelled = _SPELLED.match(text)
    if not spelled:
        return text
    value = sum(_WORDS.get(word.lower(), 0) for word in spelled.groups() if word)
    return f"{value}{text[spelled.end() :]}"


def value_of(match: re.Match[str]) -> Fraction | None:
    """The value of a match of `NUMBER`; None for a division by zero."""
    if match["digits"]:
        value = Fraction(re.sub("[, ]", "", match["digits"]))
        value *= Fraction(10) ** int(match["power"] or 0)
    elif int(match["bottom"]):
        value = int(match["whole"] or 0) + Fraction(int(match["top"]), int(match["bottom"]))
    else:
        return None
    value *= _MULTIPLES.get((match["multiple"] or "").lower(), 1)
    return -value if "-" in match["sign"] + match["inner_sign"] else value


def sole_number(text: str, *, units: bool = True) -> Fraction | None:
    """The value of a text that is one number and, at most, its currency or unit."""
    text = _APPROXIMATELY.sub("", without_markup(text).strip("*_\"'[]() ").removesuffix("."))
    text = with_digits(text)
    match = NUMBER.match(text)
    if not match:
        return None
    rest = text[match.end() :]
    if rest and (not units or not _UNIT.fullmatch(rest) or _CHANGES_THE_VALUE.search(rest)):
        return None
    return value_of(match)


def is_numeral(key: str) -> bool:
    """Whether a key is a number in digits. With leading zeros it is a code, in which they count."""
    in_digits = re.match(r"(?!0\d)[^\[(a-zA-Z]", key)
    return bool(in_digits) and sole_number(key.removesuffix("%"), units=False) is not None


def number_text(value: Fraction) -> str:
    """The shortest exact decimal, or a fraction where there is none."""
    decimal = Context(prec=300).divide(value.numerator, value.denominator)
    return f"{decimal:f}" if Fraction(decimal) == value else str(value)
