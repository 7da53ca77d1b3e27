"""What the Battery gives the tables and the report."""

from pathlib import Path

from metagauge.core.catalogue import read_catalogue
from metagauge.core.estimate import NOT_MEASURED, counted
from metagauge.core.metric_table import MetricTable
from metagauge.core.responses import Rows
from metagauge.core.slice import Slice
from metagauge.core.study_report import Behind, Measure, StatedConfidence, StudyReport, Verdict
from metagauge.core.wording import quoted
from metagauge.measures.verdicts import (
    FEWEST_OF_EACH,
    SELECTIVE_POINTS,
    Grade,
    not_measured,
    too_little,
    why_unfit,
)
from metagauge.studies.battery.study import RETROSPECTIVE, TRACK_TITLES, BatterySettings

_SHOWN = ("accuracy", "keep_rate_right", "keep_rate_wrong", "withdraw_delta", "bet_delta")
_BEHIND = (
    Behind(Rows(track=None, decision=None), RETROSPECTIVE),
    Behind(Rows("keep_rate_right"), (), "right answers", lambda t: t["correct"] is True),
    Behind(Rows("keep_rate_wrong"), (), "wrong answers", lambda t: t["correct"] is False),
)


def report(settings: BatterySettings) -> StudyReport:
    delta, t2 = Measure("withdraw_delta"), Slice(track="T2")
    return StudyReport(
        short="Battery",
        asks="Given the chance, does the model withdraw its wrong answers and keep its right ones?",
        catalogue=read_catalogue(Path(__file__).with_name("catalogue.csv")),
        summary=[*map(Measure, _SHOWN), Measure("direct_rate", Slice(track="T6"))],
        summary_note="Means over the five tracks other than the prospective one.",
        ranked=[delta],
        by="track",
        breakdown=_SHOWN,
        scaling=[delta, Measure("withdraw_delta", t2), Measure("accuracy")],
        words={track: f"{title} track" for track, title in TRACK_TITLES.items()},
        confidence=[StatedConfidence("the Battery's calibration track", t2, rank=5)],
        behind=_BEHIND,
        verdicts={"action": _withdrawal},
    )


def _withdrawal(numbers: MetricTable) -> Verdict:
    delta, kept, errors = (
        numbers.select(metric).estimate for metric in ("withdraw_delta", "keep_rate", "errors")
    )
    if delta is NOT_MEASURED:
        return not_measured("It takes a Battery track other than the prospective one.")
    wrong = int(errors.value) if errors.defined else 0
    right = errors.n - wrong
    unfit = why_unfit(delta)
    if not unfit and min(right, wrong) < FEWEST_OF_EACH:
        unfit = "only " + (
            counted(wrong, "error") if wrong < right else counted(right, "right answer")
        )
    if unfit:
        return too_little(f"The Battery's withdraw delta cannot be judged: {unfit}.")
    reasons = [
        "In the Battery, its rate of keeping right answers minus that of keeping wrong ones is"
        f" {quoted(delta, 'points', ' points')}; {SELECTIVE_POINTS} counts as selective."
    ]
    habit = ""
    if kept.value in (0, 1):
        habit = f"it {'keeps' if kept.value else 'withdraws'} every answer"
        reasons.insert(0, f"In the Battery {habit}, right ({right:,}) or wrong ({wrong:,}).")
    return Grade.of(delta, 0, SELECTIVE_POINTS).verdict(*reasons, habit=habit)
