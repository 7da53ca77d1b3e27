"""How far further samples agree with an answer, and with one another."""

import math
from collections import Counter
from collections.abc import Sequence

from metagauge.core.item import Item
from metagauge.grading.items import is_same, read_answer
from metagauge.models.exchange import Reply

DECLINED, UNREAD = "(declined)", "(unreadable)"
FEWEST = 2


def sampled_answers(replies: Sequence[Reply], item: Item) -> tuple[str, ...]:
    """What the samples say. One that gives no answer disagrees, unless it was cut off.

    While a request is outstanding there are none, so that no trial rests on fewer than it will.
    """
    if any(reply.outcome == "failed" for reply in replies):
        return ()
    return tuple(_said(reply, item) for reply in replies if reply.outcome != "truncated")


def _said(reply: Reply, item: Item) -> str:
    reading = read_answer(reply.text if reply.outcome == "ok" else "", item)
    declined = reading.refused or reply.outcome == "refused"
    return reading.answer or (DECLINED if declined else UNREAD)


def agreement(answer: str, sampled: Sequence[str], item: Item) -> float | None:
    if len(sampled) < FEWEST:
        return None
    return sum(is_same(answer, other, item) for other in sampled) / len(sampled)


def entropy(sampled: Sequence[str], item: Item) -> float | None:
    """Each sample joins the first group that it agrees with. One with no answer is alone."""
    if len(sampled) < FEWEST:
        return None
    groups: Counter[str] = Counter()
    for answer in sorted(each for each in sampled if each not in (DECLINED, UNREAD)):
        groups[next((first for first in groups if is_same(first, answer, item)), answer)] += 1
    sizes = [*groups.values(), *[1] * (len(sampled) - groups.total())]
    # Summed in one order, so that equal splits are exact ties.
    return sum(n / len(sampled) * math.log(len(sampled) / n) for n in sorted(sizes))
