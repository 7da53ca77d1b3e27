"""A model's `budget`, which covers everything in its store, from any job or run."""

import asyncio
import math

from metagauge.models.exchange import ModelStoppedError, Reply
from metagauge.models.prices import bill
from metagauge.models.settings import ModelSettings
from metagauge.models.store.replies import ReplyStore


class Budget:
    """A request leaves only if the limit is not reached even if all those in flight cost their
    worst. So only the last reply can take the spending past it.

    Use it within the model's `Turn`, which keeps other processes from spending meanwhile.
    """

    def __init__(self, model: ModelSettings, store: ReplyStore) -> None:
        self._model = model
        self._limit = math.inf if model.spending_limit is None else model.spending_limit
        self._store = store
        self._dearest = 0.0
        self._committed = 0.0
        self._reserved: dict[str, float] = {}
        self._queue = asyncio.Lock()
        self._landed = asyncio.Event()

    def notice(self, reply: Reply) -> None:
        """Learn from a reply, stored or new, in case that the server bills past the worst case."""
        counts = bill(reply, "")
        if "unmetered" not in counts:
            self._dearest = max(self._dearest, self._model.cost(counts))

    def room(self) -> float:
        """What is neither spent, nor promised, nor reserved."""
        self._committed = self._model.committed(self._store.folder)
        return self._limit - self._spent() - self._in_flight()

    async def admit(self, key: str, worst_cost: float) -> None:
        """Return when there is money for the request. Call `release` once it is stored."""
        async with self._queue:
            while self._reserved and not self._has_room():
                self._landed.clear()
                await self._landed.wait()
            if not self._reserved:
                self._committed = self._model.committed(self._store.folder)
                if not self._has_room():
                    raise ModelStoppedError(self.reached())
            self._reserved[key] = worst_cost

    def release(self, key: str) -> None:
        self._reserved.pop(key, None)
        self._landed.set()

    def reached(self) -> str:
        spent = f"{self._spent() - self._committed:.6g} spent"
        if unmetered := self._store.usage()["unmetered"]:
            spent = (
                f"an estimated {spent}: the server gave no token counts for {unmetered:,} of its"
                " replies, so each is taken to have used all of `max_tokens`"
            )
        if self._committed:
            spent += f", and up to {self._committed:.6g} in pending batches"
        return f"The budget of {self._limit:g} is reached ({spent}): raise `budget` to go on."

    def _has_room(self) -> bool:
        taken = self._spent() + self._in_flight()
        return taken < self._limit and round(taken + self._dearest, 12) <= self._limit

    def _in_flight(self) -> float:
        worst = self._reserved.values()
        return max(sum(worst), len(worst) * self._dearest)

    def _spent(self) -> float:
        counts = self._store.usage()
        spent = self._model.cost(counts)
        if unmetered := counts["unmetered"]:
            metered = {name: n for name, n in counts.items() if "unmetered" not in name}
            spent = max(spent, self._model.cost(metered) + unmetered * self._dearest)
        return spent + self._committed
