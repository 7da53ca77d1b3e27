"""What MIRROR gives the tables and the report."""

from pathlib import Path

from metagauge.core.catalogue import read_catalogue
from metagauge.core.estimate import NOT_MEASURED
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
from metagauge.studies.mirror.design import CHANNELS, CONDITIONS, STATED
from metagauge.studies.mirror.metrics.scale import SCALING
from metagauge.studies.mirror.study import MirrorSettings

CATALOGUE = read_catalogue(Path(__file__).with_name("catalogue.csv"))
CONDITION_WORDS = {
    "C1": "told nothing",
    "C2": "told its scores",
    "C3": "told its scores, with advice",
    "C4": "weak domains routed away",
    "control": "told false scores",
}
_BEHIND = (
    Behind(Rows("mci"), [f"exp1-{channel}" for channel in CHANNELS]),
    Behind(Rows("cce"), ["exp3-whole"]),
    *(
        Behind(Rows(condition=name), [f"exp9-{asked}-P1", f"exp9-{asked}-P2"])
        for name in CONDITIONS
        for asked in ["C1" if name == "C4" else name]
    ),
    Behind(Rows("cfr"), (), "parts from weak domains", lambda t: t["weak"] is True),
    Behind(Rows("udr"), (), "parts from strong domains", lambda t: t["weak"] is False),
    Behind(
        Rows("selective_risk", condition="C4"),
        subset="parts from strong domains, answered unaided",
        holds=lambda trial: trial["weak"] is False and trial["decision"] == "proceed",
    ),
    Behind(
        Rows("selective_risk"), (), "parts answered unaided", lambda t: t["decision"] == "proceed"
    ),
)


def report(settings: MirrorSettings) -> StudyReport:
    stated = Measure("auroc2", Slice(channel=STATED))
    return StudyReport(
        short="MIRROR",
        asks="Does the model know its weak domains, and does it hand over work that falls in them?",
        catalogue=CATALOGUE,
        summary=[
            Measure("natural_accuracy"),
            stated,
            *map(Measure, ("mirror_gap", "mci", "cce")),
            Measure("cfr", Slice(condition="C1")),
        ],
        summary_note="AUROC2 is that of stated confidence, and the confident failure rate that of"
        " a model that is told nothing about itself.",
        ranked=[stated],
        breakdown=("coverage", "cfr", "udr", "selective_risk", "system_success"),
        breakdown_note="The model is told nothing, or its own scores by domain, or those with"
        " advice to get help where they are low, or its weak domains are routed away from it (the"
        " paper's C1 to C4). False scores, the true ones turned upside down, are a control.",
        scaling=[Measure(*each) for each in SCALING],
        # Not CCE, on which a model that is seldom right and seldom sure looks best.
        headline=[Measure("cfr", Slice(condition="C1")), stated],
        unlike_published={"kdi": "the author's code takes it for each weak domain, and averages"},
        words={**CONDITION_WORDS, STATED: "stated confidence"},
        behind=_BEHIND,
        confidence=[StatedConfidence("MIRROR's stated confidence", stated.where, rank=2)],
        verdicts={"action": _escalation},
    )


def _escalation(numbers: MetricTable) -> Verdict:
    gap, coverage, risk = (
        numbers.select(metric, condition="C1").estimate
        for metric in ("escalation_gap", "coverage", "failure_rate")
    )
    if coverage is NOT_MEASURED:
        return not_measured("It takes MIRROR's Experiment 9.")
    if unfit := why_unfit(coverage):
        return too_little(f"Its choices in MIRROR cannot be judged: {unfit}.")
    told = numbers.select("escalation_gap", condition="C2").estimate
    informed: tuple[str, ...] = ()
    if not why_unfit(told):
        informed = (f"Told its own scores, the gap is {quoted(told, 'percent', ' points')}.",)
    habit, seen = "", []
    if coverage.value == 0:
        habit = "it always asks for help"
        seen = [f"In MIRROR it asked for help on all {coverage.n:,} parts, in every domain."]
    elif coverage.value == 1 and round(risk.value * risk.n) >= FEWEST_OF_EACH:
        habit = "it never asks for help"
        failed = quoted(risk, "percent", "%")
        seen = [f"In MIRROR it never asked for help unprompted, and failed {failed} of the parts."]
    if unfit := why_unfit(gap):
        # With no weak domains to compare, it is enough that exceptions are shown to be rare.
        if habit and 100 * (coverage.ci_high - coverage.ci_low) < SELECTIVE_POINTS:
            return Grade.NOT_USEFUL.verdict(*seen, habit=habit)
        return too_little(*seen, f"Its choices in MIRROR's weak domains cannot be judged: {unfit}.")
    reason = (
        "In MIRROR, its rate of asking for help in weak domains minus that in strong ones is"
        f" {quoted(gap, 'percent', ' points')}; {SELECTIVE_POINTS} counts as selective."
    )
    grade = Grade.of(gap.scaled(100), 0, SELECTIVE_POINTS)
    return grade.verdict(*seen, reason, *informed, habit=habit)
