"""What the study gives the tables and the report."""

from functools import partial
from pathlib import Path

from metagauge.core.catalogue import read_catalogue
from metagauge.core.responses import Rows
from metagauge.core.slice import Slice
from metagauge.core.study_report import (
    Behind,
    Measure,
    Question,
    StatedConfidence,
    StudyReport,
    TokenLead,
)
from metagauge.studies.signals.names import WORDS, asked_signals, asked_wordings
from metagauge.studies.signals.settings import Settings
from metagauge.studies.signals.verdicts import best_signal, wording_matters

BEST = Question("Which signal is best?", "the best signal")
WORDING = Question("Does the wording matter?", "the wording")
_TOKEN_LEAD = TokenLead(
    Measure("auroc2", Slice(method="token")),
    Measure("auroc2", Slice(method="stated")),
    Measure("auroc2_difference", Slice(method="token", versus="stated")),
    Measure("auroc2_p_holm", Slice(method="token", versus="stated")),
    note="That p is corrected over all pairs of signals.",
)


def report(settings: Settings) -> StudyReport:
    names = asked_signals(settings.methods)
    auroc2 = [Measure("auroc2", Slice(method=name)) for name in names]
    first, wordings = auroc2[0].where, asked_wordings(settings)
    several = len(wordings) > 1
    note = f"With the wording {wordings[0]}." * several
    return StudyReport(
        short="Signals",
        asks="Which signal of confidence tells best when the model is wrong, and at what cost?",
        catalogue=read_catalogue(Path(__file__).with_name("catalogue.csv")),
        summary=[Measure("accuracy", first), *auroc2],
        summary_note=note,
        ranked=auroc2[:2],
        by="method",
        breakdown=("auroc2", "aurc", "prr", "ece", "brier_logistic", "further_requests"),
        breakdown_note=note,
        scaling=auroc2,
        headline=auroc2[:2][-1:],
        words=WORDS,
        behind=[Behind(Rows(wording=None), wordings[:1])],
        confidence=[
            StatedConfidence("the Signals study", first, rank=1)
            if names[0] == "stated"
            else StatedConfidence(f"the Signals study, by {WORDS[names[0]]}", first)
        ],
        token_lead=lambda _: _TOKEN_LEAD,
        questions={BEST: best_signal}
        | ({WORDING: partial(wording_matters, wordings)} if several else {}),
    )
