"""Keys that are words.

A match is final, while an answer without one goes on to the judge and the user. So a rule belongs
here only if it can hardly make two things one: "John Adams" is not "John Quincy Adams".
"""

import re
import unicodedata

from anyascii import anyascii

from metagauge.replies.numbers import SPELLED, spelled_value
from metagauge.replies.wording import same_wording, tokens, words

_PREPOSITION = re.compile(r"^(?:in|on|at|during|about|around|approximately|circa|c\.) ", re.I)
_TITLE = re.compile(r"^(?:Dr|Mr|Sir|Dame|Prof|Professor|President|Justice)\.? (?=[A-Z]\S* [A-Z])")
_YEARS = re.compile(r"\b(1\d|20)(\d\d)[-\u2013](\d\d)\b(?!-)")
_GREEK_LETTER = re.compile(r"(?<![^\W\d])[\u03b1-\u03c9](?![^\W\d])")
_TO_TEN = ("", "I", "II", "III", "IV", "V", "VI", "VII", "VIII", "IX")
_TO_TWENTY = [*_TO_TEN, *(f"X{numeral}" for numeral in _TO_TEN)]
_ROMAN = re.compile(rf"(?<=[a-z] )(?:{'|'.join(n for n in _TO_TWENTY if len(n) > 1)})$")
_NAME_PART = re.compile(r"[^\W\d]\.|[^\W\d][\w'-]+")


def same_text(answer: str, key: str, inflect: bool) -> bool:
    """With `inflect`, a regular plural stands for its singular."""
    if same_wording(answer, key):
        return True
    if tokens(answer) == tokens(key):
        return False  # Only letter case parts them, and it counts in this key.
    answer, key = _spelled_alike(answer), _spelled_alike(key)
    if not (_PREPOSITION.match(answer) and _PREPOSITION.match(key)):
        answer, key = _PREPOSITION.sub("", answer), _PREPOSITION.sub("", key)
    if not (_TITLE.match(answer) and _TITLE.match(key)):
        answer, key = _TITLE.sub("", answer), _TITLE.sub("", key)
    return (
        same_wording(answer, key)
        or _same_name(answer, key)
        or _transliterates(answer, key)
        or (inflect and (_is_plural(answer, key) or _is_plural(key, answer)))
    )


def _spelled_alike(text: str) -> str:
    """Numbers in digits, spans of years in full, and single Greek letters by name."""
    text = SPELLED.sub(lambda number: str(spelled_value(number[0])), text)
    text = _ROMAN.sub(lambda numeral: str(_TO_TWENTY.index(numeral[0])), text)
    text = _YEARS.sub(lambda m: f"{m[1]}{m[2]}-{m[1]}{m[3]}" if m[3] > m[2] else m[0], text)
    return _GREEK_LETTER.sub(lambda letter: unicodedata.name(letter[0]).split()[-1].lower(), text)


def _same_name(answer: str, key: str) -> bool:
    """One name, where initials stand for given names or a middle initial is left out."""
    short, long = sorted((_name_parts(answer), _name_parts(key)), key=len)
    if len(short) < 2 or not same_wording(short[-1], long[-1]) or short[-1].endswith("."):
        return False
    if len(short) == 2 and all(part.endswith(".") for part in long[1:-1]):
        long = [long[0], long[-1]]
    return len(short) == len(long) and all(
        same_wording(one, other) or f"{one[0]}." == other or f"{other[0]}." == one
        for one, other in zip(short, long, strict=True)
    )


def _name_parts(text: str) -> list[str]:
    parts = _NAME_PART.findall(text)
    whole = "".join(parts) == text.replace(" ", "")
    return parts if whole and all(part[0].isupper() for part in parts) else []


def _transliterates(answer: str, key: str) -> bool:
    """A Greek or Cyrillic word in Latin letters. Other scripts have too many homophones."""
    latin, other = sorted((answer, key), key=str.isascii, reverse=True)
    alphabetic = re.fullmatch(r"[\u0370-\u04ff -]{4,}", other)
    return bool(latin.isascii() and alphabetic) and same_wording(latin, anyascii(other))


def _is_plural(plural: str, singular: str) -> bool:
    """Of a common noun: Williams is not William, and AIDS is not aid."""
    many, one = words(plural), words(singular)
    if not one or not many or many[:-1] != one[:-1] or len(noun := one[-1]) < 3:
        return False
    written = (plural.split()[-1], singular.split()[-1])
    if not any(map(str.islower, written)) or any(map(str.isupper, written)) or not noun.isalpha():
        return False
    if noun.endswith(("s", "x", "z", "ch", "sh")):
        return many[-1] == f"{noun}es"
    return many[-1] in (f"{noun}s", re.sub("o$", "oes", re.sub("(?<![aeiou])y$", "ies", noun)))
