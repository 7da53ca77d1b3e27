"""Keys that are an option's letter."""

import re

from metagauge.replies.choices import Choices
from metagauge.replies.markup import without_markup

_LETTERS = Choices("ABCDEFGHIJKLMNOPQRSTUVWXYZ")
_KEY = re.compile(r"\(([A-Za-z])\)|([A-Z])\)?")
_MARKED = re.compile(r"(?:(?:option|choice) \(?\w\b|\(?\w(?:[).:](?: |$)|$))", re.IGNORECASE)


def compare(answer: str, key: str) -> bool | None:
    """The letter must be marked as one: "C) oak" names C, and "C major" does not."""
    letter = _KEY.fullmatch(key)
    if not letter or not _MARKED.match(without_markup(answer)):
        return None
    named = _LETTERS.named_by(answer)
    return None if named is None else named == (letter[1] or letter[2]).upper()
