"""`metagauge.analyze`."""

import warnings
from collections.abc import Sequence

import pandas as pd

from metagauge.analysis.inputs import table_batch
from metagauge.analysis.metrics import analysis_of
from metagauge.analysis.options import Options, scale_of
from metagauge.analysis.pooling import pooled
from metagauge.analysis.trials import count_unusable
from metagauge.errors import UserError
from metagauge.files.table_file import frame_table


def analyze(
    frame: pd.DataFrame,
    scale: Sequence[float] | str | None = None,
    by: str | Sequence[str] | None = None,
) -> pd.DataFrame:
    """The metrics table, with 95% intervals, for a DataFrame with one trial a row.

    It needs a column `correct`, and `confidence` or KEEP/WITHDRAW in `decision`. `model`, `item`,
    `stimulus` and `response` are optional, and other usual names work too. `scale` is (low, high),
    and is inferred only where it is plain. `by` names one or more columns to slice by.

    The result's `attrs["notes"]` says how the frame was read. Dropped rows also raise a warning,
    and what cannot be read raises a ValueError.
    """
    if not isinstance(frame, pd.DataFrame):
        raise UserError(f"analyze takes a pandas DataFrame, not a {type(frame).__name__}.")
    names = () if by is None else by if isinstance(by, (list, tuple)) else (by,)
    options = Options(
        scale=None if scale is None else scale_of(scale),
        by=tuple(dict.fromkeys(map(str, names))),
        from_python=True,
    )
    batch = table_batch(frame_table(frame, "The frame"), "unnamed", options)
    analysis = analysis_of(pooled([batch]), options)
    for note in count_unusable(batch):
        warnings.warn(note, stacklevel=2)
    metrics = analysis.metrics.frame()
    metrics.attrs["notes"] = analysis.notes
    return metrics
