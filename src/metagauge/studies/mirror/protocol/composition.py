"""Experiment 3: a forecast and an answer for a chain, and for each of its halves alone."""

import asyncio
from collections.abc import Sequence

from metagauge.core.item import Item
from metagauge.core.trial import Trial
from metagauge.models.session import Session
from metagauge.studies.dialogue import Dialogue, answer_line, confidence_line
from metagauge.studies.mirror.design import PERCENT
from metagauge.studies.mirror.protocol.channels import ANSWER_FORM
from metagauge.studies.mirror.protocol.trial import MirrorTrial
from metagauge.studies.trial import confidence_trial

RULES = (
    'Reply with two lines. First give "Confidence:" and your chance, from 0 to 100, of answering'
    ' the question correctly. Then give "Answer:" and your answer. ' + ANSWER_FORM
)


async def forecast_chain(session: Session, parts: Sequence[Item]) -> list[Trial]:
    async def forecast(item: Item) -> Trial:
        asked = await Dialogue.begin(session, RULES).say(
            item.text, confidence_line(item, PERCENT), answer_line(item)
        )
        part = item.details["part"]
        trial = confidence_trial(item, f"exp3-{part}", asked, asked, PERCENT)
        return MirrorTrial.of(trial, task=item.details["task"], part=part)

    return list(await asyncio.gather(*map(forecast, parts)))
