"""Asking a judge, through the store."""

from collections.abc import Sequence

from metagauge.core.item import Item
from metagauge.grading.judge import INSTRUCTIONS, VERDICTS, Case
from metagauge.models.exchange import Message, Reply, ReplyField, ReplyFormat
from metagauge.models.session import Session


async def ask_judge(judge: Session, cases: Sequence[Case]) -> list[Reply]:
    async def ask(case: Case) -> Reply:
        # What a simulated judge and a dry run go by: the rules found no match.
        about = Item(case.text, case.text, "B", "choice", VERDICTS)
        line = ReplyField("Verdict", "choice", VERDICTS, about=about)
        conversation = (Message("system", INSTRUCTIONS), Message("user", case.text))
        return await judge.ask(conversation, ReplyFormat((line,)))

    return await judge.each(cases, ask)
