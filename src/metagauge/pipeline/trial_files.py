"""The trials table, and its files: one for each model, study and condition."""

from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any
from urllib.parse import quote

import pandas as pd
import pyarrow.parquet as pq

TEXT = ("condition", "item_id", "family", "dataset", "domain", "subcategory", "form", "key")
COLUMNS = {
    **dict.fromkeys((*TEXT, "options", "status", "answer", "transcript"), "string"),
    **dict.fromkeys(("repeat", "level", "scale_low", "scale_high"), "Int64"),
    **dict.fromkeys(("answer_probability", "option_mass", "stated", "confidence"), "float64"),
    "correct": "boolean",
}


def trials_frame(
    rows: Sequence[Mapping[str, Any]], study: str, origin: str, model: str, turn: str
) -> pd.DataFrame:
    """Common columns keep their types even when no trial has a value for them."""
    frame = pd.DataFrame(list(rows))
    frame = frame.reindex(columns=list(dict.fromkeys([*frame.columns, *COLUMNS]))).astype(COLUMNS)
    for name in frame.columns.difference(list(COLUMNS)):
        if pd.api.types.infer_dtype(frame[name], skipna=True) == "boolean":
            frame[name] = frame[name].astype("boolean")
    return frame.assign(study=study, origin=origin, model=model, confidence_turn=turn)


def write_trials(trials: pd.DataFrame, folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    parts = list(trials.groupby("condition")) or [("none", trials)]
    for condition, part in parts:
        name = quote(str(condition), safe="=")
        part.to_parquet(folder / f"{name}.parquet", index=False, compression="zstd")


def read_trials(folders: Iterable[str | Path], transcripts: bool = False) -> pd.DataFrame:
    """The trials in these folders. Transcripts are most of their size, and seldom needed."""
    parts: list[pd.DataFrame] = []
    for folder in folders:
        for path in sorted(Path(folder).glob("*.parquet")):
            file = pq.ParquetFile(path)
            names = [n for n in file.schema_arrow.names if transcripts or n != "transcript"]
            parts.append(file.read(names).to_pandas())
    return pd.concat(parts, ignore_index=True)
