"""Batches, as a session sees them.

A request that goes by batch fails for now, so the protocol passes on to whatever else it can ask.
Once the batches are in the store, the protocol runs again and gets one turn further.
"""

from pathlib import Path

from metagauge.models.exchange import BatchQueue
from metagauge.models.settings import ModelSettings
from metagauge.models.usage import Usage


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
