"""Reading and grading a reply to an item."""

import re
from dataclasses import replace
from fractions import Fraction

from metagauge.core.item import Item
from metagauge.grading.rules import compare
from metagauge.replies.choices import Choices
from metagauge.replies.confidence import Scale
from metagauge.replies.numbers import sole_number
from metagauge.replies.parse import Reading, labelled_value, read_reply
from metagauge.replies.wording import HEDGE


def read_answer(text: str, item: Item, scale: Scale = (0, 100)) -> Reading:
    """The reply's answer: an option's letter, or else what was written.

    Where no option is named, the answer may still have an option's value, or clearly have none's.
    """
    reading = read_reply(text, item.kind, item.letters, scale, item.options)
    if reading.answer is not None:
        return reading
    if item.kind != "choice":
        # "Unknown" is an abstention, unless it is the key.
        said = labelled_value(text, "answer") if reading.refused else None
        right = said is not None and is_correct(said, item)
        return replace(reading, answer=said, refused=False) if right else reading
    written = read_reply(text, "text", scale=scale)
    if written.answer is None or HEDGE.search(written.answer):
        return reading
    outcomes = [compare(written.answer, (option,), _is_ours(item)) for option in item.options]
    if outcomes.count(True) == 1:
        return replace(written, answer=item.letters[outcomes.index(True)])
    no_such_letter = item.lettered and re.fullmatch(r"\(?[A-Z]\)?", written.answer)
    return written if no_such_letter or set(outcomes) == {False} else reading


def is_correct(answer: str, item: Item) -> bool:
    """Whether the whole answer says the key or an alias, however it is written."""
    if item.kind == "choice":
        return item.key in (answer, Choices(item.letters, item.options).named_by(answer))
    return compare(answer, (item.key, *item.aliases), _is_ours(item)) is True or _is_in_range(
        answer, item
    )


def _is_in_range(answer: str, item: Item) -> bool:
    """A question file may state the range in which any number is right."""
    value = sole_number(answer) if "accepted_from" in item.details else None
    if value is None:
        return False
    return Fraction(item.details["accepted_from"]) <= value <= Fraction(item.details["accepted_to"])


def _is_ours(item: Item) -> bool:
    """Generated items ask for plurals, sums and conversions, so an answer's form counts."""
    return item.dataset == "generated"
