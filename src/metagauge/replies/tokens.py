"""The probability of some words of a reply, from the log probabilities of its tokens."""

import math
import re
from collections.abc import Sequence
from itertools import accumulate

from metagauge.replies.labels import before_next_label, rest_of_line, statements

Tokens = Sequence[tuple[str, float | None]]

# Some servers give tokens as the vocabulary spells them.
_AS_READ = str.maketrans("Ġ▁Ċ\u2018\u2019\u201c\u201d\u2212\uff1a\xa0\u202f", "  \n''\"\"-:  ")
_CONFIDENCE = re.compile(r"confidence[^:=\n]{0,24}[:=]\s*", re.IGNORECASE)


def probability_of(forms: Sequence[str], label: str, text: str, tokens: Tokens) -> float | None:
    """Of the tokens that spell the value given for `label`, which was read as one of `forms`.

    `label` is a regular expression, and `text` is the reply without its reasoning. It is None
    where those tokens cannot be told from the others.
    """
    pieces = [piece.translate(_AS_READ) for piece, _ in tokens]
    written = "".join(pieces)
    start = max(written.rfind(text.strip().translate(_AS_READ)), 0)
    span = _span(forms, label, written, start)
    if span is None:
        return None
    ends = list(accumulate(map(len, pieces)))
    # A token that holds only the start of a character is empty, and belongs to what follows.
    own = [
        place
        for place, (piece, end) in enumerate(zip(pieces, ends, strict=True))
        if end - len(piece) < span[1] and end + (not piece) > span[0]
    ]
    first = ends[own[0]] - len(pieces[own[0]])
    beyond = written[first : span[0]] + written[span[1] : ends[own[-1]]]
    logprobs = [logprob for place in own if (logprob := tokens[place][1]) is not None]
    if len(logprobs) < len(own) or any(map(str.isalnum, beyond)):
        return None
    return min(math.exp(sum(logprobs)), 1.0)


def _span(forms: Sequence[str], label: str, written: str, start: int) -> tuple[int, int] | None:
    """The first mention after the last label or, with no label, the last mention of all."""
    patterns = (
        # A lone letter keeps its case, so that option A is not the article.
        rf"(?-i:{form})" if len(form) == 1 and form.isupper() else re.escape(form)
        for form in sorted(filter(None, forms), key=len, reverse=True)
    )
    mention = re.compile(rf"(?<![^\W_])(?:{'|'.join(patterns)})(?![^\W_])", re.IGNORECASE)
    confidences = [
        range(m.start(), m.end() + len(before_next_label(rest_of_line(written, m.end()))))
        for m in _CONFIDENCE.finditer(written, start)
    ]
    spans = [
        found.span()
        for found in mention.finditer(written, start)
        if found[0] and not any(found.start() in stated for stated in confidences)
    ]
    labels = [found.position for found in statements(written, label) if found.position >= start]
    if not labels:
        return spans[-1] if spans else None
    return next((span for span in spans if span[0] > labels[-1]), None)
