"""A table of tests with a line for each number, so that it fits a column of a paper."""

from collections.abc import Sequence
from dataclasses import dataclass

from metagauge.core.estimate import Estimate
from metagauge.core.study_table import WithPValue
from metagauge.core.wording import bounds, p_value
from metagauge.report.tables.table import Cells, Column

SUBHEADING = "\n"
"""Between a group's heading and that of a row, whose numbers are now lines."""
COLUMNS = (
    Column("measure", "Measure"),
    Column("value", "Value (n)", "general"),
    Column("interval", "95% interval", "general"),
    Column("p", "p", "general"),
)


@dataclass(frozen=True, kw_only=True)
class Value(Estimate):
    """Shown without its interval, in the unit of the column that it came from."""

    column: Column


def listed_rows(heading: str, row: Cells, columns: Sequence[Column]) -> list[tuple[str, Cells]]:
    name = ", ".join(cell for cell in row if isinstance(cell, str) and cell)
    return [
        (heading + SUBHEADING + name, _line(cell, column))
        for cell, column in zip(row, columns, strict=True)
        if isinstance(cell, Estimate)
    ]


def _line(cell: Estimate, column: Column) -> Cells:
    value = Value(cell.value, cell.ci_low, cell.ci_high, cell.n, cell.note, column=column)
    ends = bounds(cell, column.unit or "general")
    test = p_value(cell.p) if isinstance(cell, WithPValue) and cell.p >= 0 else ""
    return column.title, value, f"[{', '.join(ends)}]" if ends else "", test.lstrip("p =")
