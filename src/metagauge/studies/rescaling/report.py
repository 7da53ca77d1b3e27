"""What the study gives the tables and the report."""

from functools import partial
from pathlib import Path

from metagauge.core.catalogue import read_catalogue
from metagauge.core.metric_table import ANY, MetricTable
from metagauge.core.slice import Slice
from metagauge.core.study_report import Measure, StatedConfidence, StudyReport, TokenLead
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
        token_lead=partial(_token_lead, main),
        verdicts={"scale": best_scale},
    )


def _token_lead(main: Slice, metrics: MetricTable) -> TokenLead | None:
    """As in the figure, on the form of question with the most answers."""
    if not (rows := metrics.select("token_auroc2", main, form=ANY)):
        return None
    form = str(rows.frame("form").groupby("form")["n"].sum().idxmax())
    names = ("token_auroc2", "auroc2", "token_auroc2_lead", "token_auroc2_lead_p")
    tokens, stated, lead, p = (Measure(name, main | Slice(form=form)) for name in names)
    return TokenLead(tokens, stated, lead, p, f"{form.replace('_', '-')} questions")
