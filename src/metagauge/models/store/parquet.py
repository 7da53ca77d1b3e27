"""The immutable Parquet files into which journals are compacted."""

import bisect
import contextlib
import itertools
import os
import secrets
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
from numpy.typing import NDArray

from metagauge.errors import UserError
from metagauge.models.prices import BATCH, TOKENS
from metagauge.models.store.records import ADDED_FIELDS, FORMAT, Record, refuse_newer

SUFFIX = ".parquet"
FORMAT_KEY = b"metagauge.store.format"
GROUP_ROWS = 1000
GROUP_BYTES = 8 * 2**20

_TYPES = {
    "key": pa.binary(32),
    "revision": pa.int64(),
    "stored_at": pa.timestamp("us", "UTC"),
    "input_tokens": pa.int64(),
    "cached_tokens": pa.int64(),
    "output_tokens": pa.int64(),
    "reasoning_tokens": pa.int64(),
    "seconds": pa.float64(),
    "cache_write_tokens": pa.int64(),
    "batched": pa.bool_(),
}
SCHEMA = pa.schema(
    [pa.field(name, _TYPES.get(name, pa.string()), nullable=False) for name in Record._fields],
    metadata={FORMAT_KEY: str(FORMAT)},
)
_REPLAYED = [name for name in Record._fields if name != "description"]
_BILLED = [name for name in Record._fields if name not in ("raw", "probabilities")]


class DamagedFileError(Exception):
    pass


class Group:
    """A row group, decompressed."""

    def __init__(self, table: Any) -> None:
        self.rows: int = table.num_rows
        self._columns = table.drop_columns(["key", "stored_at"]).to_pydict()
        self._columns["stored_at"] = _values(table["stored_at"], np.int64, 1).tolist()
        self._keys = _values(table["key"], np.uint64, 4).reshape(-1, 4)

    def record(self, row: int) -> Record:
        fields = {"description": ""} | {name: column[row] for name, column in self._columns.items()}
        return Record(key=self._keys[row].tobytes().hex(), **fields)  # type: ignore[arg-type]


class ParquetFile:
    """Holds no descriptor open, so a store may have more files than a process may open."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._usage: Counter[str] | None = None
        with self._open(None) as file:
            self._metadata = file.metadata
            refuse_newer(int((file.metadata.metadata or {})[FORMAT_KEY]), path)
            self._columns = set(file.schema_arrow.names)
            if not set(Record._fields) <= self._columns | set(ADDED_FIELDS):
                raise DamagedFileError("columns are missing")
            sizes = [file.metadata.row_group(i).num_rows for i in range(file.num_row_groups)]
        self._starts = [0, *itertools.accumulate(sizes)]

    def prefixes(self) -> NDArray[np.uint64]:
        """The first eight bytes of each row's key."""
        with self._open(self._metadata) as file:
            keys = file.read(["key"], use_threads=False)["key"]
            return _values(keys, np.uint64, 4)[::4].copy()

    def usage(self) -> Counter[str]:
        if self._usage is None:
            self._usage = sum(map(self._group_usage, range(len(self._starts) - 1)), Counter())
        return self._usage

    def locate(self, row: int) -> tuple[int, int]:
        """The row's group, and its place there."""
        group = bisect.bisect_right(self._starts, row) - 1
        return group, row - self._starts[group]

    def group(self, number: int, columns: Sequence[str] = _REPLAYED) -> Group:
        with self._open(self._metadata) as file:
            table = file.read_row_group(number, self._held(columns), use_threads=False)
            table.validate(full=True)
            if table.num_rows != self._starts[number + 1] - self._starts[number]:
                raise DamagedFileError("rows are missing")
            return Group(table)

    def verify(self) -> None:
        for number in range(len(self._starts) - 1):
            self.group(number, Record._fields)

    def intact_records(self) -> Iterator[Record]:
        for number in range(len(self._starts) - 1):
            with contextlib.suppress(DamagedFileError):
                group = self.group(number, Record._fields)
                yield from map(group.record, range(group.rows))

    def _held(self, columns: Iterable[str]) -> list[str]:
        return [name for name in columns if name in self._columns]

    def _group_usage(self, number: int) -> Counter[str]:
        """Summed by column, apart from the rows without token counts, which need a closer look."""
        with self._open(self._metadata) as file:
            table = file.read_row_group(number, self._held([*TOKENS, "batched"]), use_threads=False)
        counts = {name: _values(table[name], np.int64, 1) for name in self._held(TOKENS)}
        counted = (counts["input_tokens"] > 0) & (counts["output_tokens"] > 0)
        total = Counter({name: int(values[counted].sum()) for name, values in counts.items()})
        if "batched" in self._columns:
            batched = counted & np.array(table["batched"].to_pylist(), bool)
            total.update({BATCH + name: int(v[batched].sum()) for name, v in counts.items()})
        if not counted.all():
            group = self.group(number, _BILLED)
            for row in np.flatnonzero(~counted):
                total.update(group.record(int(row)).bill())
        return total

    @contextlib.contextmanager
    def _open(self, metadata: Any) -> Iterator[Any]:
        try:
            with pa.OSFile(str(self.path)) as source:
                yield pq.ParquetFile(
                    source, metadata=metadata, page_checksum_verification=True, pre_buffer=False
                )
        except UserError:
            raise
        except FileNotFoundError as error:
            raise DamagedFileError("it is no longer there") from error
        except KeyError as error:
            raise DamagedFileError("it is not a file of the store") from error
        except (OSError, ValueError, IndexError) as error:
            # A refused permission or a failing network says nothing about the file's content.
            if getattr(error, "errno", None):
                raise UserError(f"{self.path} cannot be read: {error}") from error
            raise DamagedFileError(" ".join(str(error).split())) from error


