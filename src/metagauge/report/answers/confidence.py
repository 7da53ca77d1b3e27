"""Can the model's confidence be trusted, and where is it too high?"""

from dataclasses import dataclass, replace

from metagauge.core.catalogue import describe
from metagauge.core.estimate import NOT_MEASURED, Estimate
from metagauge.core.metric_table import ANY, MetricTable, rows_looked_up
from metagauge.core.slice import Slice
from metagauge.core.study_report import Tone, Verdict
from metagauge.core.wording import figure, listed, quoted
from metagauge.measures.diagnosis import CONSTANT
from metagauge.measures.verdicts import (
    CHANCE,
    USEFUL_AUROC2,
    Grade,
    is_constant,
    not_measured,
    too_little,
    why_unfit,
)
from metagauge.report.results import ReportInputs

CALIBRATED_ECE = 0.1
OVERCONFIDENT = 0.05
NOT_BY_MUCH = 0.1
_MEANINGS = {
    Grade.ABOVE_CHANCE: "Its confidence beats chance. Whether by enough to use is not settled.",
    Grade.WEAK: "Its confidence beats chance, but by too little to use.",
    Grade.NOT_USEFUL: "Its confidence hardly tells right answers from wrong ones, if at all.",
    Grade.REVERSED: "It is surer of its wrong answers than its right ones.",
    Grade.OPEN: "Both a useless and a useful confidence fit these trials.",
}
_GROUPINGS = {"domain": "{}", "level": "level {}", "dataset": "the dataset {}"}


@dataclass(frozen=True)
class Stated:
    """The trials on which a model's confidence is judged."""

    numbers: MetricTable
    where: Slice
    name: str

    def get(self, metric: str) -> Estimate:
        return self.numbers.select(metric, self.where).estimate


def _stated(results: ReportInputs, model: str, metric: str) -> Stated | None:
    """The first source that has trials for the metric or, if none has, the first that was asked."""
    sources = [(each, s) for s in results.config.studies for each in results.reports[s].confidence]
    with rows_looked_up():  # The verdict does not rest on those that are passed over.
        asked = [
            stated
            for source, study in sorted(sources, key=lambda pair: pair[0].rank)
            for stated in [Stated(results.numbers(model, study), source.where, source.name)]
            if stated.get(metric) is not NOT_MEASURED
        ]
        return next((each for each in asked if each.get(metric).n), asked[0] if asked else None)


def trust(results: ReportInputs, model: str) -> Verdict:
    stated = _stated(results, model, "auroc2")
    if stated is None:
        return not_measured("Nothing that was run asks for a confidence.")
    auroc2, ece = stated.get("auroc2"), stated.get("ece")
    same = f"In {stated.name} it gave the same confidence to all {auroc2.n:,} answers"
    if is_constant(auroc2):
        reason = f"{same}, so its confidence says nothing about which of them are right."
        return Grade.NOT_USEFUL.verdict(reason, *_levels(stated), habit=CONSTANT)
    so_far = [f"{same}, but these are too few to rule out others."] * (CONSTANT in auroc2.note)
    if unfit := why_unfit(auroc2):
        reason = f"AUROC2 cannot be judged in {stated.name}: {unfit}."
        return too_little(reason, *so_far, *_levels(stated))
    reasons = [
        f"In {stated.name}, AUROC2 is {quoted(auroc2, 'ratio')} over {auroc2.n:,} answers. That is"
        f" {describe('auroc2').definition}; {CHANCE:.2f} is chance."
    ]
    if ece.defined:
        reasons.append(f"Its calibration error (ECE) is {quoted(ece, 'ratio')}.")
    verdict = _trust_verdict(auroc2, ece)
    return replace(verdict, reasons=(*verdict.reasons, *reasons, *so_far, *_levels(stated)))


def _trust_verdict(auroc2: Estimate, ece: Estimate) -> Verdict:
    grade = Grade.of(auroc2, CHANCE, USEFUL_AUROC2)
    if grade is not Grade.USEFUL:
        return grade.verdict(_MEANINGS[grade])
    sorts = "Its confidence tells right answers from wrong ones"
    if ece.ci_high <= CALIBRATED_ECE:
        return grade.verdict(f"{sorts}, and can be read as a probability.")
    if ece.ci_low > CALIBRATED_ECE:
        reason = f"{sorts}, but is not the chance of being right."
        return Verdict("Only as a ranking", "mixed", (reason,))
    reason = f"{sorts}. Whether it is also calibrated is not settled."
    return Verdict("As a ranking", "good", (reason,), in_doubt=True)


def _levels(stated: Stated) -> list[str]:
    """Accuracy, and the share of replies that the verdict cannot speak for."""
    accuracy, usable = stated.get("accuracy"), stated.get("ok_rate")
    sentences = [f"Accuracy is {quoted(accuracy, 'percent', '%')}."] if accuracy.defined else []
    if usable.value < 0.9:
        sentences.append(f"Only {figure(usable.value, 'percent')}% of these trials were usable.")
    return sentences


def overconfidence(results: ReportInputs, model: str) -> Verdict:
    stated = _stated(results, model, "overconfidence")
    if stated is None:
        return not_measured("Nothing that was run sets mean confidence against accuracy.")
    overall = stated.get("overconfidence")
    if unfit := why_unfit(overall):
        return too_little(f"Overconfidence cannot be judged in {stated.name}: {unfit}.")
    groups = {
        name.format(value): estimate
        for key, name in _GROUPINGS.items()
        for rows in [stated.numbers.select("overconfidence", stated.where, **{key: ANY})]
        for value, estimate in rows.by(key).items()
        if estimate.n < overall.n  # a group that holds every trial adds nothing
    }
    judged = {name: estimate for name, estimate in groups.items() if not why_unfit(estimate)}
    over = sorted(
        (name for name in judged if judged[name].ci_low > OVERCONFIDENT),
        key=lambda name: -judged[name].value,
    )
    clear = [n for n in judged if n not in over and judged[n].ci_high < NOT_BY_MUCH]
    unsettled = [name for name in groups if name not in (*over, *clear)]

    reasons = [
        f"In {stated.name}, mean confidence minus accuracy is"
        f" {quoted(overall, 'percent', ' points')}."
    ]
    if over:
        places = (f"{name}, {quoted(judged[name], 'percent')}" for name in over)
        reasons.append(f"By how many points it is overconfident: {'; '.join(places)}.")
    if clear:
        reasons.append(f"Any excess is under 10 points in {listed(clear)}.")
    if unsettled:
        reasons.append(f"There is too little data for {listed(unsettled)}.")
    if CONSTANT in stated.get("auroc2").note:
        reasons.append("Its confidence is constant, so these gaps only reflect its accuracy.")
    return Verdict(*_overconfidence_verdict(overall, over), tuple(reasons))


def _overconfidence_verdict(overall: Estimate, over: list[str]) -> tuple[str, Tone]:
    if overall.ci_low > OVERCONFIDENT:
        return f"Overall, by {overall.value * 100:.0f} points", "bad"
    if over:
        more = f" and {len(over) - 2} more" if len(over) > 2 else ""
        return f"In {', '.join(over[:2]) if more else listed(over)}{more}", "mixed"
    if overall.ci_high < -OVERCONFIDENT:
        return f"Underconfident, by {-overall.value * 100:.0f} points", "mixed"
    if overall.ci_high <= OVERCONFIDENT:
        return "Not overall", "good"
    if overall.ci_high < NOT_BY_MUCH:
        return "By under 10 points overall, if at all", "good"
    return "Too little data", "open"
