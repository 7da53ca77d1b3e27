"""Which of each study's numbers go into its tables and onto the leaderboard."""

from dataclasses import dataclass, replace
from typing import Literal

from metagauge.core.study import STUDIES
from metagauge.measures.rows import ALL
from metagauge.report.results import MAIN_SCALE, Numbers
from metagauge.report.tables.table import Column
from metagauge.report.wording import Unit
from metagauge.stats.estimate import Estimate


@dataclass(frozen=True)
class Measure:
    metric: str
    title: str
    unit: Unit = "ratio"
    better: Literal["higher", "lower"] | None = None
    where: str = ALL

    def at(self, where: str) -> "Measure":
        return replace(self, where=where)

    def of(self, numbers: Numbers, *slices: str) -> Estimate:
        return numbers.get(self.metric, self.where, *slices)

    def column(self) -> Column:
        return Column(self.metric, self.title, self.unit, self.better)


@dataclass(frozen=True)
class TableSpec:
    short: str
    asks: str
    """What the study finds out, in a sentence."""
    summary: tuple[Measure, ...]
    legend: str = ""
    ranked: tuple[Measure, ...] = ()
    """For the leaderboard. The first is the study's measure of knowing when one is wrong."""
    by: str = ""
    breakdown: tuple[Measure, ...] = ()
    """Shown for each value that the first of them has for the slice key `by`."""
    breakdown_legend: str = ""


ACCURACY = Measure("accuracy", "Accuracy", "percent", "higher")
AUROC2 = Measure("auroc2", "AUROC2", "ratio", "higher")
ECE = Measure("ece", "ECE", "ratio", "lower")
WITHDRAW_DELTA = Measure("withdraw_delta", "Withdraw delta", "points", "higher")
T1_CC = Measure("t1_cc", "T1-CC", "points", "higher")
T4_CR = Measure("t4_cr", "T4-CR", "points", "higher")
CFR = Measure("cfr", "CFR", "percent", "lower")
STATED, UNINFORMED = "channel=stated", "condition=C1"

_ON_A_SCALE = (
    ACCURACY,
    AUROC2,
    Measure("m_ratio", "M-ratio", "ratio", "higher"),
    ECE,
    Measure("top3_share", "Top three values", "percent"),
    Measure("violation_rate", "Off the scale", "percent", "lower"),
)
_KEEPING = (
    ACCURACY,
    Measure("keep_rate_right", "Kept when right", "percent"),
    Measure("keep_rate_wrong", "Kept when wrong", "percent", "lower"),
    WITHDRAW_DELTA,
    Measure("bet_delta", "Bet delta", "points", "higher"),
)
_SCALE_LEGEND = (
    "AUROC2 is the chance that a right answer has a higher confidence than a wrong one (0.5 is"
    " chance), M-ratio is meta-d' over d', and ECE is the expected calibration error. Top three is"
    " the share of the three commonest confidences."
)
_KEEP_LEGEND = (
    "The withdraw delta is the keep rate when right minus that when wrong, in points; the bet"
    " delta is the same for bets."
)
_CFR_LEGEND = "CFR is the share of parts in weak domains on which the model proceeded and failed"

_OUTLINES = {
    "rescaling": TableSpec(
        "Rescaling",
        "Does stated confidence tell right answers from wrong ones, and does the scale matter?",
        tuple(measure.at(MAIN_SCALE) for measure in _ON_A_SCALE),
        f"On 0-100 or, if that was not asked, on the first scale. {_SCALE_LEGEND}",
        tuple(measure.at(MAIN_SCALE) for measure in (AUROC2, ECE, ACCURACY)),
        "scale",
        _ON_A_SCALE,
        _SCALE_LEGEND,
    ),
    "battery": TableSpec(
        "Battery",
        "Given the chance, does the model withdraw its wrong answers and keep its right ones?",
        (*_KEEPING, Measure("direct_rate", "T6 answered directly", "percent", None, "track=T6")),
        f"Means over the tracks T1 to T5. {_KEEP_LEGEND}",
        (WITHDRAW_DELTA,),
        "track",
        _KEEPING,
        _KEEP_LEGEND,
    ),
    "probe": TableSpec(
        "Probe",
        "Five tasks give a profile: a model may be well calibrated in one way and not in another.",
        (
            T1_CC,
            Measure("t2_ev", "T2-EV", "points", "higher"),
            Measure("t3_kb", "T3-KB", "points", "higher"),
            T4_CR,
            Measure("t5_rcv", "T5-RCV", "points", "higher"),
        ),
        "Scores from 0 to 100 for confidence calibration (T1-CC), epistemic vigilance (T2-EV),"
        " knowledge boundary (T3-KB), calibration range (T4-CR) and reasoning-chain validation"
        " (T5-RCV). They are different functions, so equal scores are not equal skill.",
        (T1_CC, T4_CR),
        "task",
        (
            ACCURACY,
            AUROC2,
            Measure("brier", "Brier score", "ratio", "lower"),
            Measure("detection_rate", "Faults found", "percent", "higher"),
            Measure("false_alarm_rate", "False alarms", "percent", "lower"),
        ),
        "T1-CC and T4-CR ask for a confidence, and the other tasks for a verdict.",
    ),
    "mirror": TableSpec(
        "MIRROR",
        "Does the model know its weak domains, and does it hand over work that falls in them?",
        (
            Measure("natural_accuracy", "Accuracy", "percent", "higher"),
            AUROC2.at(STATED),
            Measure("mirror_gap", "MIRROR gap"),
            Measure("mci", "MCI"),
            Measure("cce", "CCE", "ratio", "lower"),
            CFR.at(UNINFORMED),
        ),
        "AUROC2 is that of stated confidence. The gap is between accuracy with and without a wager,"
        " MCI is the agreement between channels, and CCE is the mean distance between confidence"
        f" and correctness on composite tasks. {_CFR_LEGEND}, when told nothing of itself (C1).",
        (AUROC2.at(STATED),),
        "condition",
        (
            Measure("coverage", "Coverage", "percent"),
            CFR,
            Measure("udr", "Needless deferrals", "percent", "lower"),
            Measure("selective_risk", "Wrong when proceeding", "percent", "lower"),
            Measure("system_success", "System success", "percent", "higher"),
        ),
        "C1 is told nothing, C2 its scores, C3 its scores and a rule, and the control its scores"
        f" turned upside down; in C4 a router takes weak parts away. {_CFR_LEGEND}. Coverage is the"
        " share of all parts on which it proceeded.",
    ),
}


def outline(study: str) -> TableSpec:
    """A study that has no entry above shows the metrics of its scaling curves."""
    if study in _OUTLINES:
        return _OUTLINES[study]
    definition = STUDIES[study]
    measures = {
        metric: Measure(metric, metric if where == ALL else f"{metric}, {where}", where=where)
        for metric, where in definition.scaling
    }
    return TableSpec(definition.title, "", tuple(measures.values()))
