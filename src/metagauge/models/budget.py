"""A model's `budget`, which covers every reply in its store, from any job or run."""

import asyncio
import time

from metagauge.models.exchange import ModelStoppedError, Reply
from metagauge.models.prices import Prices
from metagauge.models.store.replies import ReplyStore

REFRESH_SECONDS = 1.0
MARGIN = 2
"""Room is kept for each request in flight to cost this many times the dearest so far."""


def cost_of(reply: Reply, prices: Prices) -> float:
    return prices.cost(reply.input_tokens, reply.cached_tokens, reply.output_tokens)


class Budget:
    """Fewer requests fly at once as the limit nears, and the last ones go one at a time."""

    def __init__(self, limit: float, prices: Prices, store: ReplyStore) -> None:
        self._limit = limit
        self._prices = prices
        self._store = store
        self._dearest: float | None = None
        self._unmetered = False
        self._flying = 0
        self._queue = asyncio.Lock()
        self._landed = asyncio.Event()
        self._refreshed = time.monotonic()

    def notice(self, reply: Reply) -> None:
        """Learn what a request costs from a reply, stored or new."""
        if reply.input_tokens or reply.output_tokens:
            self._dearest = max(self._dearest or 0.0, cost_of(reply, self._prices))
        elif reply.outcome == "ok" and self._dearest is None:
            self._unmetered = True

    async def admit(self) -> None:
        """Return when there is money for one more request. Call `release` once it is stored."""
        async with self._queue:
            while self._flying and not self._room_for(MARGIN * (self._flying + 1)):
                self._landed.clear()
                await self._landed.wait()
            if self._unmetered and self._dearest is None:
                raise ModelStoppedError(
                    "The server reports no token counts, so `budget` cannot be kept: remove it."
                )
            spent = self._spent()
            if spent >= self._limit or round(spent + (self._dearest or 0.0), 12) > self._limit:
                raise ModelStoppedError(
                    f"The budget of {self._limit:g} is reached ({spent:.6g} spent):"
                    " raise `budget` to go on."
                )
            self._flying += 1

    def release(self) -> None:
        self._flying -= 1
        self._landed.set()

    def _room_for(self, requests: int) -> bool:
        return self._dearest is not None and self._spent() + requests * self._dearest <= self._limit

    def _spent(self) -> float:
        if time.monotonic() - self._refreshed > REFRESH_SECONDS:
            self._store.refresh()
            self._refreshed = time.monotonic()
        return self._prices.cost(*self._store.usage())
