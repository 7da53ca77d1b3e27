"""The one `ask` call that protocols are written against."""

import asyncio
import json
import logging
import time
from collections.abc import AsyncIterator, Awaitable, Callable, Iterable, Mapping
from contextlib import AbstractAsyncContextManager, asynccontextmanager
from pathlib import Path
from typing import Any, Self, TypeVar

from metagauge.models.exchange import Conversation, Reply, ReplyFormat, Request
from metagauge.models.monitor import ReplyMonitor
from metagauge.models.rounds import Rounds
from metagauge.models.sender import FAILED, Sender
from metagauge.models.settings import ModelSettings, store_key
from metagauge.models.store.replies import ReplyStore, StoreWriteError
from metagauge.models.usage import KeySet, Usage

T = TypeVar("T")
U = TypeVar("U")

UNITS_PER_CONNECTION = 4
"""Spare units keep every connection busy while conversations are between turns or ending."""
LONGEST_STRETCH = 0.005
"""Seconds of replay after which replies in flight, and Ctrl-C, get their turn."""

log = logging.getLogger(__name__)


def turn_code(repeat: int, transcript: Iterable[tuple[str, str]]) -> int:
    """Names a reply within this process, by the conversation that ends with it."""
    return hash((repeat, *transcript))


class Session:
    """Answers from the store where it can. With `send` off it never asks a model."""

    def __init__(
        self,
        model: ModelSettings,
        stores: Path,
        send: bool = True,
        others: Mapping[str, ModelSettings] | None = None,
    ) -> None:
        self.model = model
        self.repeat = 0
        self.usage = Usage()
        self.served: dict[int, str] | None = None
        """Once set, gathers the version that gave each reply, by `turn_code`."""
        self._stores = stores
        self._send = send
        self._others = others or {}
        self._seen = KeySet()
        self._monitor = ReplyMonitor(model)
        self._rounds = Rounds(stores, self.usage)

    async def __aenter__(self) -> Self:
        # Before the store: a reply that leaves a batch meanwhile is then seen in one or the other.
        self._batches = self._rounds.queue(self.model) if self._send else None
        self._store = ReplyStore(self._stores / self.model.name, read_only=not self._send)
        self._sender = Sender(self.model, self._store, self.usage)
        return self

    async def __aexit__(self, *error: Any) -> None:
        try:
            await self._sender.release()
        finally:
            self._store.close()
            self.usage.damage += self._store.damage

    async def ask(self, conversation: Conversation, expected: ReplyFormat) -> Reply:
        """The reply, or one whose outcome is `failed`. The same request is sent only once."""
        request = Request(conversation, expected, self.repeat)
        description = self.model.describe(request)
        key = store_key(description)
        reply, deferred = self._store.get(key), False
        if reply is None or (self._send and self.model.wants_again(reply)):
            if self._batches:
                deferred = self._batches.defer(self.model, key, description, request)
            direct = self._send and not deferred
            reply = await self._sender.fetch(key, description, request) if direct else FAILED
        if self._seen.add(key):
            self.usage.deferred += deferred
            self._count(request, reply, description)
        return reply

    async def in_rounds(self, work: Callable[[], Awaitable[U]]) -> U:
        """Do `work` again after each round of batches. Outside it, no batch is ordered."""
        try:
            while True:
                result = await work()
                await self._sender.release()
                if not await self._rounds.settle():
                    return result
                del result
                self._store.refresh()
                self._seen = KeySet()
                self.usage.recount()
                if not self.usage.warnings:
                    self._monitor = ReplyMonitor(self.model)
        finally:
            await self._rounds.close()

    async def each(self, units: Iterable[T], work: Callable[[T], Awaitable[U]]) -> list[U]:
        """`work` on every unit, a few at a time, with the results in the units' order.

        Keep an item's requests in one unit, and `asyncio.gather` those that branch from one turn:
        a local model then reads what they share only once.
        """
        results: list[Any] = []
        numbered = enumerate(units)

        async def worker() -> None:
            paused = time.monotonic()
            for number, unit in numbered:
                results.append(None)
                results[number] = await work(unit)
                if time.monotonic() - paused > LONGEST_STRETCH:
                    await asyncio.sleep(0)
                    paused = time.monotonic()

        workers = [asyncio.create_task(worker()) for _ in range(self._width())]
        try:
            await asyncio.gather(*workers)
        finally:
            for task in workers:
                task.cancel()
        return results

    def decide(self, name: str, basis: Conversation | str, value: T) -> T:
        """Fix a JSON value that was read from replies and that later prompts depend on.

        The first value given for this name and basis is stored, and returned ever after, unless
        the model has `redo_decisions`. `basis` must cover the replies that the value rests on,
        none of which may have failed.
        """
        description = self._decision(name, basis)
        key = store_key(description)
        now = json.dumps(value, sort_keys=True)
        stored = self._store.get_decision(key)
        self.usage.decided = True
        if stored is None or self.model.redo_decisions:
            stored = now
            if self._send:
                try:
                    self._store.put_decision(key, description, now)
                except StoreWriteError as error:
                    self._sender.stop(str(error))
        elif stored != now:
            self.usage.changed_decisions.append(f"{name}: stored {stored}, now read as {now}")
        decided: T = json.loads(stored)
        return decided

    def with_model(self, name: str) -> AbstractAsyncContextManager["Session"]:
        """A session with another configured model. Ask nothing of this one meanwhile."""
        return self._beside(self._others[name], repeat=0)

    def variant(self, **changes: Any) -> AbstractAsyncContextManager["Session"]:
        """A session with this model under other settings, such as another temperature."""
        return self._beside(self.model.model_copy(update=changes), self.repeat)

    @asynccontextmanager
    async def _beside(self, model: ModelSettings, repeat: int) -> AsyncIterator["Session"]:
        await self._sender.release()  # the other may need the memory
        other = self._companion(model)
        other.repeat, other._rounds = repeat, self._rounds
        same = model.name == self.model.name
        if same:
            other.usage, other._seen, other.served = self.usage, self._seen, self.served
        else:
            other.usage.own_bills = self.usage.bills.setdefault(model.name, {})
        async with other:
            other._sender.stopped = same and self._sender.stopped
            yield other
        if same:
            self._store.refresh()
            return
        self.usage.others[model.name].update(other.usage.counts)
        self.usage.counts["failed"] += other.usage.counts["failed"]
        self.usage.deferred += other.usage.deferred
        self.usage.changed_decisions += other.usage.changed_decisions
        if other.usage.problem:
            self.usage.problem = f"{model.name}: {other.usage.problem}"

    def _decision(self, name: str, basis: Conversation | str) -> str:
        return json.dumps(
            {"decision": name, "basis": basis, "repeat": self.repeat, "edition": self.model.edition}
        )

    def _companion(self, model: ModelSettings) -> "Session":
        return Session(model, self._stores, self._send)

    def _width(self) -> int:
        if not self._send:
            return 1
        return self.model.concurrency * (UNITS_PER_CONNECTION if self.model.rate_limited else 1)

    def _count(self, request: Request, reply: Reply, description: str) -> None:
        self.usage.count(reply, description)
        if reply.outcome == "failed":
            return
        if self.served is not None and reply.model_version:
            said = (*request.conversation, ("assistant", reply.text))
            self.served[turn_code(request.repeat, said)] = reply.model_version
        self._sender.notice(reply)
        if warning := self._monitor.warning(request, reply):
            self.usage.warnings.append(warning)
            if self._send:
                log.warning(f"{self.model.name}: {warning}")
