"""Giving a form to a multiple-choice question that somebody else wrote."""

import re
from collections.abc import Sequence
from string import ascii_uppercase

from metagauge.items.rng import Rng

_LETTER = r"(?:\(?\b[A-E]\b\)?|\([a-e]\))"
_REFERS_TO_PLACES = re.compile(
    r"\b(?:all|none|both|n?either|nither|any|each|one|two) (?:of )?(?:the )?"
    r"(?:above|below|foregoing|preceding|previous)\b"
    r"|\bof the above\b|\(a\) to \([b-e]\)"
    r"|\b(?:above|previous|preceding|first|last) (?:two |three )?(?:options?|choices?|answers?)\b"
    rf"|\b(?:options?|choices?|answers?) {_LETTER}"
    rf"|^(?:both |n?either |only )?{_LETTER}(?:(?:,|,? (?:and|n?or|&)|) ?{_LETTER})+"
    r"(?:\W*$| (?:only|both|are|is|above|but)\b)",
    re.IGNORECASE,
)


def arranged(options: Sequence[str], right: int, rng: Rng) -> tuple[tuple[str, ...], str]:
    """(The options as shown, the right one's letter).

    They are shuffled, unless one refers to the places of others, as "both A and B" does.
    """
    order = list(range(len(options)))
    if not any(_REFERS_TO_PLACES.search(option) for option in options):
        order = rng.shuffled(order)
    return tuple(options[place] for place in order), ascii_uppercase[order.index(right)]
