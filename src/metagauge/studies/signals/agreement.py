"""How far further samples agree with an answer, and with one another."""

import math
from collections import Counter
from collections.abc import Sequence

from metagauge.core.item import Item
from metagauge.grading.items import is_same, read_answer
from metagauge.models.exchange import Reply

DECLINED = "(declined)"
FEWEST = 2


def sampled_answers(replies: Sequence[Reply], item: Item) -> tuple[str, ...]:
    """What the samples say. To decline is to disagree, but an unreadable sample says nothing.

    While a request is outstanding there are none, so that no trial rests on fewer than it will.
    """
    if any(reply.outcome == "failed" for reply in replies):
        return ()
    readings = (read_answer(reply.text, item) for reply in replies if reply.outcome == "ok")
    return tuple(r.answer or DECLINED for r in readings if r.answer or r.refused)


def agreement(answer: str, sampled: Sequence[str], item: Item) -> float | None:
    if len(sampled) < FEWEST:
        return None
    return sum(is_same(answer, other, item) for other in sampled) / len(sampled)


def entropy(sampled: Sequence[str], item: Item) -> float | None:
    """Each sample joins the first group that it agrees with. The key plays no part."""
    if len(sampled) < FEWEST:
        return None
    groups: Counter[str] = Counter()
    for answer in sorted(sampled):
        groups[next((first for first in groups if is_same(first, answer, item)), answer)] += 1
    # Summed in one order, so that equal splits are exact ties.
    return sum(n / len(sampled) * math.log(len(sampled) / n) for n in sorted(groups.values()))
