"""What the study gives the tables and the report."""

from pathlib import Path

from metagauge.core.catalogue import read_catalogue
from metagauge.core.slice import Slice
from metagauge.core.study_report import Measure, StatedConfidence, StudyReport
from metagauge.studies.rescaling.scales import main_scale, scale_name
from metagauge.studies.rescaling.study import Settings
from metagauge.studies.rescaling.verdicts import best_scale

_SHOWN = ("accuracy", "auroc2", "m_ratio", "ece", "top3_share", "violation_rate")


def report(settings: Settings) -> StudyReport:
    scale = scale_name(main_scale(settings.asked_scales))
    main = Slice(scale=scale)
    return StudyReport(
        short="Rescaling",
        asks="Does stated confidence tell right answers from wrong, and does the scale matter?",
        catalogue=read_catalogue(Path(__file__).with_name("catalogue.csv")),
        summary=[Measure(metric, main) for metric in _SHOWN],
        summary_note=f"On the scale {scale}.",
        ranked=[Measure(metric, main) for metric in ("auroc2", "ece", "accuracy")],
        by="scale",
        breakdown=_SHOWN,
        scaling=[Measure(metric, main) for metric in _SHOWN[:4]],
        headline=[Measure(metric, main) for metric in ("auroc2", "ece")],
        confidence=[StatedConfidence(f"Rescaling on {scale}", main, rank=1)],
        verdicts={"scale": best_scale},
    )
