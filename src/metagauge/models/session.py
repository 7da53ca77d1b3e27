"""The one `ask` call that protocols are written against."""

import asyncio
import json
from collections import Counter
from collections.abc import AsyncIterator, Awaitable, Callable, Iterable, Mapping
from contextlib import AbstractAsyncContextManager, asynccontextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Self, TypeVar

from metagauge.models.exchange import (
    Conversation,
    Expected,
    ModelStoppedError,
    Provider,
    Reply,
    Request,
    RequestFailedError,
)
from metagauge.models.providers.choose import make_provider
from metagauge.models.settings import ModelSettings, store_key
from metagauge.models.store.replies import ReplyStore

T = TypeVar("T")
U = TypeVar("U")
FAILED = Reply("", "failed")


@dataclass
class Tally:
    """What a session used, each distinct request counted once."""

    counts: Counter[str] = field(default_factory=Counter)
    problem: str = ""
    """Why some requests have no reply."""
    changed_decisions: list[str] = field(default_factory=list)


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
        self.tally = Tally()
        self._stores = stores
        self._send = send
        self._others = others or {}
        self._provider: Provider | None = None
        self._in_flight: dict[str, asyncio.Task[Reply]] = {}
        self._seen: set[str] = set()
        self._failed: set[str] = set()

    async def __aenter__(self) -> Self:
        self._store = ReplyStore(self._stores / self.model.name, read_only=not self._send)
        self._store.__enter__()
        return self

    async def __aexit__(self, *error: Any) -> None:
        try:
            await self._release()
        finally:
            self._store.__exit__(*error)

    async def ask(self, conversation: Conversation, expected: Expected) -> Reply:
        """The reply, or one whose outcome is `failed`. The same request is sent only once."""
        request = Request(conversation, expected, self.repeat)
        description = self.model.describe(request)
        key = store_key(description)
        reply = self._store.get(key)
        if reply is None:
            if key not in self._in_flight:
                self._in_flight[key] = asyncio.create_task(self._fetch(key, description, request))
            reply = await self._in_flight[key]
        if key not in self._seen:
            self._seen.add(key)
            self.tally.counts.update(
                {
                    "requests": 1,
                    reply.outcome: 1,
                    "input_tokens": reply.input_tokens,
                    "output_tokens": reply.output_tokens,
                }
            )
        return reply

    async def each(self, units: Iterable[T], work: Callable[[T], Awaitable[U]]) -> list[U]:
        """`work` on every unit, a few at a time, with the results in the units' order.

        Keep an item's requests in one unit, and `asyncio.gather` those that branch from one turn:
        a local model then reads what they share only once.
        """
        results: dict[int, U] = {}
        numbered = enumerate(units)

        async def worker() -> None:
            for number, unit in numbered:
                results[number] = await work(unit)

        await asyncio.gather(*(worker() for _ in range(self.model.concurrency)))
        return [results[number] for number in sorted(results)]

    def decide(self, name: str, basis: Conversation | str, value: T) -> T:
        """Fix a JSON value that was read from replies and that later prompts depend on.

        The first value given for this name and basis is stored, and returned ever after. `basis`
        must cover the replies that the value rests on, none of which may have failed.
        """
        description = json.dumps(
            {"decision": name, "basis": basis, "repeat": self.repeat, "edition": self.model.edition}
        )
        key = store_key(description)
        now = json.dumps(value, sort_keys=True)
        stored = self._store.get_decision(key)
        if stored is None:
            if self._send:
                self._store.put_decision(key, description, now)
            stored = now
        elif stored != now:
            self.tally.changed_decisions.append(f"{name}: stored {stored}, now read as {now}")
        decided: T = json.loads(stored)
        return decided

    def handover(self, name: str) -> AbstractAsyncContextManager["Session"]:
        """A session with another configured model. Ask nothing of this one meanwhile."""
        return self._beside(self._others[name], repeat=0)

    def variant(self, **changes: Any) -> AbstractAsyncContextManager["Session"]:
        """A session with this model under other settings, such as another temperature."""
        return self._beside(self.model.model_copy(update=changes), self.repeat)

    @asynccontextmanager
    async def _beside(self, model: ModelSettings, repeat: int) -> AsyncIterator["Session"]:
        await self._release()  # the other may need the memory
        async with Session(model, self._stores, self._send) as other:
            other.repeat = repeat
            yield other
        if model.name == self.model.name:
            self.tally.counts += other.tally.counts
        else:
            self.tally.counts["failed"] += other.tally.counts["failed"]
        self.tally.changed_decisions += other.tally.changed_decisions
        if other.tally.problem:
            self.tally.problem = f"{model.name}: {other.tally.problem}"

    async def _fetch(self, key: str, description: str, request: Request) -> Reply:
        try:
            if not self._send or key in self._failed:
                return FAILED
            self._provider = self._provider or make_provider(self.model)
            reply = await self._provider.complete(request)
        except (ModelStoppedError, RequestFailedError) as error:
            self._send = self._send and isinstance(error, RequestFailedError)
            self._failed.add(key)
            self.tally.problem = str(error)
            return FAILED
        else:
            self._store.put(key, description, reply)
            self.tally.counts["sent"] += 1
            return reply
        finally:
            del self._in_flight[key]

    async def _release(self) -> None:
        provider, self._provider = self._provider, None
        if provider is not None:
            await provider.close()
