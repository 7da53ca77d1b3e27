"""Write each table twice: as CSV and as LaTeX."""

from pathlib import Path

import pandas as pd

from metagauge.core.metric_table import COLUMNS, MetricTable
from metagauge.files.spreadsheet import write_csv
from metagauge.report.tables.latex import latex_text
from metagauge.report.tables.table import MODEL, ORIGIN, STUDY, Column, ResultTable

ESTIMATE_COLUMNS = (
    Column("value", "Value", "general"),
    Column("ci_low", "Low", "general"),
    Column("ci_high", "High", "general"),
    Column("n", "n", "count"),
    Column("note", "Note"),
)


def write_table(table: ResultTable, folder: Path) -> None:
    _write(table.frame(), table, folder)


def write_metrics(table: MetricTable, name: str, folder: Path) -> None:
    """Rows of the metrics table, one number each."""
    keys = (STUDY, ORIGIN, MODEL, Column("slice", "Slice"), Column("metric", "Metric"))
    metrics = table.frame()
    rows = list(zip(*(metrics[key].tolist() for key in COLUMNS), strict=True))
    caption = "Every number, with the ends of its 95% interval, by study, origin and model."
    _write(metrics, ResultTable(name, caption, (*keys, *ESTIMATE_COLUMNS), rows, leading=3), folder)


def _write(frame: pd.DataFrame, table: ResultTable, folder: Path) -> None:
    write_csv(frame, folder / f"{table.name}.csv")
    (folder / f"{table.name}.tex").write_text(latex_text(table), encoding="ascii", newline="")
