"""Gets the replies that the store lacks, and knows when to stop trying."""

import asyncio
import contextlib
import logging
from collections.abc import Awaitable, Callable
from typing import Protocol, runtime_checkable

from metagauge.models.budget import Budget
from metagauge.models.exchange import (
    ModelStoppedError,
    Provider,
    Reply,
    Request,
    RequestFailedError,
)
from metagauge.models.prices import bill, unmetered
from metagauge.models.settings import ModelSettings, store_key
from metagauge.models.store.replies import ReplyStore, StoreWriteError
from metagauge.models.turn import Turn
from metagauge.models.usage import KeySet, Usage

FAILED = Reply("", "failed")
FAILURES_IN_A_ROW = 50
"""More than all the requests about one item, so that one bad item never stops a model."""
GRACE_SECONDS = 10.0

log = logging.getLogger(__name__)


@runtime_checkable
class Haltable(Protocol):
    """A provider whose requests are paid for once sent, and so are worth waiting for."""

    def halt(self, cause: str) -> None: ...


@runtime_checkable
class Discarding(Protocol):
    """A provider that repeats attempts which were billed, and so must have each one counted."""

    on_discard: Callable[[Request, Reply], None]
    readmit: Callable[[Request], Awaitable[None]]


class Sender:
    def __init__(self, model: ModelSettings, store: ReplyStore, usage: Usage) -> None:
        self.stopped = False
        self._model = model
        self._store = store
        self._tally = usage
        self._provider: Provider | None = None
        self._in_flight: dict[str, asyncio.Task[Reply]] = {}
        self._tried = KeySet()
        self._failures = 0
        self._budget = None if model.spending_limit is None else Budget(model, store)
        self._unmetered = False
        shared = model.billed or model.rate_limited
        self.turn = Turn(store, lambda: self.stopped) if shared else contextlib.nullcontext()

    async def fetch(self, key: str, description: str, request: Request) -> Reply:
        """The reply, now stored, or `FAILED`. One run sends a request once, whoever wants it."""
        if key not in self._in_flight:
            if self.stopped or not self._tried.add(key):
                return FAILED
            self._in_flight[key] = asyncio.create_task(self._send(key, description, request))
        return await asyncio.shield(self._in_flight[key])  # an interrupt must not drop the reply

    def notice(self, reply: Reply) -> None:
        """Any reply, stored or new, shows that the settings work and what a request costs."""
        self._failures = 0
        if self._budget:
            self._budget.notice(reply)

    def stop(self, cause: str) -> None:
        if not self.stopped:
            self.stopped = True
            self._tally.problem = cause
            if isinstance(self._provider, Haltable):
                self._provider.halt(cause)

    async def release(self) -> None:
        """Let go of the provider. After an interrupt, paid replies get a moment to arrive."""
        try:
            if self._in_flight:
                self.stop("The run was interrupted.")
                if isinstance(self._provider, Haltable):
                    await asyncio.wait(self._in_flight.values(), timeout=GRACE_SECONDS)
        finally:
            abandoned = list(self._in_flight.values())
            for task in abandoned:
                task.cancel()
            await asyncio.gather(*abandoned, return_exceptions=True)
            provider, self._provider = self._provider, None
            if provider is not None:
                await provider.close()

    async def _send(self, key: str, description: str, request: Request) -> Reply:
        try:
            async with self.turn:
                stored = self._store.get(key)  # by another process, while this one waited
                if stored is not None and not self._model.wants_again(stored):
                    return stored
                try:
                    return await self._buy(key, description, request)
                finally:
                    if self._budget:
                        self._budget.release(key)
        except (ModelStoppedError, StoreWriteError) as error:
            self.stop(str(error))
        except RequestFailedError as error:
            self._note_failure(str(error))
        finally:
            del self._in_flight[key]
        return FAILED

    async def _buy(self, key: str, description: str, request: Request) -> Reply:
        if self._budget and not self.stopped:
            await self._budget.admit(key, self._model.cost(unmetered(description)))
        if self.stopped:
            return FAILED
        if self._model.billed:
            self._store.reserve()
        if self._provider is None:
            self._provider = self._model.make_provider()
            if isinstance(self._provider, Discarding):
                self._provider.on_discard, self._provider.readmit = self._discard, self._readmit
        reply = await self._provider.complete(request)
        self._tally.counts["sent"] += 1
        self._charge(reply, description)
        self.notice(reply)
        self._store.put(key, description, reply, self._model.redo_unusable)
        return reply

    def _discard(self, request: Request, billed: Reply) -> None:
        if self._model.pricing is None:
            return
        description = self._model.describe(request)
        key = store_key(description)
        self._charge(billed, description)
        self._store.put_discarded(key, description, billed)
        if self._budget:
            self._budget.notice(billed)

    async def _readmit(self, request: Request) -> None:
        if self._budget:
            description = self._model.describe(request)
            self._budget.release(key := store_key(description))
            await self._budget.admit(key, self._model.cost(unmetered(description)))

    def _charge(self, reply: Reply, description: str) -> None:
        if self._model.pricing is None:
            return
        counts = bill(reply, description)
        self._tally.spent += self._model.cost(counts)
        if "unmetered" in counts and not self._unmetered:
            self._unmetered = True
            log.warning(
                f"{self._model.name}: a reply came with no token counts. The cost of such replies"
                " is estimated on the safe side, as if each had used all of `max_tokens`."
            )

    def _note_failure(self, cause: str) -> None:
        self._failures += 1
        # Rejections come back sooner than replies, so a wide run needs a longer row.
        if self._failures >= max(FAILURES_IN_A_ROW, 4 * self._model.concurrency):
            self.stop(f"Request after request failed. The last: {cause}")
        elif not self.stopped:
            self._tally.problem = f"Some requests failed. The last: {cause}"
