"""One model's stored replies and decisions. docs/store.md describes the files."""

import contextlib
import errno
import logging
import os
import tempfile
from collections import Counter
from pathlib import Path
from typing import IO, Self

from metagauge.errors import UserError
from metagauge.models.exchange import Reply
from metagauge.models.store import journal, parquet
from metagauge.models.store.archive import Archive
from metagauge.models.store.journal import Journal, OwnJournal
from metagauge.models.store.records import Kind, Record, in_force, reply_record

JOURNAL_RECORDS = 10_000
JOURNAL_BYTES = 64 * 2**20
RESERVE_BYTES = 8 * 2**20

log = logging.getLogger(__name__)


class StoreWriteError(UserError):
    """The disk takes no more. Send nothing further, but still `put` the replies in flight."""


class ReplyStore:
    def __init__(self, folder: Path | str, read_only: bool = False) -> None:
        self.folder = Path(folder)
        self._read_only = read_only
        self._archive = Archive(read_only)
        self._journals: dict[str, Journal] = {}
        self._own: OwnJournal | None = None
        self._unwritten: list[Record] = []
        self._reserve: IO[bytes] | None = None
        self._reserved = False
        self._added = False
        self.refresh()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    @property
    def damage(self) -> list[str]:
        """A message for each damaged file met so far."""
        return self._archive.damage

    def get(self, key: str) -> Reply | None:
        record = self.find(key, "reply")
        return None if record is None else record.reply()

    def put(self, key: str, description: str, reply: Reply, revision: int = 0) -> None:
        """A higher revision supersedes the stored reply, which stays in its file."""
        self._append(reply_record(key, description, reply, revision))

    def put_discarded(self, key: str, description: str, billed: Reply) -> None:
        """Keep what an attempt without a reply was billed for. Only `usage` reads it."""
        self._append(reply_record(key, description, billed, kind="discarded"))

    def get_decision(self, key: str) -> str | None:
        record = self.find(key, "decision")
        return None if record is None else record.text

    def put_decision(self, key: str, description: str, value: str) -> None:
        """A different value supersedes the stored one, which stays in its file."""
        stored = self.find(key, "decision")
        if stored is None or stored.text != value:
            revision = 0 if stored is None else stored.revision + 1
            self._append(reply_record(key, description, Reply(value), revision, "decision"))

    def usage(self) -> Counter[str]:
        """Every record's bill: this process's up to now, others' up to the last `refresh`."""
        total = self._archive.usage()
        for each in self._journals.values():
            total.update(each.usage)
        return total

    def refresh(self) -> None:
        """Take in what other processes have stored."""
        listed: list[str] = []
        # A journal can turn into a Parquet file meanwhile, so go on until the listing holds still.
        while (names := self._list()) != listed:
            listed = names
            self._archive.add(self.folder / n for n in names if n.endswith(parquet.SUFFIX))
            for name in names:
                if name.endswith(journal.SUFFIX):
                    self._follow(self.folder / name)
        for stem in [stem for stem in self._journals if self._archive.holds(stem)]:
            compacted = self._journals.pop(stem)
            compacted.close()
            if compacted is self._own:  # idle for so long that another machine took it over
                self._own = None

    def reserve(self) -> None:
        """Before paying for a request, hold disk space for the replies that will be in flight."""
        if self._reserved:
            return
        try:
            self.folder.mkdir(parents=True, exist_ok=True)
            # Nameless, so that a kill leaves nothing behind; random, so that it cannot compress.
            self._reserve = tempfile.TemporaryFile(dir=self.folder)  # noqa: SIM115
            for _ in range(RESERVE_BYTES // 2**20):
                self._reserve.write(os.urandom(2**20))
            self._reserve.flush()
        except OSError as error:
            self._release()
            raise self._write_error(error) from error
        self._reserved = True

    def close(self) -> None:
        self._release()
        with contextlib.suppress(OSError):
            self._write_out()
        if self._unwritten:
            log.warning(f"{len(self._unwritten)} replies could not be written to {self.folder}.")
        self._retire_own()
        while self._journals:
            self._journals.popitem()[1].close()
        if self._added:
            self._added = False
            for path in self.folder.glob(f"*{journal.SUFFIX}"):
                self._adopt(path)

    def _list(self) -> list[str]:
        try:
            return sorted(p.name for p in self.folder.iterdir() if not p.name.startswith("."))
        except FileNotFoundError:
            return []
        except OSError as error:
            raise UserError(f"{self.folder} cannot be read: {error.strerror}.") from error

    def _follow(self, path: Path) -> None:
        known = self._journals.get(path.stem)
        if self._archive.holds(path.stem) or (known is not None and known is self._own):
            return
        try:
            followed = self._journals[path.stem] = Journal(path) if known is None else known
            before = followed.damaged_lines
            followed.catch_up()
        except OSError as error:
            if error.errno in (errno.ENOENT, errno.ESTALE):
                return
            raise UserError(f"{path} cannot be read: {error.strerror}.") from error
        if lost := followed.damaged_lines - before:
            self._archive.report(f"{path} has {lost} damaged lines. Its other lines are used.")

    def find(self, key: str, kind: Kind) -> Record | None:
        """The record in force."""
        try:
            found = [record for each in self._journals.values() for record in each.find(key)]
        except OSError:  # on NFS, a journal that another machine compacted
            self.refresh()
            found = [record for each in self._journals.values() for record in each.find(key)]
        found += self._archive.find(key)
        found += (record for record in self._unwritten if record.key == key)
        return in_force(record for record in found if record.kind == kind)

    def _append(self, record: Record) -> None:
        if self._read_only:
            raise ValueError(f"{self.folder} was opened read-only")
        self._unwritten.append(record)
        try:
            self._write_out()
        except OSError as error:
            self._release()
            self._own = None  # it may end in a torn record, so nothing more goes into it
            with contextlib.suppress(OSError):
                self._write_out()
            raise self._write_error(error) from error

    def _write_out(self) -> None:
        while self._unwritten:
            own = self._own
            if own and (len(own) >= JOURNAL_RECORDS or own.size >= JOURNAL_BYTES or own.expired):
                self._retire_own()
            if self._own is None:
                self.folder.mkdir(parents=True, exist_ok=True)
                self._own = OwnJournal(self.folder)
                self._journals[self._own.path.stem] = self._own
            self._added = True
            self._own.append(self._unwritten[0])
            del self._unwritten[0]

    def _retire_own(self) -> None:
        own, self._own = self._own, None
        if own is not None and self._compact(own):
            self._journals.pop(own.path.stem).close()
            if len(own):
                self._archive.add([own.path.with_suffix(parquet.SUFFIX)])

    def _adopt(self, path: Path) -> None:
        """Compact a journal whose writer has died."""
        with contextlib.suppress(OSError), contextlib.closing(Journal(path, "r+b")) as orphan:
            if orphan.claim():
                orphan.catch_up()
                self._compact(orphan)

    def _compact(self, source: Journal) -> bool:
        """The journal goes only once its Parquet file is on disk and has been read back."""
        target = source.path.with_suffix(parquet.SUFFIX)
        try:
            if parquet.write(target, source.records()):
                parquet.ParquetFile(target).verify()
            for partial in self.folder.glob(f"{source.path.stem}.*.partial"):
                partial.unlink(missing_ok=True)
            if source.damaged_lines:
                source.path.replace(source.path.with_name(f"{source.path.name}.damaged"))
            else:
                source.path.unlink(missing_ok=True)
        except (OSError, parquet.DamagedFileError) as error:
            log.warning(f"{source.path} was not compacted ({error}). Its replies are safe in it.")
            return False
        return True

    def _release(self) -> None:
        reserve, self._reserve = self._reserve, None
        if reserve is not None:
            with contextlib.suppress(OSError):
                reserve.close()

    def _write_error(self, error: OSError) -> StoreWriteError:
        return StoreWriteError(
            f"Replies cannot be written to {self.folder}: {error.strerror}. "
            "Free some space or make the folder writable, then run again."
        )
