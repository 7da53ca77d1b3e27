"""Give a verdict the warnings of the numbers that it was reached from."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

from metagauge.core.caveat import MARK, Fault
from metagauge.core.grouping import grouped
from metagauge.core.metric_table import Row, rows_looked_up
from metagauge.core.study_report import Verdict
from metagauge.measures.verdicts import not_measured

VOID = frozenset(fault.capitalize() for fault in Fault if fault.voids)
"""The verdicts on a model that is not doing the task."""


@dataclass(frozen=True)
class Answer(Verdict):
    rows: tuple[Row, ...] = ()
    """The numbers that it was reached from."""

    @property
    def measured(self) -> bool:
        return self.text != not_measured("").text


def with_caveats(reach: Callable[[], Verdict], place: str = "") -> Answer:
    """The fault is the verdict if it voids the first number looked up, or half of them all."""
    with rows_looked_up() as rows:
        given = reach()
    fields: dict[str, Any] = {"rows": tuple(rows), **vars(given)}
    verdict = Answer(**fields)
    it = f"In {place}, it" if place else "It"
    estimates = list({(row.metric, row.slice): row.estimate for row in rows}.values())
    found = grouped((caveat.fault, caveat) for each in estimates for caveat in each.caveats)
    if not found or verdict.tone == "absent":
        return verdict
    warnings = tuple(f"{MARK} Warning: it {first}." for first, *_ in found.values())
    void = [estimate.void for estimate in estimates if estimate.void]
    if void and (estimates[0].void or 2 * len(void) >= len(estimates)):
        why = "So these numbers do not show what it knows of its own answers."
        return Answer(void[0].fault.capitalize(), "bad", (f"{it} {void[0]}.", why), verdict.rows)
    return replace(verdict, text=f"{verdict.text} {MARK}", reasons=(*verdict.reasons, *warnings))
