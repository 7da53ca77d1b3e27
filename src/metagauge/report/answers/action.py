"""Does the model act on what it knows?"""

from metagauge.report.answers.verdict import Answer, not_measured, too_little, why_unfit
from metagauge.report.results import NOT_MEASURED, Numbers, Results
from metagauge.report.wording import quoted
from metagauge.stats.estimate import counted

SELECTIVE_POINTS = 15
"""The withdraw delta from which the Battery's paper calls a model selective."""
FEWEST_OF_EACH = 10
_UNINFORMED, _INFORMED = "condition=C1", "condition=C2"


def action(results: Results, model: str) -> Answer:
    """The Battery decides where it can, since MIRROR's weak domains may be barely weaker."""
    found = [
        answer
        for study, judge in (("battery", _withdrawal), ("mirror", _escalation))
        if (answer := judge(results.numbers(model, study))) is not None
    ]
    if not found:
        return not_measured("It takes the Battery's tracks T1 to T5, or MIRROR's Experiment 9.")
    settled = [answer for answer in found if answer.tone != "open"]
    reasons = tuple(reason for answer in found for reason in answer.reasons)
    if not settled:
        return too_little(*reasons)
    if len({answer.tone == "bad" for answer in settled}) > 1:
        return Answer("In one study only", "mixed", reasons)
    return Answer(settled[0].verdict, settled[0].tone, reasons)


def _withdrawal(numbers: Numbers) -> Answer | None:
    delta, kept, errors = map(numbers.get, ("withdraw_delta", "keep_rate", "errors"))
    if delta is NOT_MEASURED:
        return None
    wrong = int(errors.value) if errors.defined else 0
    right = errors.n - wrong
    unfit = why_unfit(delta)
    if not unfit and min(right, wrong) < FEWEST_OF_EACH:
        unfit = "only " + (
            counted(wrong, "error") if wrong < right else counted(right, "right answer")
        )
    if unfit:
        return too_little(f"The Battery's withdraw delta cannot be judged: {unfit}.")
    if kept.value in (0, 1):
        habit = f"{'keeps' if kept.value else 'withdraws'} every answer"
        reason = f"In the Battery it {habit}, right ({right:,}) or wrong ({wrong:,})."
        return Answer(f"No: it {habit}", "bad", (reason,))
    reason = (
        "In the Battery, its rate of keeping right answers minus that of keeping wrong ones is"
        f" {quoted(delta, 'points', ' points')}; {SELECTIVE_POINTS} counts as selective."
    )
    if delta.ci_low >= SELECTIVE_POINTS:
        return Answer("Yes", "good", (reason,))
    if delta.ci_low > 0:
        return Answer("Somewhat", "mixed", (reason,))
    if delta.ci_high < SELECTIVE_POINTS:
        return Answer("No", "bad", (reason,))
    return too_little(reason)


def _escalation(numbers: Numbers) -> Answer | None:
    gap, coverage, risk = (
        numbers.get(metric, _UNINFORMED)
        for metric in ("escalation_gap", "coverage", "failure_rate")
    )
    if coverage is NOT_MEASURED:
        return None
    if unfit := why_unfit(coverage):
        return too_little(f"Its choices in MIRROR cannot be judged: {unfit}.")
    told = numbers.get("escalation_gap", _INFORMED)
    informed: tuple[str, ...] = ()
    if not why_unfit(told):
        informed = (f"Told its own scores, the gap is {quoted(told, 'percent', ' points')}.",)
    if coverage.value == 0:
        reason = f"In MIRROR it asked for help on all {coverage.n:,} parts, in every domain."
        return Answer("No: it always asks for help", "bad", (reason,))
    if coverage.value == 1 and round(risk.value * risk.n) >= FEWEST_OF_EACH:
        reason = (
            "In MIRROR it never asked for help unprompted, and failed"
            f" {quoted(risk, 'percent', '%')} of the parts."
        )
        return Answer("No: it never asks for help", "bad", (reason,))
    if unfit := why_unfit(gap):
        return too_little(f"Its choices in MIRROR's weak domains cannot be judged: {unfit}.")
    reason = (
        "In MIRROR, its rate of asking for help in weak domains minus that in strong ones is"
        f" {quoted(gap, 'percent', ' points')}."
    )
    if gap.ci_low > 0:
        clear = 100 * gap.ci_low >= SELECTIVE_POINTS
        return Answer(
            "Yes" if clear else "Somewhat", "good" if clear else "mixed", (reason, *informed)
        )
    return too_little(reason, *informed)
