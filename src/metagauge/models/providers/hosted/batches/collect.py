"""From a batch that has ended to the store."""

import asyncio
import dataclasses
import json
import tempfile
from array import array
from collections.abc import AsyncIterator
from dataclasses import dataclass

import numpy as np

from metagauge.models.exchange import Reply
from metagauge.models.prices import bill
from metagauge.models.providers.hosted.batches.account import Account
from metagauge.models.providers.hosted.batches.api import Result, Status
from metagauge.models.providers.hosted.batches.client import CallError
from metagauge.models.providers.hosted.batches.ledger import (
    Entry,
    PendingBatch,
    entry_at,
    offset_in,
)
from metagauge.models.store.replies import ReplyStore
from metagauge.models.usage import KeySet, Usage

RESULTS_IN_A_STRETCH = 100
"""After so many, Ctrl-C gets its turn."""


@dataclass
class Outcome:
    """What became of a round's requests."""

    stored: int = 0
    wasted: int = 0
    """Billed, but with an ending that is no reply."""
    failure: str = ""
    """Why the last request without a reply has none."""
    stop: str = ""


def is_answered(entry: Entry, store: ReplyStore) -> bool:
    stored = store.get(entry.key)
    return stored is not None and (stored.outcome == "ok" or stored.revision >= entry.revision)


class Collector:
    """Collecting a batch again, after a crash, stores no reply twice."""

    def __init__(self, account: Account, batch: PendingBatch, tally: Usage, rejected: KeySet):
        self.outcome = Outcome()
        self._account = account
        self._batch = batch
        self._codec = account.codec_of(batch)
        self._tally = tally
        self._rejected = rejected

    async def collect(self, status: Status) -> None:
        """The batch leaves the ledger only when all its replies are on disk."""
        ledger, label = self._account.ledger, self._batch.label
        async with self._account.turn() as store:
            if ledger.read(label) is None:  # another job was first
                return
            results = successes = 0
            with ledger.requests(label).open("rb") as requests:
                for path in status.files:
                    async for offset, result in self._in_order(path):
                        if entry := entry_at(offset, requests):
                            self._take(result, entry, store)
                            results += 1
                            successes += result.status == 200
            if successes < status.done or (status.state == "completed" and not results):
                counted = status.done or self._batch.requests
                raise CallError(
                    f"Its results hold {successes:,} of {counted:,} replies.", "passing"
                )
            store.close()
            ledger.remove(label)
        if results < self._batch.requests and not self.outcome.failure:
            self.outcome.failure = f"A batch ({status.state}) did not reach them."

    async def _in_order(self, path: str) -> AsyncIterator[tuple[int, Result]]:
        """In the order of the requests, in which a replay reads the store thirty times as fast."""
        offsets, places = array("q"), array("q")
        with tempfile.TemporaryFile(dir=self._account.store) as file:
            async for result in self._account.api.results(path):
                if (offset := offset_in(result.id, self._batch.label)) is not None:
                    offsets.append(offset)
                    places.append(file.tell())
                    file.write(json.dumps(result).encode() + b"\n")
            for done, number in enumerate(np.argsort(offsets)):
                file.seek(places[number])
                yield offsets[number], Result(*json.loads(file.readline()))
                if done % RESULTS_IN_A_STRETCH == 0:
                    await asyncio.sleep(0)

    def _take(self, result: Result, entry: Entry, store: ReplyStore) -> None:
        if result.status is None:
            self.outcome.failure = self.outcome.failure or "A batch ended before it reached them."
            return
        if is_answered(entry, store):
            self.outcome.stored += 1
            return
        read = self._codec.read(result.status, {}, json.dumps(result.body, ensure_ascii=False))
        if isinstance(read, Reply):
            store.put(entry.key, entry.description, self._charged(read, entry), entry.revision)
            self._tally.counts["sent"] += 1
            self.outcome.stored += 1
            return
        if read.billed is not None:
            store.put_discarded(entry.key, entry.description, self._charged(read.billed, entry))
            self.outcome.wasted += 1
        if read.action == "stop":
            self.outcome.stop = read.message
        elif read.action == "fail":
            self._rejected.add(entry.key)
            self._tally.problem = f"Some requests failed. The last: {read.message}"
        else:
            self.outcome.failure = read.message

    def _charged(self, reply: Reply, entry: Entry) -> Reply:
        reply = dataclasses.replace(reply, batched=True)
        self._tally.spent += self._account.settings.cost(bill(reply, entry.description))
        return reply
