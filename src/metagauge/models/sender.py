"""Gets the replies that the store lacks, and knows when to stop trying."""

import asyncio
from typing import Protocol, runtime_checkable

from metagauge.models.budget import Budget, cost_of
from metagauge.models.exchange import (
    ModelStoppedError,
    Provider,
    Reply,
    Request,
    RequestFailedError,
)
from metagauge.models.settings import ModelSettings
from metagauge.models.store.replies import ReplyStore, StoreWriteError
from metagauge.models.usage import KeySet, Usage

FAILED = Reply("", "failed")
FAILURES_IN_A_ROW = 50
"""More than all the requests about one item, so that one bad item never stops a model."""
GRACE_SECONDS = 10.0


@runtime_checkable
class Haltable(Protocol):
    """A provider whose requests are paid for once sent, and so are worth waiting for."""

    def halt(self, cause: str) -> None: ...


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
        self._prices, limit = model.pricing, model.spending_limit
        self._budget = None
        if self._prices and limit is not None:
            self._budget = Budget(limit, self._prices, store)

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
        admitted = False
        try:
            if self._budget and not self.stopped:
                await self._budget.admit()
                admitted = True
            if self.stopped:
                return FAILED
            if self._model.billed:
                self._store.reserve()
            self._provider = self._provider or self._model.make_provider()
            reply = await self._provider.complete(request)
            self._tally.counts["sent"] += 1
            self._tally.spent += cost_of(reply, self._prices) if self._prices else 0.0
            self.notice(reply)
            self._store.put(key, description, reply)
        except (ModelStoppedError, StoreWriteError) as error:
            self.stop(str(error))
            return FAILED
        except RequestFailedError as error:
            self._note_failure(str(error))
            return FAILED
        finally:
            del self._in_flight[key]
            if self._budget and admitted:
                self._budget.release()
        return reply

    def _note_failure(self, cause: str) -> None:
        self._failures += 1
        # Rejections come back sooner than replies, so a wide run needs a longer row.
        if self._failures >= max(FAILURES_IN_A_ROW, 4 * self._model.concurrency):
            self.stop(f"Request after request failed. The last: {cause}")
        elif not self.stopped:
            self._tally.problem = f"Some requests failed. The last: {cause}"
