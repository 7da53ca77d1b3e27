"""The result that a short statement gives to a question that asks for a number."""

import re

from metagauge.replies.labels import unwrapped
from metagauge.replies.markup import without_markup
from metagauge.replies.numbers import CHANGES_THE_VALUE, NUMBER, sole_number

MOST_WORDS = 5
_ASIDE = re.compile(
    r" \((?![\d^+*/ -]*\)\S)|[,;]? (?:because|since|as|which|with)\b|\. |[;!] (?=[^\W\d])"
    r"| [-\u2014] (?=[^\W\d]{2})|, (?=[^\W\d]{2}|I )"
)
_VAGUE = re.compile(
    r"\b(?:or|not|than|between|least|most|under|above|up to|maybe|perhaps|if|cannot)\b"
    r"|(?<!\d )\bover\b|\bover\b(?! \d)|n't\b|\?",
    re.IGNORECASE,
)
_BOUND = re.compile(r"\b(?:before|after|since|until) \d{4}\W*$", re.IGNORECASE)
_SECOND_GUESS = re.compile(r"\W{0,3}(?:or|maybe|possibly|perhaps|and \w ?=)(?!\w)")
_EQUALS = re.compile(r"(?<![<>!])=")
_SENTENCE_OPENING = re.compile(r"(?:[^\W\d]|[ ',.:-])*[\w:,] ")


def number_in(statement: str) -> str | None:
    """The number as written, with its unit: alone, after an equals sign or in a sentence."""
    if sole_number(statement) is not None:
        return unwrapped(statement)
    text = without_markup(statement)
    aside = _ASIDE.search(text)
    if aside and _SECOND_GUESS.match(text, aside.end()):
        return None
    before = text[: aside.start()] if aside else text
    *working, result = _EQUALS.split(before if re.search(r"\d", before) else text)
    if any(re.search(r"[,;] ?[^\W\d]|\b(?:and|or) [^\W\d]", step) for step in working[1:]):
        return None  # Several results, as in "x = 2 or x = 3".
    for phrase in (result, before):
        if sole_number(phrase) is not None:
            return unwrapped(phrase)
    numbers = list(NUMBER.finditer(result))
    if len(numbers) != 1 or _VAGUE.search(result) or _BOUND.search(result):
        return None
    opening, phrase = result[: numbers[0].start()], result[numbers[0].start() :]
    plain = _SENTENCE_OPENING.fullmatch(opening) and not CHANGES_THE_VALUE.search(opening)
    return unwrapped(phrase) if plain and sole_number(phrase) is not None else None


def result_in(statement: str) -> str | None:
    """The number, or else another clear answer, such as "2√3" or "no solution"."""
    if number := number_in(statement):
        return number
    text = unwrapped(statement)
    words = re.findall(r"(?<![\\\w])[^\W\d]{2,}|\bI\b", text)
    unsure = _VAGUE.search(text) or "I" in words or re.search(r"\d ?(?:-|to) ?\d|[=,:(]$|: ", text)
    return None if unsure or len(words) > MOST_WORDS or not re.search(r"[\w∞]", text) else text
