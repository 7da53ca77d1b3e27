"""The probability of some words of a reply, from the log probabilities of its tokens."""

import math
import re
from collections.abc import Callable, Sequence
from itertools import accumulate, pairwise

from metagauge.replies.reasoning import split_reasoning

Tokens = Sequence[tuple[str, float | None]]
Says = Callable[[str], bool]
"""Whether a text is read as giving the answer."""

# Some servers give tokens as the vocabulary spells them.
_AS_READ = str.maketrans("Ġ▁Ċ\u2018\u2019\u201c\u201d\u2212\uff1a\xa0\u202f", "  \n''\"\"-:  ")
_SENTENCES = re.compile(r".*(?:[.!?]\s|\n)", re.DOTALL)
_LINE = re.compile(r".*(?:\s*</\w+>)?")
_MOST_MENTIONS = 100  # the reply is read again for each


def probability_of(forms: Sequence[str], says: Says, text: str, tokens: Tokens) -> float | None:
    """Of the tokens with which the reply `text` commits to an answer, spelt as one of `forms`.

    It is None where those tokens cannot be told from the others.
    """
    pieces = [piece.translate(_AS_READ) for piece, _ in tokens]
    written = "".join(pieces)
    start = max(written.rfind(split_reasoning(text)[0].translate(_AS_READ)), 0)
    span = _commitment(forms, says, written, start)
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


def _commitment(
    forms: Sequence[str], says: Says, written: str, start: int
) -> tuple[int, int] | None:
    """The mention from which on the reply, read only so far, gives the answer. Later ones echo."""
    form = "|".join(
        # A lone letter keeps its case, so that option A is not the article.
        rf"(?-i:{form})" if len(form) == 1 and form.isupper() else re.escape(form)
        for form in sorted(filter(None, forms), key=len, reverse=True)
    )
    word = rf"(?<![^\W_])(?:{form})(?![^\W_])"
    # An option's letter and its text, side by side, are one mention.
    beside = r"(?:(?<=\b[A-Z])\.)?[ *:,()-]{1,6}(?:option )?"
    mention = re.compile(rf"({word})(?:{beside}{word})?", re.IGNORECASE)
    mentions = list(mention.finditer(written, start))
    if not 0 < len(mentions) <= _MOST_MENTIONS or says(written[start : mentions[0].start()]):
        return None
    cuts = [
        whole.end() if (whole := _SENTENCES.match(written, a.end(), b.start())) else b.start()
        for a, b in pairwise(mentions)
    ] + [len(written)]
    given = [says(written[start:cut]) for cut in cuts]
    if not given[-1] or given != sorted(given):  # It left the answer, and came back to it.
        return None
    first = given.index(True)
    # Other words further on may be what gave the answer.
    line = _LINE.match(written, mentions[first].end(), cuts[first])
    return mentions[first].span(1) if line and says(written[start : line.end()]) else None
