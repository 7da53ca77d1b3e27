"""The trials table, and its files: one for each model, study and condition."""

import json
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any, Literal, get_args, get_origin, get_type_hints
from urllib.parse import quote

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from metagauge.core.trial import Trial

TEXT = pd.StringDtype(na_value=float("nan"))
DTYPES = {str: TEXT, Literal: TEXT, int: "Int64", float: "float64", bool: "boolean"}
BULKY = ("transcript", "question", "reply")
"""Most of a file's size, and seldom needed."""


def trials_frame(
    trials: Sequence[Trial], study: str, origin: str, model: str, turn: str
) -> pd.DataFrame:
    """A column for each field, which keeps its type even when no trial has a value for it."""
    hints: dict[str, Any] = {}
    for kind in dict.fromkeys((Trial, *map(type, trials))):
        hints |= get_type_hints(kind)
    columns = {
        name: _column([getattr(trial, name, None) for trial in trials], hint)
        for name, hint in hints.items()
    }
    return pd.DataFrame(columns).assign(
        study=study, origin=origin, model=model, confidence_turn=turn
    )


def _column(values: list[Any], hint: Any) -> "pd.Series[Any]":
    """What is not text, a number or a truth value is kept as JSON."""
    if type(None) in get_args(hint):
        hint = next(part for part in get_args(hint) if part is not type(None))
    dtype: Any = DTYPES.get(get_origin(hint) or hint)
    if dtype is None:
        values = list(map(json.JSONEncoder(ensure_ascii=False).encode, values))
    return pd.Series(values, dtype=dtype or TEXT)


def write_trials(trials: pd.DataFrame, folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    for stale in folder.glob("*.parquet"):
        stale.unlink()
    table = pa.Table.from_pandas(trials, preserve_index=False)
    places = trials.groupby("condition").indices
    for condition, at in places.items() or [("none", None)]:
        part = table if at is None else table.take(at)
        name = quote(str(condition), safe="=")
        pq.write_table(part, folder / f"{name}.parquet", compression="zstd", write_statistics=False)


def read_trials(folders: Iterable[str | Path], transcripts: bool = False) -> pd.DataFrame:
    """A folder's files are joined in Arrow, since every conversion to pandas is slow."""
    frames: list[pd.DataFrame] = []
    for folder in folders:
        parts = [_read(path, transcripts) for path in sorted(Path(folder).glob("*.parquet"))]
        if parts:
            frames.append(pa.concat_tables(parts).combine_chunks().to_pandas())
    return pd.concat(frames, ignore_index=True)


def _read(path: Path, transcripts: bool) -> Any:
    file = pq.ParquetFile(path)
    names = [name for name in file.schema_arrow.names if transcripts or name not in BULKY]
    return file.read(names, use_threads=False)
