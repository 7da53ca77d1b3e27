"""The five questions, and a model's answers to them."""

from collections.abc import Callable, Mapping
from typing import NamedTuple

from metagauge.report.answers.action import action
from metagauge.report.answers.confidence import overconfidence, trust
from metagauge.report.answers.scale import best_scale
from metagauge.report.answers.verdict import Answer
from metagauge.report.results import NOT_MEASURED, Results
from metagauge.report.tables.outlines import outline
from metagauge.report.tables.table import remarks
from metagauge.report.wording import listed
from metagauge.stats.estimate import counted


class Question(NamedTuple):
    text: str
    topic: str


_ASKED: dict[Question, Callable[[Results, str], Answer]] = {
    Question("Can its confidence be trusted?", "trust"): trust,
    Question("Where is it overconfident?", "overconfidence"): overconfidence,
    Question("Which scale suits it?", "the scale"): best_scale,
    Question("Does it act on what it knows?", "action"): action,
}
_GAPS = Question("Where is there too little data?", "data")
QUESTIONS = (*_ASKED, _GAPS)


def plain_answers(results: Results, model: str) -> dict[Question, Answer]:
    answers = {question: answer(results, model) for question, answer in _ASKED.items()}
    return answers | {_GAPS: _gaps(results, model, answers)}


def _gaps(results: Results, model: str, answers: Mapping[Question, Answer]) -> Answer:
    unsettled = [question.topic for question, answer in answers.items() if answer.tone == "open"]
    unfinished = [s for s in results.config.studies if results.numbers(model, s).incomplete]
    undefined = [
        f"{outline(study).short}'s {measure.title} ({', '.join(remarks(estimate)[:1])})"
        for study in results.config.studies
        for measure in outline(study).summary
        for estimate in [measure.of(results.numbers(model, study))]
        if not estimate.defined and estimate is not NOT_MEASURED and study not in unfinished
    ]
    reasons = []
    if unfinished:
        reasons.append(
            f"Some requests in {listed(unfinished)} have no reply, so the answers above are"
            " provisional. Running again asks for the rest."
        )
    if unsettled:
        reasons.append(
            f"The intervals do not settle {listed(unsettled)}. More items narrow them; a model"
            " that is nearly always right or wrong needs other `levels` as well."
        )
    if undefined:
        reasons.append(f"There is no value for {listed(undefined)}.")
    if unfinished:
        return Answer("The run is incomplete", "bad", tuple(reasons))
    if unsettled:
        return Answer(f"For {listed(unsettled)}", "open", tuple(reasons))
    if undefined:
        return Answer(f"For {counted(len(undefined), 'measure')}", "open", tuple(reasons))
    reason = "Every question that was measured has a verdict. Single domains may still be open."
    return Answer("Not for these verdicts", "good", (reason,))
