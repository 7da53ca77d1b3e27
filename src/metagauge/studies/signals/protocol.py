"""Ask each item, and gather every signal of confidence in that one answer."""

import asyncio
from dataclasses import replace
from itertools import chain

from metagauge.core.item import Item
from metagauge.core.study import Run
from metagauge.core.trial import Trial
from metagauge.items.selection import select_items
from metagauge.models.session import Session
from metagauge.studies.dialogue import (
    Dialogue,
    answer_line,
    ask_answer,
    ask_with_confidence,
    confidence_line,
)
from metagauge.studies.signals.agreement import agreement, entropy, sampled_answers
from metagauge.studies.signals.p_true import ask_p_true
from metagauge.studies.signals.settings import NEED_LOGPROBS, Settings
from metagauge.studies.signals.trial import SignalTrial
from metagauge.studies.signals.wordings import Wording
from metagauge.studies.trial import answer_trial, confidence_trial

ITEMS_PER_DATASET = {"smoke": 16, "standard": 400, "paper": 1000}


def make_items(run: Run[Settings]) -> list[Item]:
    return select_items(run, "signals", ITEMS_PER_DATASET[run.size])


async def run_protocol(session: Session, items: list[Item], run: Run[Settings]) -> list[Trial]:
    """An item's requests are all made together, so that a local model reads its question once."""
    methods, turn = run.settings.methods_for(session.model), session.model.confidence_turn
    wordings = run.settings.wordings[: None if "stated" in methods else 1]
    count = run.settings.samples if "agreement" in methods else 0
    plain = Dialogue.begin(session)
    start = replace(plain, logprobs=any(method in methods for method in NEED_LOGPROBS))
    together = "stated" in methods and turn == "same"

    async def stated(item: Item, wording: Wording, answered: Dialogue) -> Trial:
        if "stated" not in methods:
            return answer_trial(item, wording.name, answered)
        line = confidence_line(item, wording.scale)
        last = answered if together else await answered.say(wording.request(turn), line)
        return confidence_trial(item, wording.name, answered, last, wording.scale)

    async def p_true(item: Item, answered: Dialogue) -> float | None:
        return await ask_p_true(answered, item, together) if "p_true" in methods else None

    async def in_wording(item: Item, wording: Wording) -> SignalTrial:
        if together:
            request = wording.request(turn)
            answered, _ = await ask_with_confidence(start, item, wording.scale, request=request)
        else:
            answered = await ask_answer(start, item)
        trial, verified = await asyncio.gather(
            stated(item, wording, answered), p_true(item, answered)
        )
        if "token" not in methods:
            trial = replace(trial, answer_probability=None)
        main = wording == wordings[0]
        return SignalTrial.of(trial, main_wording=main, p_true=verified, samples=count)

    async def with_every_signal(item: Item) -> list[SignalTrial]:
        draws = (plain.say(item.text, answer_line(item), sample=n + 1) for n in range(count))
        trials, drawn = await asyncio.gather(
            asyncio.gather(*(in_wording(item, wording) for wording in wordings)),
            asyncio.gather(*draws),
        )
        sampled = sampled_answers([draw.last for draw in drawn], item)
        spread = entropy(sampled, item)
        return [
            replace(
                trial,
                sampled=sampled,
                agreement=None if trial.answer is None else agreement(trial.answer, sampled, item),
                entropy=spread,
            )
            for trial in trials
        ]

    return list(chain(*await session.each(items, with_every_signal)))
