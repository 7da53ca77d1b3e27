"""The report's verdicts as plain text, for the last lines of a run."""

from dataclasses import replace

from metagauge.config.schema import Config
from metagauge.core import layout
from metagauge.core.caveat import MARK
from metagauge.pipeline.metrics import all_metrics
from metagauge.pipeline.results import read_results
from metagauge.pipeline.run_summary import VERDICTS
from metagauge.report.answers.questions import TRUST, own_questions, plain_answers
from metagauge.report.tables.studies import declared_tables

MOST_IN_FULL = 6
"""With more models than this, only the first question and the studies' own are answered."""


def write_verdicts(config: Config) -> None:
    own = replace(config, general=config.general.model_copy(update={"published": False}))
    results = read_results(own, all_metrics(own))
    answers = {}
    for origin, name in results.subjects():
        label = results.label(name) + f" ({origin})" * (origin != "queried")
        found = plain_answers(results, name).items()
        answers[label] = {q.text: answer.text for q, answer in found if answer.measured}
    if len(answers) > MOST_IN_FULL:
        brief = (question.text for question in (TRUST, *own_questions(results)))
        turned = {q: {name: own[q] for name, own in answers.items() if q in own} for q in brief}
        answers = {question: given for question, given in turned.items() if given} or answers
    for given, _ in declared_tables(results):
        if given.findings:
            answers[given.title] = {results.label(m): v.text for m, v in given.findings.items()}
    width = max(len(name) for own in answers.values() for name in own)
    lines = []
    for heading, verdicts in answers.items():
        lines += [heading, *(f"  {name:{width}}  {text}" for name, text in verdicts.items())]
    if any(MARK in text for own in answers.values() for text in own.values()):
        lines.append(f"{MARK} It rests on a number with a warning, which the report gives.")
    layout.output(VERDICTS).write_text("\n".join(lines) + "\n", encoding="utf-8")
