"""Which confidence scale suits the model?"""

from metagauge.report.answers.verdict import (
    CHANCE,
    USEFUL_AUROC2,
    Answer,
    is_constant,
    not_measured,
    too_little,
    why_unfit,
)
from metagauge.report.results import USUAL_SCALE, Numbers, Results
from metagauge.report.wording import listed, quoted

ALPHA = 0.05
WORTHWHILE_GAIN = 0.05
OFTEN_OFF_SCALE = 0.05
_VERSUS = f"versus={USUAL_SCALE}"


def best_scale(results: Results, model: str) -> Answer:
    """By AUROC2, which, unlike the M-ratio, needs no binning and holds at these sizes."""
    numbers = results.numbers(model, "rescaling")
    scales = numbers.by("auroc2", "scale")
    if len(scales) < 2 or USUAL_SCALE not in scales:
        return not_measured(f"It takes the study rescaling, with {USUAL_SCALE} and another scale.")
    rates = numbers.by("violation_rate", "scale")
    left = [scale for scale, rate in rates.items() if rate.ci_low > OFTEN_OFF_SCALE]
    caveat = [f"It often answers off the scale on {listed(left)}."] if left else []
    kept = {scale: auroc2 for scale, auroc2 in scales.items() if scale not in left}
    if not kept:
        return Answer("None: it leaves them all", "bad", tuple(caveat))
    if all(map(is_constant, kept.values())):
        reason = "On every scale that it keeps to, it gave one confidence to all its answers."
        return Answer("None: constant confidence", "bad", (reason, *caveat))
    fit = {scale: auroc2 for scale, auroc2 in kept.items() if not why_unfit(auroc2)}
    if not fit:
        unfit = why_unfit(next(iter(kept.values())))
        return too_little(f"AUROC2 cannot be judged on any scale: {unfit}.", *caveat)
    if all(is_constant(e) or (s in fit and e.ci_high < USEFUL_AUROC2) for s, e in kept.items()):
        reason = f"On every scale that it keeps to, AUROC2 is below {USEFUL_AUROC2:.2f}."
        return Answer("None works", "bad", (reason, *caveat))
    answer = _against_usual(numbers, [s for s in kept if s != USUAL_SCALE], USUAL_SCALE in fit)
    return Answer(answer.verdict, answer.tone, (*answer.reasons, *caveat))


def _against_usual(numbers: Numbers, others: list[str], usual_is_fit: bool) -> Answer:
    auroc2 = numbers.by("auroc2", "scale")
    gains = numbers.by("auroc2_difference", "scale", _VERSUS)
    p = numbers.by("auroc2_p_holm", "scale", _VERSUS)
    judged = [scale for scale in others if scale in gains and not why_unfit(gains[scale])]
    differing = sorted((s for s in judged if p[s].value < ALPHA), key=lambda s: -gains[s].value)
    better = [s for s in differing if gains[s].ci_low > 0 and auroc2[s].ci_low > CHANCE]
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
        return Answer(best, "good", (reason, *avoid))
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
    return Answer(f"{USUAL_SCALE} is as good as any", "good", (reason, *avoid))
