"""A row's options, and which of them its key names."""

import re
from collections.abc import Iterable, Sequence
from string import ascii_uppercase
from typing import Any, NamedTuple

from metagauge.files.table import cell_text
from metagauge.items.questions.nested import field, structure

_OWN_LETTER = re.compile(r"\(?([A-Za-z])(?:[.:] |\) ?)")
_MARK = re.compile(r"(?:option |choice )?\(?(\w{1,2})[.):]?", re.IGNORECASE)
_LETTER_IN_TEXT = re.compile(r"(?<!\S)\(?([A-Z])[.):]\s")
WAYS = ("letter", "text", "index_from_0", "index_from_1")


class Options(NamedTuple):
    texts: list[str]
    labels: list[str]
    """What the file calls them, if it says."""


def list_in(cell: Any) -> list[str]:
    """A list in any notation, or texts with `|` or lines between them."""
    return options_in([cell]).texts


def options_in(cells: Sequence[Any]) -> Options:
    """From one cell that lists them, or from a cell for each."""
    value = structure(cells[0]) if len(cells) == 1 else list(cells)
    labels = field(value, "label", "key")
    if isinstance(value, str):
        value = value.split("\n" if "\n" in value else "|")
    elif (texts := field(value, "text", "value")) is not None:
        value = texts if isinstance(texts, list) else [texts]
    elif isinstance(value, dict):
        labels = sorted(value, key=lambda label: (len(label), label))
        value = [value[label] for label in labels]
    texts = [cell_text(text) for text in value]
    while texts and not texts[-1]:
        texts.pop()
    letters = [match[1].upper() for text in texts if (match := _OWN_LETTER.match(text))]
    if len(texts) > 1 and letters == list(ascii_uppercase[: len(texts)]):
        texts = [_OWN_LETTER.sub("", text, count=1).strip() for text in texts]
    labels = labels if isinstance(labels, list) else []
    return Options(texts, [cell_text(label).upper() for label in labels])


def options_within(question: str) -> list[str]:
    """The options that a question's own text ends with, as in "(A) oak (B) fir"."""
    marks: list[re.Match[str]] = []
    for mark in _LETTER_IN_TEXT.finditer(question):
        if mark[1] == "A":
            marks = [mark]
        elif marks and ascii_uppercase.index(mark[1]) == len(marks):
            marks.append(mark)
    ends = [*(mark.start() for mark in marks[1:]), len(question)]
    texts = [question[mark.end() : end].strip() for mark, end in zip(marks, ends, strict=False)]
    return [text.partition("\n")[0] for text in texts] if len(texts) > 1 else []


def readings(key: str, options: Options) -> dict[str, int]:
    """The place of the option that the key names, by each way of naming that fits."""
    texts, found = options.texts, {}
    mark = match[1].upper() if (match := _MARK.fullmatch(key)) else ""
    if (own := _OWN_LETTER.match(key)) and key[own.end() :].strip() in texts:  # "B) fir"
        place = texts.index(key[own.end() :].strip())
        mark = own[1].upper() if ascii_uppercase.index(own[1].upper()) == place else ""
    if mark and mark in options.labels:
        found["letter"] = options.labels.index(mark)
    elif len(mark) == 1 and mark in ascii_uppercase:
        found["letter"] = ascii_uppercase.index(mark)
    same = [text for text in texts if text == key] or [
        text for text in texts if text.casefold() == key.casefold()
    ]
    if len(set(same)) == 1:
        found["text"] = texts.index(same[0])
    if re.fullmatch(r"[0-9]{1,2}", key):
        found |= {"index_from_0": int(key), "index_from_1": int(key) - 1}
    return {way: place for way, place in found.items() if 0 <= place < len(texts)}


def ways_that_fit(rows: Iterable[dict[str, int]], holds_labels: bool) -> Sequence[str]:
    """The ways that fit the whole file, which settle the rows that several would fit.

    `holds_labels` says that the column's name promises labels, as `answerKey` does.
    """
    readable = [found for found in rows if found]
    fitting = [way for way in WAYS if all(way in found for found in readable)]
    if "letter" in fitting:
        return WAYS[:1] if holds_labels else [way for way in fitting if way in WAYS[:2]]
    return fitting or WAYS[:2]
