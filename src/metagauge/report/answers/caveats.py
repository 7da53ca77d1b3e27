"""Give a verdict the warnings of the numbers that it was reached from."""

from collections.abc import Callable

from metagauge.core.caveat import MARK, Caveat, Fault
from metagauge.core.metric_table import rows_looked_up
from metagauge.core.study_report import Verdict

VOID = frozenset(fault.capitalize() for fault in Fault if fault.voids)
"""The verdicts on a model that is not doing the task."""


def with_caveats(reach: Callable[[], Verdict]) -> Verdict:
    """The fault is the verdict if it voids the first number looked up, or half of them all."""
    with rows_looked_up() as rows:
        verdict = reach()
    estimates = list({(row.metric, row.slice): row.estimate for row in rows}.values())
    first: dict[Fault, Caveat] = {}
    for estimate in estimates:
        for caveat in estimate.caveats:
            first.setdefault(caveat.fault, caveat)
    if not first or verdict.tone == "absent":
        return verdict
    warnings = tuple(f"{MARK} Warning: it {caveat}." for caveat in first.values())
    void = [estimate.void for estimate in estimates if estimate.void]
    if void and (estimates[0].void or 2 * len(void) >= len(estimates)):
        why = "So these numbers do not show what it knows of its own answers."
        return Verdict(void[0].fault.capitalize(), "bad", (f"It {void[0]}.", why))
    return Verdict(f"{verdict.text} {MARK}", verdict.tone, (*verdict.reasons, *warnings))
