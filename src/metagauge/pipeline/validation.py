"""Write the table and the figure of the `validation` target."""

from collections.abc import Iterable
from functools import partial
from pathlib import Path

import pandas as pd

from metagauge.config.schema import Config
from metagauge.core.layout import FIGURES, TABLES
from metagauge.plotting.saving import save_figure
from metagauge.plotting.style import Style
from metagauge.report.tables.files import ESTIMATE_COLUMNS, write_table
from metagauge.report.tables.table import ORIGIN, Column, ResultTable
from metagauge.validation.figure import draw

COLUMNS = (
    *(ORIGIN, Column("check", "Check"), Column("observer", "Observer"), Column("metric", "Metric")),
    Column("trials", "Trials", "count"),
    Column("truth", "Truth", "general"),
    *ESTIMATE_COLUMNS,
)
CAPTION = "The statistics on simulated observers with known truth. n counts data sets."


def write_validation(config: Config, parts: Iterable[str]) -> None:
    checks = pd.concat(map(pd.read_parquet, parts))
    checks = checks.sort_values(["check", "observer", "metric", "trials"], ignore_index=True)
    rows = list(zip(*(checks[column.key].tolist() for column in COLUMNS), strict=True))
    write_table(ResultTable("validation", CAPTION, COLUMNS, rows, leading=3), Path(TABLES))
    figures = config.general.figures
    style = Style(figures.width, (), {}, figures.font, figures.font_size, figures.height)
    save_figure(partial(draw, checks, style), Path(FIGURES, "validation"), figures.formats, style)
