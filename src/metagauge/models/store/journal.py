"""A file of JSON lines to which one process appends each record as it arrives."""

import contextlib
import errno
import fcntl
import hashlib
import json
import os
import secrets
import socket
import time
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from metagauge.errors import UserError
from metagauge.models.store.records import ADDED_FIELDS, FORMAT, Record, refuse_newer

SUFFIX = ".journal"
SYNC_SECONDS = 5.0
WRITER_SECONDS = 3600.0
"""A writer appends to one journal for no longer than this."""
ABANDONED_SECONDS = 24 * WRITER_SECONDS

_TYPES = tuple(map(type, Record("", "reply", 0, 0, "", "")))
_ABSENT = {name: Record._field_defaults[name] for name in ADDED_FIELDS}


class Journal:
    """Any process's journal, live or left by a crash. Only the places of records are in memory."""

    def __init__(self, path: Path, mode: str = "rb") -> None:
        self.path = path
        self.usage: Counter[str] = Counter()
        self.size = 0
        self.damaged_lines = 0
        self._file = path.open(mode, buffering=0)
        self._places: dict[str, list[tuple[int, int]]] = {}

    def __len__(self) -> int:
        return len(self._places)

    def catch_up(self) -> None:
        """Take in what was appended. A torn last record is one that never arrived."""
        with open(self._file.fileno(), "rb", closefd=False) as lines:
            lines.seek(self.size)
            for line in lines:
                record = self._parse(line)
                if record is not None:
                    self._note(record, len(line))
                elif line.endswith(b"\n"):
                    self.damaged_lines += bool(line.strip())
                    self.size += len(line)
                else:
                    break

    def find(self, key: str) -> Iterator[Record]:
        for offset, length in self._places.get(key, ()):
            if record := self._parse(os.pread(self._file.fileno(), length, offset)):
                yield record

    def records(self) -> Iterator[Record]:
        for key in self._places:
            yield from self.find(key)

    def claim(self) -> bool:
        """Whether the writer is gone. If so, nobody else can claim the journal until `close`.

        The kernel drops a lock with its process, so none goes stale. Some shared file systems
        keep locks to one machine or have none: there, only age shows that the writer is gone.
        """
        status = os.fstat(self._file.fileno())
        old = time.time() - status.st_mtime > ABANDONED_SECONDS
        name = self.path.stem.rpartition("-")[0]
        if not old and (status.st_size == 0 or self.path.stem != _marked(name)):
            return False
        try:
            fcntl.flock(self._file, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            return False
        except OSError:
            return old
        return self.path.exists()

    def close(self) -> None:
        self._file.close()

    def _note(self, record: Record, length: int) -> None:
        self._places.setdefault(record.key, []).append((self.size, length))
        self.size += length
        self.usage.update(record.bill())

    def _parse(self, line: bytes) -> Record | None:
        try:
            fields = _ABSENT | json.loads(line)
            refuse_newer(fields["format"], self.path)
            record = Record(*(fields[name] for name in Record._fields))
            whole = tuple(map(type, record)) == _TYPES and len(bytes.fromhex(record.key)) == 32
        except UserError:
            raise
        except (ValueError, KeyError, TypeError):
            return None
        return record if whole else None


class OwnJournal(Journal):
    """The journal that this process writes, locked for as long as it is open."""

    def __init__(self, folder: Path) -> None:
        name = f"{time.strftime('%Y%m%dT%H%M%S', time.gmtime())}-{secrets.token_hex(6)}"
        super().__init__(folder / f"{_marked(name)}{SUFFIX}", "x+b")
        with contextlib.suppress(OSError):  # `claim` copes with a file system without locks
            fcntl.flock(self._file, fcntl.LOCK_EX)
        self._opened = self._synced = time.time()

    @property
    def expired(self) -> bool:
        return time.time() - self._opened > WRITER_SECONDS

    def append(self, record: Record) -> None:
        line = json.dumps({"format": FORMAT, **record._asdict()}).encode() + b"\n"
        written = 0
        while written < len(line):
            step = os.pwrite(self._file.fileno(), line[written:], self.size + written)
            if step == 0:
                raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))
            written += step
        if time.time() - self._synced > SYNC_SECONDS:  # against a power cut; a kill needs none
            os.fsync(self._file.fileno())
            self._synced = time.time()
        self._note(record, len(line))


def _marked(name: str) -> str:
    """Add a mark by which this machine knows its own journals without being named in them."""
    return f"{name}-{hashlib.sha256((name + socket.gethostname()).encode()).hexdigest()[:4]}"
