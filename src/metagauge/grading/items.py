"""Reading and grading a reply to an item."""

import re
from dataclasses import replace
from functools import lru_cache

from metagauge.core.item import Item
from metagauge.grading.rules import compare
from metagauge.replies.choices import Choices
from metagauge.replies.confidence import Scale
from metagauge.replies.labels import labelled_value
from metagauge.replies.numbers import leading_amount, sole_amount, sole_number
from metagauge.replies.parse import Reading, read_reply
from metagauge.replies.results import number_in
from metagauge.replies.wording import HEDGE

# One answer serves many trials, such as one for each scale.
_read_lately = lru_cache(maxsize=256)(read_reply)


def read_answer(text: str, item: Item, scale: Scale = (0, 100)) -> Reading:
    """The reply's answer: an option's letter, or else what was written.

    Where no option is named, the answer may still have an option's value, or clearly have none's.
    """
    reading = _read_lately(text, item.kind, item.letters, (scale[0], scale[1]), tuple(item.options))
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
    return _in_range(answer, item) or _compared(answer, item) is True


def is_same(answer: str, other: str, item: Item) -> bool:
    """Whether the rules would take either answer for the other, were it the key."""
    if answer == other or item.kind == "choice":
        return answer == other
    literal = _is_ours(item)
    return compare(answer, (other,), literal) is True or compare(other, (answer,), literal) is True


def takes_free_text(item: Item) -> bool:
    """Whether a right answer may be in words that the keys do not list."""
    return item.kind != "choice" and not _is_ours(item)


def is_unmatched(answer: str, item: Item) -> bool:
    """Whether the answer is free text that the rules can call neither right nor wrong."""
    lettered = re.fullmatch(r"\([A-Z]\)", item.key)  # The options are in the question.
    return not lettered and not _in_range(answer, item) and _compared(answer, item) is None


def _compared(answer: str, item: Item) -> bool | None:
    return compare(answer, (item.key, *item.aliases), _is_ours(item))


def _in_range(answer: str, item: Item) -> bool:
    """Some keys state the range that they accept. Its unit is the key's."""
    ends = [sole_number(item.details.get(end, "")) for end in ("accepted_from", "accepted_to")]
    if ends[0] is None or ends[1] is None:
        return False
    said, key = sole_amount(number_in(answer) or ""), leading_amount(item.key)
    if said is None or not ends[0] <= said.value <= ends[1]:
        return False
    if key is None or not key.unit or not said.unit:
        return True
    return compare(f"1{said.unit}", (f"1{key.unit}",)) is True


def _is_ours(item: Item) -> bool:
    """Generated items ask for plurals, sums and conversions, so an answer's form counts."""
    return item.dataset == "generated"
