"""What a session used, each distinct request counted once."""

from array import array
from bisect import bisect_left, insort
from collections import Counter, defaultdict
from dataclasses import dataclass, field
from typing import Any

from metagauge.models.exchange import Conversation, Reply
from metagauge.models.prices import bill
from metagauge.models.settings import store_key


class KeySet:
    """Store keys at eight bytes each, a twentieth of what a set of strings takes."""

    def __init__(self) -> None:
        self._buckets: defaultdict[str, array[int]] = defaultdict(lambda: array("Q"))

    def add(self, key: str) -> bool:
        """Whether the key was new."""
        if key in self:
            return False
        insort(self._buckets[key[:2]], int(key[2:18], 16))
        return True

    def __contains__(self, key: str) -> bool:
        bucket, digest = self._buckets[key[:2]], int(key[2:18], 16)
        place = bisect_left(bucket, digest)
        return place < len(bucket) and bucket[place] == digest


@dataclass
class Usage:
    counts: Counter[str] = field(default_factory=Counter)
    """`requests`, each outcome, `sent`, and the sum of the replies' bills."""
    others: defaultdict[str, Counter[str]] = field(default_factory=lambda: defaultdict(Counter))
    """The same of each model that was asked on this one's behalf, as a judge or a resolver."""
    bills: dict[str, dict[str, Counter[str]]] = field(default_factory=dict)
    """Those models' counts for each request, so that one which several jobs share counts once."""
    own_bills: dict[str, Counter[str]] | None = None
    """Where this session's go, if it works for another."""
    grading: dict[str, Any] = field(default_factory=dict)
    """What the judge and the user graded, and what is left for them."""
    asked: dict[str, Any] = field(default_factory=dict)
    """The dates, versions and prompts, where a replay recorded them."""
    problem: str = ""
    """Why some requests have no reply."""
    changed_decisions: list[str] = field(default_factory=list)
    decided: bool = False
    """Whether any prompt depended on what a reply said."""
    warnings: list[str] = field(default_factory=list)
    damage: list[str] = field(default_factory=list)
    """The store's damaged files."""
    spent: float = 0.0
    """On the requests that were sent, if the model has prices."""
    waiting: str = ""
    """How far the batches are, while the session waits for them."""
    deferred: int = 0
    """How many of the `failed` requests only await a batch."""

    def recount(self) -> None:
        """Before the same requests are made again. What was sent and spent stays."""
        self.counts = Counter(sent=self.counts["sent"])
        self.deferred = 0
        self.others.clear()
        self.changed_decisions.clear()

    def count(self, reply: Reply, description: str) -> None:
        counts = self.counts
        counts["requests"] += 1
        counts[reply.outcome] += 1
        if reply.outcome != "failed":
            billed = bill(reply, description)
            counts.update(billed)
            if self.own_bills is not None:
                self.own_bills[store_key(description)[:16]] = Counter({**billed, "requests": 1})


def characters(conversation: Conversation) -> int:
    return sum(len(message.content) for message in conversation)
