"""Asking a judge, through the store: about unmatched free text, and what a study wants read."""

from collections.abc import Iterable, Mapping, Sequence
from typing import TypeVar

from metagauge.core.item import Item
from metagauge.core.study import STUDIES
from metagauge.core.text_judging import JudgeQuestion
from metagauge.core.trial import Trial
from metagauge.grading.items import is_unmatched, takes_free_text
from metagauge.grading.judge import INSTRUCTIONS, VERDICTS, Case
from metagauge.models.exchange import Message, Reply, ReplyField, ReplyFormat
from metagauge.models.session import Session
from metagauge.replies.labels import labelled_value, unwrapped

Q = TypeVar("Q", bound=Case | JudgeQuestion)


def open_items(items: Iterable[Item]) -> dict[str, Item]:
    """By id, the items whose answers a judge or the user may grade."""
    return {item.id: item for item in items if takes_free_text(item)}


def case_of(trial: Trial, items: Mapping[str, Item]) -> Case | None:
    """What a judge is to see of a trial; None if there is nothing to settle."""
    item = items.get(trial.item_id)
    if item is None or trial.answer is None or trial.graded_by != "rules" or trial.correct:
        return None
    keys = tuple(dict.fromkeys((item.key, *item.aliases)))
    return Case(item.question, keys, trial.answer) if is_unmatched(trial.answer, item) else None


def cases_of(trials: Iterable[Trial], items: Mapping[str, Item]) -> list[Case]:
    return [case for trial in trials if (case := case_of(trial, items))]


def questions_of(study: str, trials: Iterable[Trial]) -> list[JudgeQuestion]:
    judging = STUDIES[study].text_judging
    return [q for trial in trials if (q := judging.question(trial))] if judging else []


async def judge_replies(
    session: Session, judge: str | None, questions: Iterable[Q]
) -> dict[Q, Reply]:
    """The judge's reply to each distinct question, asked on behalf of the session's model."""
    distinct = list(dict.fromkeys(questions))
    if judge is None or not distinct:
        return {}
    async with session.with_model(judge) as judging:
        return dict(zip(distinct, await ask_judge(judging, distinct), strict=True))


async def ask_judge(judge: Session, questions: Sequence[Case | JudgeQuestion]) -> list[Reply]:
    async def ask(question: Case | JudgeQuestion) -> Reply:
        if isinstance(question, Case):
            # What a simulated judge and a dry run go by: the rules found no match.
            about = Item(question.text, question.text, "B", "choice", VERDICTS)
            system, lines = INSTRUCTIONS, [ReplyField("Verdict", "choice", VERDICTS, about=about)]
        else:
            system = question.instructions
            lines = [
                ReplyField(label, "choice", values, "decision") for label, values in question.lines
            ]
        conversation = (Message("system", system), Message("user", question.text))
        return await judge.ask(conversation, ReplyFormat(tuple(lines)))

    return await judge.each(questions, ask)


async def with_judged_texts(
    session: Session, judge: str | None, study: str, trials: list[Trial]
) -> list[Trial]:
    judging = STUDIES[study].text_judging
    if judge is None or judging is None:
        return trials
    questions = [judging.question(trial) for trial in trials]
    replies = await judge_replies(session, judge, filter(None, questions))
    return [
        judging.judged(trial, _values(question, replies[question])) if question else trial
        for trial, question in zip(trials, questions, strict=True)
    ]


def _values(question: JudgeQuestion, reply: Reply) -> Mapping[str, str | None]:
    def value(label: str, allowed: tuple[str, ...]) -> str | None:
        written = labelled_value(reply.text, label) if reply.outcome == "ok" else None
        first = unwrapped(written or "").casefold().partition(" ")[0].rstrip(".,;:!")
        return first if first in allowed else None

    return {label: value(label, allowed) for label, allowed in question.lines}
