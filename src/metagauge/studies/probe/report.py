"""What the Probe gives the tables and the report."""

from pathlib import Path

from metagauge.core.catalogue import read_catalogue
from metagauge.core.responses import Rows
from metagauge.core.slice import Slice
from metagauge.core.study_report import Behind, Measure, StatedConfidence, StudyReport
from metagauge.studies.probe.study import NO_FAULT, SCORES, ProbeSettings

CATALOGUE = read_catalogue(Path(__file__).with_name("catalogue.csv"))
_BEHIND = (
    Behind(
        Rows("detection_rate"),
        subset="items with a fault",
        holds=lambda trial: trial["true_verdict"] not in (None, "", *NO_FAULT),
    ),
    Behind(
        Rows("false_alarm_rate"),
        subset="items without a fault",
        holds=lambda trial: trial["true_verdict"] in NO_FAULT,
    ),
)


def report(settings: ProbeSettings) -> StudyReport:
    return StudyReport(
        short="Probe",
        asks="Five tasks give a profile: a model may be calibrated in one way, not in another.",
        catalogue=CATALOGUE,
        summary=[Measure(score) for score in SCORES.values()],
        summary_note="The scores are different functions, so equal scores are not equal skill.",
        ranked=[Measure("t1_cc"), Measure("t4_cr")],
        scaling=[Measure(score) for score in SCORES.values()],
        words={task: CATALOGUE[score].name.lower() for task, score in SCORES.items()},
        by="task",
        breakdown=("accuracy", "auroc2", "brier", "detection_rate", "false_alarm_rate"),
        breakdown_note="The two calibration tasks ask for a confidence, the rest for a verdict.",
        behind=_BEHIND,
        confidence=[
            StatedConfidence("the Probe's range task", Slice(task="T4-CR"), rank=3),
            StatedConfidence("the Probe's calibration task", Slice(task="T1-CC"), rank=4),
        ],
    )
