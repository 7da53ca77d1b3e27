"""What the three vendors' batch APIs have in common."""

import json
import tempfile
from abc import ABC, abstractmethod
from collections.abc import AsyncGenerator, AsyncIterator
from pathlib import Path
from typing import IO, ClassVar, Literal, NamedTuple

from metagauge.models.providers.hosted.batches.client import CallError, Client
from metagauge.models.providers.hosted.batches.ledger import PendingBatch
from metagauge.models.providers.hosted.settings import HostedSettings
from metagauge.models.providers.hosted.wire import Json, mapping, mappings, string

State = Literal["running", "completed", "expired", "cancelled", "failed", "over quota"]


class Status(NamedTuple):
    state: State
    done: int = 0
    """The results so far, by the vendor's count. Once it has ended, the files hold as many."""
    files: tuple[str, ...] = ()
    cause: str = ""


class Result(NamedTuple):
    id: str
    status: int | None
    """The HTTP status of the same answer to a direct request. None, if it was never reached."""
    body: Json


class Search(NamedTuple):
    id: str | None = None
    certain: bool = True
    """False while some batch might yet turn out to be the one."""


class BatchApi(ABC):
    most_requests: ClassVar[int]
    most_bytes: ClassVar[int]
    envelope: ClassVar[tuple[bytes, bytes, bytes]] = b"", b"\n", b"\n"
    """What comes before, between and after the requests of an upload."""

    def __init__(self, settings: HostedSettings, client: Client, folder: Path) -> None:
        self._settings = settings
        self._client = client
        self._folder = folder

    @abstractmethod
    def request(self, name: str, body: Json) -> Json: ...

    @abstractmethod
    async def prepare(self, batch: PendingBatch, upload: IO[bytes]) -> str:
        """Do all that costs nothing. The result goes to `create`."""

    @abstractmethod
    async def create(self, batch: PendingBatch, upload: IO[bytes], prepared: str) -> str:
        """Buy the batch, and return its id."""

    @abstractmethod
    async def find(self, batch: PendingBatch) -> Search:
        """Look for a batch whose id never arrived."""

    @abstractmethod
    async def status(self, batch_id: str) -> Status: ...

    @abstractmethod
    def result(self, line: Json) -> Result: ...

    async def _listed(self, path: str, limit: int, cursor: str) -> AsyncIterator[Json]:
        """The account's batches, page by page. `cursor` is the parameter that takes the last id."""
        after = None
        while True:
            page = await self._client.get(path, limit=limit, **{cursor: after})
            _needed(page, "data", list)
            for each in mappings(page["data"]):
                after = text_of(each, "id")
                yield each
            if not page.get("has_more") or not page["data"]:
                return

    async def results(self, path: str, first_line: bool = False) -> AsyncGenerator[Result, None]:
        """A line that is not JSON is left out, which shows in the count."""
        with tempfile.TemporaryFile(dir=self._folder) as file:
            await self._client.call("GET", path, save=file, first_line=first_line)
            for line in file:
                try:
                    parsed = mapping(json.loads(line.decode("utf-8-sig", "replace")))
                except (ValueError, RecursionError):
                    continue
                yield self.result(parsed)


def _needed(body: Json, field: str, kind: type = str) -> None:
    """An answer without its main field must never pass for an empty list or a failure."""
    if not isinstance(body.get(field), kind):
        raise CallError(f"The server's answer has no `{field}`.", "passing")


def text_of(body: Json, field: str) -> str:
    _needed(body, field)
    return string(body[field])
