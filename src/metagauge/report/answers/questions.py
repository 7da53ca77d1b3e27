"""The questions that a report opens with, and a model's answers to them."""

from collections.abc import Callable, Mapping
from functools import partial

from metagauge.core.estimate import NOT_MEASURED, UNAVAILABLE, counted
from metagauge.core.study import DEFAULT_STUDIES
from metagauge.core.study_report import Question, Topic, Verdict
from metagauge.core.wording import listed
from metagauge.measures.verdicts import not_measured
from metagauge.report.answers.caveats import VOID, Answer, with_caveats
from metagauge.report.answers.confidence import overconfidence, trust
from metagauge.report.results import ReportInputs, declared_report

_SHARPNESS = ("good", "bad", "mixed", "open", "absent")


def from_studies(topic: Topic, results: ReportInputs, model: str) -> Verdict:
    """The studies' common verdict or, where they differ, the sharpest with its study's name."""
    found = {
        report.short: with_caveats(
            partial(report.verdicts[topic], results.numbers(model, study)), report.short
        )
        for study, report in results.reports.items()
        if topic in report.verdicts and (model, study) in results.config.branches
    }
    if not found:
        able = (s for s in DEFAULT_STUDIES if topic in declared_report(s).verdicts)
        return not_measured(f"It takes the study {' or '.join(able)}.")
    measured = {study: each for study, each in found.items() if each.tone != "absent"} or found
    reasons = tuple(reason for verdict in measured.values() for reason in verdict.reasons)
    rows = tuple(row for verdict in measured.values() for row in verdict.rows)
    if void := [verdict for verdict in measured.values() if verdict.text in VOID]:
        return Answer(void[0].text, "bad", reasons, rows)
    tones = {verdict.tone for verdict in measured.values()}
    if {"good", "bad"} <= tones:
        return Answer("In one study only", "mixed", reasons, rows)
    study, sharpest = min(measured.items(), key=lambda each: _SHARPNESS.index(each[1].tone))
    alone = f" (by {study} alone)" if len(tones) > 1 else ""
    return Answer(sharpest.text + alone, sharpest.tone, reasons, rows, in_doubt=sharpest.in_doubt)


TRUST = Question("Can its confidence be trusted?", "trust")
_ASKED: dict[Question, Callable[[ReportInputs, str], Verdict]] = {
    TRUST: trust,
    Question("Where is it overconfident?", "overconfidence"): overconfidence,
    Question("Which scale suits it?", "the scale"): partial(from_studies, "scale"),
    Question("Does it act on what it knows?", "action"): partial(from_studies, "action"),
}
_GAPS = Question("Where is there too little data?", "data")


def own_questions(results: ReportInputs) -> dict[Question, str]:
    """Those that a study adds, each with that study."""
    return {question: s for s, report in results.reports.items() for question in report.questions}


def plain_answers(results: ReportInputs, model: str) -> dict[Question, Answer]:
    answers = {q: with_caveats(partial(reach, results, model)) for q, reach in _ASKED.items()}
    for question, study in own_questions(results).items():
        answer, numbers = results.reports[study].questions[question], results.numbers(model, study)
        absent = partial(not_measured, f"It takes the study {study}.")
        answers[question] = with_caveats(partial(answer, numbers) if numbers else absent)
    return answers | {_GAPS: _gaps(results, model, answers)}


def _gaps(results: ReportInputs, model: str, answers: Mapping[Question, Verdict]) -> Answer:
    unsettled = [
        q.topic for q, answer in answers.items() if answer.tone == "open" or answer.in_doubt
    ]
    unfinished = [s for s in results.config.studies if results.is_incomplete(model, s)]
    undefined = [
        f"{report.short}'s {report.metric(measure.metric).title} ({''.join(estimate.remarks[:1])})"
        for study, report in results.reports.items()
        for measure in report.summary
        for estimate in [results.numbers(model, study).select(*measure).estimate]
        if not estimate.defined and estimate is not NOT_MEASURED and study not in unfinished
        if not estimate.note.startswith(UNAVAILABLE)
    ]
    reasons = []
    if unfinished:
        reasons.append(
            f"Some requests in {listed(unfinished)} have no reply, so the answers above are"
            " provisional. Running again asks for the rest."
        )
    if unsettled:
        reasons.append(
            f"The intervals do not settle {listed(unsettled)}. Four times as many items would"
            " make them half as wide."
        )
        if not results.config.models[model].auto_levels:
            reasons.append(
                "If the model is nearly always right or wrong on generated items, `levels: auto`"
                " looks for a level at which it is not."
            )
    if undefined:
        reasons.append(f"There is no value for {listed(dict.fromkeys(undefined))}.")
    if unfinished:
        return Answer("The run is incomplete", "bad", tuple(reasons))
    if unsettled:
        return Answer(f"Too little to settle {listed(unsettled)}", "open", tuple(reasons))
    if count := len(undefined):
        return Answer(f"Too little for {counted(count, 'measure')}", "open", tuple(reasons))
    reason = "More items may still sharpen a verdict, or settle a single domain."
    return Answer("Enough data for every verdict", "good", (reason,))
