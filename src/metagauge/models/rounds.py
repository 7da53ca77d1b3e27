"""Batches, as a session sees them.

A request that goes by batch fails for now, so the protocol passes on to whatever else it can ask.
Once the batches are in the store, the protocol runs again and gets one turn further.
"""

from collections.abc import AsyncIterator
from pathlib import Path
from typing import Protocol, runtime_checkable

from metagauge.models.exchange import Request
from metagauge.models.providers.hosted.batches.ledger import Ledger
from metagauge.models.settings import ModelSettings
from metagauge.models.usage import KeySet, Usage

MOST_NAMED = 3
BATCH_JOBS = 16
"""So many queries wait for batches side by side, each in about 150 MB."""


class BatchQueue(Protocol):
    @property
    def waiting(self) -> bool:
        """Whether this round has anything to order or to wait for."""

    def defer(self, model: ModelSettings, key: str, description: str, request: Request) -> bool:
        """Whether the request goes by batch, or is in one already, and so must not be sent."""

    async def sweep(self) -> None:
        """Store the batches that have ended and that this round does not wait for."""

    async def submit(self) -> None: ...

    def wait(self) -> AsyncIterator[str]:
        """Store the round's batches as they end, saying now and then how far they are."""

    async def close(self) -> None: ...


@runtime_checkable
class Batching(Protocol):
    """The settings of a model whose provider takes batches."""

    def batch_queue(self, store: Path, tally: Usage) -> BatchQueue | None: ...


def pending_keys(model: ModelSettings, stores: Path) -> KeySet:
    """The requests that are in batches which have been ordered and not yet stored."""
    return Ledger(stores / model.name).keys()


def pending_note(model: ModelSettings, stores: Path) -> str:
    """A sentence on those batches, if there are any."""
    batches = Ledger(stores / model.name).pending()
    if not batches:
        return ""
    names = ", ".join(batch.id or f"{batch.label}, unconfirmed" for batch in batches[:MOST_NAMED])
    names += ", ..." * (len(batches) > MOST_NAMED)
    return (
        f"{model.name}: {sum(batch.requests for batch in batches):,} requests are pending in"
        f" {len(batches)} batch{'es' * (len(batches) > 1)} ({names})."
        " They are ordered already, and a run collects them."
    )


class Rounds:
    """The batches of a session's model, and of every model that is asked on its behalf."""

    def __init__(self, stores: Path, usage: Usage) -> None:
        self._stores = stores
        self._usage = usage
        self._queues: dict[str, BatchQueue | None] = {}
        self._tallies: dict[str, Usage] = {}

    def queue(self, model: ModelSettings) -> BatchQueue | None:
        """The first model is the session's own."""
        name = model.name
        if name not in self._queues:
            tally = self._tallies[name] = Usage() if self._queues else self._usage
            self._queues[name] = (
                model.batch_queue(self._stores / name, tally)
                if isinstance(model, Batching)
                else None
            )
        return self._queues[name]

    async def settle(self) -> bool:
        """Buy what the last pass put off, and wait for it. False, if it put nothing off."""
        queues = {name: queue for name, queue in self._queues.items() if queue is not None}
        waiting = {name: queue for name, queue in queues.items() if queue.waiting}
        for queue in queues.values():
            await queue.sweep()
        for queue in waiting.values():
            await queue.submit()
        for name, queue in waiting.items():
            own = self._tallies[name] is self._usage
            try:
                async for line in queue.wait():
                    self._usage.waiting = line if own else f"{line} of {name}"
            finally:
                self._usage.waiting = ""
        for name, tally in self._tallies.items():
            if tally is not self._usage and tally.problem:
                self._usage.problem = f"{name}: {tally.problem}"
        return bool(waiting)

    async def close(self) -> None:
        for queue in self._queues.values():
            if queue is not None:
                await queue.close()