def write(path: Path, records: Iterable[Record]) -> bool:
    """Make the file appear whole or not at all. Without records, make none and return False."""
    partial = path.with_name(f"{path.stem}.{secrets.token_hex(4)}.partial")
    try:
        with partial.open("wb") as file:
            if not _write_groups(file, records):
                return False
            file.flush()
            os.fsync(file.fileno())
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)
    with contextlib.suppress(OSError):  # not every file system can sync a folder
        folder = os.open(path.parent, os.O_RDONLY)
        try:
            os.fsync(folder)
        finally:
            os.close(folder)
    return True


def _write_groups(file: Any, records: Iterable[Record]) -> bool:
    written = False
    with pq.ParquetWriter(
        file,
        SCHEMA,
        compression="zstd",
        compression_level=9,
        use_dictionary=False,
        write_statistics=False,
        write_page_checksum=True,
    ) as writer:
        for group in _groups(records):
            columns = zip(SCHEMA, zip(*group, strict=True), strict=True)
            arrays = [_array(field.type, values) for field, values in columns]
            writer.write_table(pa.Table.from_arrays(arrays, schema=SCHEMA))
            written = True
    return written


def _groups(records: Iterable[Record]) -> Iterator[list[Record]]:
    """Arrival order is kept, because a replay asks in much the same order."""
    group: list[Record] = []
    size = 0
    for record in records:
        group.append(record)
        size += sum(len(value) for value in record if isinstance(value, str))
        if len(group) >= GROUP_ROWS or size >= GROUP_BYTES:
            yield group
            group, size = [], 0
    if group:
        yield group


def _array(kind: Any, values: Sequence[Any]) -> Any:
    """Built from buffers, because `pyarrow.array` imports pandas."""
    buffers: list[Any]
    if kind == pa.string():
        encoded = [value.encode(errors="replace") for value in values]
        buffers = [np.cumsum([0, *map(len, encoded)], dtype=np.int32), b"".join(encoded)]
    elif kind == pa.bool_():
        buffers = [np.packbits(np.array(values, bool), bitorder="little")]
    elif kind == pa.binary(32):
        buffers = [bytes.fromhex("".join(values))]
    else:
        buffers = [np.array(values, np.float64 if kind == pa.float64() else np.int64)]
    return pa.Array.from_buffers(kind, len(values), [None, *map(pa.py_buffer, buffers)])


def _values(column: Any, dtype: Any, width: int) -> NDArray[Any]:
    parts = [
        np.frombuffer(chunk.buffers()[1], dtype, width * len(chunk), 8 * width * chunk.offset)
        for chunk in column.chunks
        if len(chunk)
    ]
    return np.concatenate([np.empty(0, dtype), *parts])
