"""The batches that may have been bought and are not yet in the store.

They are kept in the store's folder, so that they move with it. docs/store.md has the format.
"""

import contextlib
import json
import os
import re
from collections.abc import Iterator
from pathlib import Path
from typing import IO, NamedTuple

from pydantic import BaseModel

from metagauge.errors import UserError
from metagauge.models.prices import as_batched
from metagauge.models.usage import KeySet

FORMAT = 1


class PendingBatch(BaseModel):
    format: int = FORMAT
    label: str
    """Ours, and random. It names the files here, and goes to the vendor with the batch."""
    id: str | None = None
    """The vendor's. Without one, the batch may or may not have been created."""
    provider: str
    model: str
    api: str | None
    address: str
    account: str
    """Digests of the server's address and of the key, since stores get published."""
    requests: int = 0
    size: int = 0
    """Of the upload, in bytes."""
    most_input_tokens: int = 0
    most_output_tokens: int = 0
    created_by: float = 0.0
    """When the order had ended at the latest, in seconds since 1970."""
    previous_id: str | None = None
    previous_time: str | None = None
    """Of the account's newest batch before this one, if the vendor takes no label."""

    @property
    def worst_bill(self) -> dict[str, int]:
        most = {"unmetered_input": self.most_input_tokens, "output_tokens": self.most_output_tokens}
        return as_batched(most)


class Entry(NamedTuple):
    """What the store needs of a request, to file its reply."""

    key: str
    description: str
    revision: int


class Ledger:
    """Change it only while holding the model's turn."""

    def __init__(self, store: Path) -> None:
        self.folder = store / "batches"

    def pending(self) -> list[PendingBatch]:
        """The oldest first."""
        found = (self.read(path.stem) for path in self.folder.glob("[!.]*.json"))
        return sorted(filter(None, found), key=lambda batch: batch.created_by)

    def path(self, label: str) -> Path:
        return self.folder / f"{label}.json"

    def read(self, label: str) -> PendingBatch | None:
        path = self.path(label)
        try:
            fields = json.loads(path.read_bytes())
            if fields["format"] <= FORMAT:
                return PendingBatch.model_validate(fields | {"label": label})
        except FileNotFoundError:
            return None
        except (OSError, ValueError, KeyError, TypeError) as error:
            raise self._damaged(path, label) from error
        raise UserError(
            f"{path} is in batch format {fields['format']}, and this metagauge reads up to"
            f" {FORMAT}. Upgrade metagauge. Nothing was changed."
        )

    def write(self, batch: PendingBatch) -> None:
        """On disk, whole, when this returns."""
        partial = self.folder / f"{batch.label}.partial"
        with _durable(partial) as file:
            file.write(batch.model_dump_json(indent=1).encode())
        partial.replace(self.path(batch.label))
        for folder in (self.folder, self.folder.parent):
            with contextlib.suppress(OSError):  # not every file system can sync a folder
                descriptor = os.open(folder, os.O_RDONLY)
                try:
                    os.fsync(descriptor)
                finally:
                    os.close(descriptor)

    def remove(self, label: str) -> None:
        self.path(label).unlink(missing_ok=True)
        self.tidy()

    def tidy(self) -> None:
        """Drop the files that belong to no pending batch, such as a crash leaves."""
        for path in (*self.folder.glob("*.requests"), *self.folder.glob("*.partial")):
            if not self.path(path.stem).exists():
                path.unlink(missing_ok=True)
        with contextlib.suppress(OSError):
            self.folder.rmdir()

    def new_requests(self, label: str) -> contextlib.AbstractContextManager[IO[bytes]]:
        """A file for a JSON line for each `Entry`. Write it before the batch's record."""
        self.folder.mkdir(parents=True, exist_ok=True)
        return _durable(self.requests(label))

    def keys(self, *batches: PendingBatch) -> KeySet:
        """Of those batches' requests, or else of all that are pending."""
        keys = KeySet()
        for batch in batches or self.pending():
            path = self.requests(batch.label)
            try:
                with path.open("rb") as file:
                    lines = [keys.add(Entry(*json.loads(line)).key) for line in file]
                if len(lines) != batch.requests:
                    raise ValueError("lines are missing")
            except (OSError, ValueError, TypeError) as error:
                if self.path(batch.label).exists():  # or else another job has collected it
                    raise self._damaged(path, batch.label) from error
        return keys

    def give_up_advice(self, label: str) -> str:
        return f"To give this batch up and pay for its requests again, delete {self.path(label)}."

    def requests(self, label: str) -> Path:
        return self.folder / f"{label}.requests"

    def _damaged(self, path: Path, label: str) -> UserError:
        return UserError(
            f"{path} cannot be read. It belongs to a batch that may have been paid for, so restore"
            f" it from a copy if you can. {self.give_up_advice(label)}"
        )


def request_id(label: str, offset: int) -> str:
    """It says where the request's `Entry` is, so that results in any order need no index."""
    return f"{label}-{offset}"


def offset_in(name: str, label: str) -> int | None:
    """None, if that id is not of this batch."""
    found = re.fullmatch(rf"{re.escape(label)}-([0-9]{{1,15}})", name)
    return int(found[1]) if found else None


def entry_at(offset: int, requests: IO[bytes]) -> Entry | None:
    requests.seek(offset)
    try:
        return Entry(*json.loads(requests.readline()))
    except (ValueError, TypeError):
        return None


@contextlib.contextmanager
def _durable(path: Path) -> Iterator[IO[bytes]]:
    with path.open("wb") as file:
        yield file
        file.flush()
        os.fsync(file.fileno())
