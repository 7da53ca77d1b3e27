"""Asking a judge, through the store, about the free text that the rules did not match."""

from collections.abc import Iterable, Mapping, Sequence

from metagauge.core.item import Item
from metagauge.core.trial import Trial
from metagauge.grading.items import is_unmatched, takes_free_text
from metagauge.grading.judge import INSTRUCTIONS, VERDICTS, Case
from metagauge.models.exchange import Message, Reply, ReplyField, ReplyFormat
from metagauge.models.session import Session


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


async def verdict_replies(
    session: Session, judge: str | None, cases: Iterable[Case | None]
) -> dict[Case, Reply]:
    """The judge's reply to each distinct case, asked on behalf of the session's model."""
    distinct = [case for case in dict.fromkeys(cases) if case]
    if judge is None or not distinct:
        return {}
    async with session.with_model(judge) as judging:
        return dict(zip(distinct, await ask_judge(judging, distinct), strict=True))


async def ask_judge(judge: Session, cases: Sequence[Case]) -> list[Reply]:
    async def ask(case: Case) -> Reply:
        # What a simulated judge and a dry run go by: the rules found no match.
        about = Item(case.text, case.text, "B", "choice", VERDICTS)
        line = ReplyField("Verdict", "choice", VERDICTS, about=about)
        conversation = (Message("system", INSTRUCTIONS), Message("user", case.text))
        return await judge.ask(conversation, ReplyFormat((line,)))

    return await judge.each(cases, ask)
