"""All the Parquet files of a store behind one index, at 16 bytes of memory a record."""

import functools
import logging
import secrets
from collections import Counter
from collections.abc import Iterable
from pathlib import Path

import numpy as np

from metagauge.models.store import parquet
from metagauge.models.store.parquet import DamagedFileError, Group, ParquetFile
from metagauge.models.store.records import Record

CACHED_GROUPS = 16

log = logging.getLogger(__name__)


class Archive:
    def __init__(self, read_only: bool) -> None:
        self.damage: list[str] = []
        self._read_only = read_only
        self._seen: set[str] = set()
        self._numbers: dict[str, int] = {}
        self._files: dict[int, ParquetFile] = {}
        self._prefixes = np.empty(0, np.uint64)
        self._places = np.empty(0, np.uint64)  # file number << 32 | row
        self._usage: Counter[str] | None = None
        self._group = functools.lru_cache(CACHED_GROUPS)(self._read_group)

    def holds(self, stem: str) -> bool:
        return self._numbers.get(stem) in self._files

    def add(self, paths: Iterable[Path]) -> None:
        prefixes, places, damaged = [self._prefixes], [self._places], []
        for path in paths:
            if path.stem in self._seen:
                continue
            self._seen.add(path.stem)
            file = None
            try:
                file = ParquetFile(path)
                prefixes.append(file.prefixes())
            except DamagedFileError as error:
                damaged.append((path, file, error))
                continue
            number = self._numbers[path.stem] = len(self._numbers)
            self._files[number] = file
            self._usage = None
            places.append(np.arange(len(prefixes[-1]), dtype=np.uint64) + np.uint64(number << 32))
        if len(prefixes) > 1:
            merged = np.concatenate(prefixes)
            prefixes.clear()
            order = np.argsort(merged)
            self._prefixes, self._places = merged[order], np.concatenate(places)[order]
        for path, file, cause in damaged:
            self._set_aside(path, file, cause)

    def find(self, key: str) -> list[Record]:
        prefix = np.frombuffer(bytes.fromhex(key), np.uint64, 1)[0]
        at = int(self._prefixes.searchsorted(prefix))
        found = []
        while at < len(self._prefixes) and self._prefixes[at] == prefix:
            number, row = divmod(int(self._places[at]), 2**32)
            at += 1
            if (file := self._files.get(number)) is None:
                continue
            group, place = file.locate(row)
            try:
                record = self._group(number, group).record(place)
            except DamagedFileError as error:
                self._drop(number, error)
                return self.find(key)
            if record.key == key:
                found.append(record)
        return found

    def usage(self) -> Counter[str]:
        if self._usage is None:
            total: Counter[str] = Counter()
            for number, file in self._files.items():
                try:
                    total.update(file.usage())
                except DamagedFileError as error:
                    self._drop(number, error)
                    return self.usage()
            self._usage = total
        return self._usage.copy()

    def report(self, message: str) -> None:
        self.damage.append(message)
        log.warning(message)

    def _read_group(self, number: int, group: int) -> Group:
        return self._files[number].group(group)

    def _drop(self, number: int, cause: DamagedFileError) -> None:
        file = self._files.pop(number)
        self._usage = None
        self._set_aside(file.path, file, cause)

    def _set_aside(self, path: Path, file: ParquetFile | None, cause: DamagedFileError) -> None:
        if self._read_only:
            self.report(f"{path} is damaged ({cause}). Its replies count as not stored.")
            return
        aside = path.with_name(f"{path.name}.damaged")
        salvage = path.with_name(f"{path.stem}-salvaged-{secrets.token_hex(2)}{path.suffix}")
        try:
            salvaged = file is not None and parquet.write(salvage, file.intact_records())
            path.replace(aside)
        except OSError as error:
            self.report(f"{path} is damaged ({cause}) and could not be set aside: {error}")
            return
        kept = f" Its intact part is now {salvage.name}." if salvaged else ""
        self.report(
            f"{path} is damaged ({cause}) and was set aside as {aside.name}.{kept} "
            "The replies lost with it are asked for again, unless you restore it from a copy."
        )
        if salvaged:
            self.add([salvage])
