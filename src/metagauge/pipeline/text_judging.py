"""Asking a judge, through the store, what a study wants read in its replies."""

from collections.abc import Iterable, Mapping, Sequence

from metagauge.core.study import STUDIES
from metagauge.core.text_judging import JudgeQuestion
from metagauge.core.trial import Trial
from metagauge.models.exchange import Message, Reply, ReplyField, ReplyFormat
from metagauge.models.session import Session
from metagauge.replies.labels import labelled_value, unwrapped


def questions_of(study: str, trials: Iterable[Trial]) -> list[JudgeQuestion]:
    judging = STUDIES[study].text_judging
    return [q for trial in trials if (q := judging.question(trial))] if judging else []


async def judge_replies(
    session: Session, judge: str | None, questions: Iterable[JudgeQuestion]
) -> dict[JudgeQuestion, Reply]:
    """The judge's reply to each distinct question, asked on behalf of the session's model."""
    distinct = list(dict.fromkeys(questions))
    if judge is None or not distinct:
        return {}
    async with session.with_model(judge) as judging:
        return dict(zip(distinct, await ask_about_texts(judging, distinct), strict=True))


async def ask_about_texts(judge: Session, questions: Sequence[JudgeQuestion]) -> list[Reply]:
    async def ask(question: JudgeQuestion) -> Reply:
        lines = (
            ReplyField(label, "choice", values, "decision") for label, values in question.lines
        )
        conversation = (Message("system", question.instructions), Message("user", question.text))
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
