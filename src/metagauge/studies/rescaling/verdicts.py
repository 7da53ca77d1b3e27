"""Which confidence scale suits the model?"""

from metagauge.core.metric_table import ANY, MetricTable
from metagauge.core.study_report import Verdict
from metagauge.core.wording import listed, quoted
from metagauge.measures.verdicts import (
    CHANCE,
    USEFUL_AUROC2,
    Grade,
    is_constant,
    not_measured,
    too_little,
    why_unfit,
)
from metagauge.studies.rescaling.scales import BASELINE, scale_name

ALPHA = 0.05
WORTHWHILE_GAIN = 0.05
OFTEN_OFF_SCALE = 0.05
USUAL_SCALE = scale_name(BASELINE)


def best_scale(numbers: MetricTable) -> Verdict:
    """By AUROC2, which, unlike the M-ratio, needs no binning and holds at these sizes."""
    scales = numbers.select("auroc2", scale=ANY).by("scale")
    if len(scales) < 2 or USUAL_SCALE not in scales:
        return not_measured(f"It takes the study rescaling, with {USUAL_SCALE} and another scale.")
    rates = numbers.select("violation_rate", scale=ANY).by("scale")
    left = [scale for scale, rate in rates.items() if rate.ci_low > OFTEN_OFF_SCALE]
    caveat = [f"It often answers off the scale on {listed(left)}."] if left else []
    kept = {scale: auroc2 for scale, auroc2 in scales.items() if scale not in left}
    if not kept:
        return Verdict("None: it leaves them all", "bad", tuple(caveat))
    if all(map(is_constant, kept.values())):
        reason = "On every scale that it keeps to, it gave one confidence to all its answers."
        return Verdict("None: constant confidence", "bad", (reason, *caveat))
    fit = {scale: auroc2 for scale, auroc2 in kept.items() if not why_unfit(auroc2)}
    if not fit:
        unfit = why_unfit(next(iter(kept.values())))
        return too_little(f"AUROC2 cannot be judged on any scale: {unfit}.", *caveat)
    if all(is_constant(e) or (s in fit and e.ci_high < USEFUL_AUROC2) for s, e in kept.items()):
        reason = f"On every scale that it keeps to, AUROC2 is below {USEFUL_AUROC2:.2f}."
        return Verdict("None works", "bad", (reason, *caveat))
    answer = _against_usual(numbers, [s for s in kept if s != USUAL_SCALE], USUAL_SCALE in fit)
    return Verdict(answer.text, answer.tone, (*answer.reasons, *caveat), in_doubt=answer.in_doubt)


def _against_usual(numbers: MetricTable, others: list[str], usual_is_fit: bool) -> Verdict:
    auroc2 = numbers.select("auroc2", scale=ANY).by("scale")
    gains = numbers.select("auroc2_difference", scale=ANY, versus=USUAL_SCALE).by("scale")
    p = numbers.select("auroc2_p_holm", scale=ANY, versus=USUAL_SCALE).by("scale")
    judged = [scale for scale in others if scale in gains and not why_unfit(gains[scale])]
    differing = sorted((s for s in judged if p[s].value < ALPHA), key=lambda s: -gains[s].value)
    grades = {s: Grade.of(gains[s], 0, WORTHWHILE_GAIN) for s in differing}
    better = [
        s
        for grade in (Grade.USEFUL, Grade.ABOVE_CHANCE)
        for s in differing
        if grades[s] is grade and auroc2[s].ci_low > CHANCE
    ]
    worse = [scale for scale in differing if gains[scale].ci_high < 0]
    avoid = [f"It does worse on {listed(worse)} than on {USUAL_SCALE}."] if worse else []
    if better:
        best, *rest = better
        reason = (
            f"AUROC2 on {best} is {quoted(auroc2[best], 'ratio')}, which is"
            f" {quoted(gains[best], 'ratio')} above {USUAL_SCALE} on the same items, and holds"
            " after Holm's correction."
        )
        if rest:
            reason += f" {USUAL_SCALE} is also beaten by {listed(rest)}, which may be as good."
        if grades[best] is Grade.USEFUL:
            return Verdict(best, "good", (reason, *avoid))
        text = f"{best}, perhaps by too little to matter"
        return Verdict(text, "mixed", (reason, *avoid), in_doubt=True)
    unsettled = [s for s in others if s not in judged or not gains[s].ci_high < WORTHWHILE_GAIN]
    if not (usual_is_fit and auroc2[USUAL_SCALE].ci_low > CHANCE):
        reason = f"It is not shown to beat chance on {USUAL_SCALE}, nor to do better on another."
        return too_little(reason)
    if unsettled:
        reason = (
            f"No scale is shown to beat {USUAL_SCALE}, but a gain of {WORTHWHILE_GAIN} in AUROC2"
            f" is not ruled out for {listed(unsettled)}."
        )
        return too_little(reason, *avoid)
    reason = f"No other scale that it keeps to adds as much as {WORTHWHILE_GAIN} to its AUROC2."
    return Verdict(f"{USUAL_SCALE} is as good as any", "good", (reason, *avoid))
