"""Batches, as a session sees them.

A request that goes by batch fails for now, so the protocol passes on to whatever else it can ask.
Once the batches are in the store, the protocol runs again and gets one turn further.
"""

from pathlib import Path
from typing import TYPE_CHECKING

from metagauge.models.providers.hosted.batches.ledger import Ledger
from metagauge.models.settings import ModelSettings
from metagauge.models.usage import KeySet, Usage

if TYPE_CHECKING:
    from metagauge.models.providers.hosted.batches.queue import HostedBatches

MOST_NAMED = 3
BATCH_JOBS = 16
"""So many queries wait for batches side by side, each in about 150 MB."""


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
        self._queues: dict[str, HostedBatches | None] = {}
        self._tallies: dict[str, Usage] = {}

    def queue(self, model: ModelSettings) -> "HostedBatches | None":
        """The first model is the session's own."""
        name = model.name
        if name not in self._queues:
            tally = self._tallies[name] = Usage() if self._queues else self._usage
            self._queues[name] = model.batch_queue(self._stores / name, tally)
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
