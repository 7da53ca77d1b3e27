"""The requests of one round, on disk until they are packed into batches."""

import json
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import IO, NamedTuple

from metagauge.models.providers.hosted.batches.api import BatchApi
from metagauge.models.providers.hosted.batches.ledger import Entry, PendingBatch, request_id
from metagauge.models.providers.hosted.wire import Json


class Spooled(NamedTuple):
    entry: Entry
    output_cap: int
    body: Json


class Spool:
    def __init__(self, folder: Path) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        self._file = tempfile.TemporaryFile(dir=folder)  # noqa: SIM115
        self.size = 0

    def add(self, request: Spooled) -> None:
        self._file.write(json.dumps(request).encode() + b"\n")
        self.size += 1

    def packer(self, is_needed: Callable[[Entry], bool]) -> "Packer":
        self._file.seek(0)
        lines = map(json.loads, self._file)
        requests = (Spooled(Entry(*entry), cap, body) for entry, cap, body in lines)
        return Packer(request for request in requests if is_needed(request.entry))

    def close(self) -> None:
        self._file.close()


class Packer:
    def __init__(self, requests: Iterator[Spooled]) -> None:
        self._requests = requests
        self.next = next(requests, None)

    def fill(
        self,
        batch: PendingBatch,
        api: BatchApi,
        entries: IO[bytes],
        upload: IO[bytes],
        has_room: Callable[[PendingBatch], bool],
    ) -> None:
        """Take requests up to the vendor's limits, and for as long as the batch `has_room`.

        The first is always taken, so that the vendor can say if it is too large.
        """
        before, between, after = api.envelope
        while self.next and batch.requests < api.most_requests and has_room(batch):
            request = api.request(request_id(batch.label, entries.tell()), self.next.body)
            line = (between if batch.requests else before) + json.dumps(request).encode()
            if batch.requests and upload.tell() + len(line) + len(after) > api.most_bytes:
                break
            upload.write(line)
            entries.write(json.dumps(self.next.entry).encode() + b"\n")
            batch.requests += 1
            batch.most_input_tokens += len(self.next.entry.description)
            batch.most_output_tokens += self.next.output_cap
            self.next = next(self._requests, None)
        upload.write(after)
        upload.flush()
        batch.size = upload.tell()
