"""`metagauge.analyze`."""

import warnings
from collections.abc import Sequence
from os import PathLike
from pathlib import Path
from typing import Literal

import pandas as pd

from metagauge.analysis.inputs import read_files, table_batch
from metagauge.analysis.metrics import analysis_of
from metagauge.analysis.options import Options
from metagauge.analysis.output import check_folder, write_analysis
from metagauge.analysis.pooling import pooled
from metagauge.analysis.trials import count_unusable
from metagauge.core.section import one_or_many
from metagauge.errors import UserError
from metagauge.files.table_file import frame_table

Place = str | PathLike[str]


def analyze(
    frame: pd.DataFrame | Place | Sequence[Place],
    scale: Sequence[float] | str | None = None,
    by: str | Sequence[str] | None = None,
    *,
    correct: str | None = None,
    confidence: str | None = None,
    decision: str | None = None,
    model: str | None = None,
    item: str | None = None,
    stimulus: str | None = None,
    response: str | None = None,
    cluster: str | None = None,
    baseline: str | None = None,
    within: str | Sequence[str] | None = None,
    surer: Literal["higher", "lower"] | None = None,
    drop_invalid: bool = False,
    resamples: int = 10_000,
    out: Place | None = None,
) -> pd.DataFrame:
    """The metrics table, with 95% intervals, for a DataFrame with one trial a row, or for one or
    more files or harness logs. The arguments are the flags of `metagauge analyze`.

    It needs a column `correct`, and `confidence` or KEEP/WITHDRAW in `decision`. Other usual names
    work too, and the arguments from `correct` to `cluster` name any other column. `scale` is
    (low, high), and is inferred only where it is plain. `by` names one or more columns to slice by.
    `within` names the groups for `auroc2_within`. `surer` says which way is surer, where the
    confidence is a score that is no probability. `out` is a folder for the table, the notes and
    the figures.

    The result's `attrs["notes"]` says how the input was read. Dropped rows also raise a warning,
    and what cannot be read raises a ValueError.
    """
    options = Options.of(locals(), from_python=True)
    paths = [] if isinstance(frame, pd.DataFrame) else _paths(frame)
    folder = None if out is None else Path(out).expanduser()
    if folder:
        check_folder(folder, paths)
    if isinstance(frame, pd.DataFrame):
        batches = [table_batch(frame_table(frame, "The frame"), "unnamed", options)]
    else:
        batches = read_files(paths, options)
    analysis = analysis_of(pooled(batches, options), options)
    for note in (note for batch in batches for note in count_unusable(batch)):
        warnings.warn(note, stacklevel=2)
    left_out = write_analysis(analysis, folder) if folder else []
    metrics = analysis.metrics.frame()
    metrics.attrs["notes"] = [*analysis.notes, *left_out]
    return metrics


def _paths(given: object) -> list[Path]:
    places = one_or_many(given)
    if not places or not all(isinstance(place, str | PathLike) for place in places):
        raise UserError(
            "analyze takes a pandas DataFrame, a path or a list of paths, "
            f"not this {type(given).__name__}."
        )
    return [Path(place).expanduser() for place in places]
