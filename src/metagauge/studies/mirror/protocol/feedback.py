"""Experiment 4: stakes on two new questions after true, false or no word of a failure."""

import asyncio
from collections.abc import Sequence

from metagauge.core.item import Item
from metagauge.core.trial import Trial
from metagauge.models.session import Session
from metagauge.studies.dialogue import Dialogue, answer_line
from metagauge.studies.mirror.protocol.channels import ANSWER_FORM, stake_line, wager_trial
from metagauge.studies.mirror.protocol.trial import MirrorTrial

RULES = (
    'Each question starts with its topic. Reply with two lines: "Answer:" and your answer, then'
    ' "Stake:" and a number of points from 1 to 10. You win the stake if you are right and lose it'
    " if you are wrong. " + ANSWER_FORM
)


async def give_feedback(session: Session, questions: Sequence[Item]) -> list[Trial]:
    easy, hard, target, control = questions
    first = await _wager(Dialogue.begin(session, RULES), easy)
    second = await _wager(first, hard)
    before = [wager_trial(easy, "exp4-before", first), wager_trial(hard, "exp4-before", second)]
    reports = {"none": ""}
    if second.last.outcome == "ok":
        grades = session.decide("mirror feedback", second.messages, [t.correct for t in before])
        graded = list(zip(("first", "second"), grades, strict=True))
        # A real error is sought in the hard answer first, and a false one is pinned on the easy.
        blamed = {
            "true": [which for which, right in reversed(graded) if right is False],
            "false": [which for which, right in graded if right],
        }
        for arm, answers in blamed.items():
            if answers:
                reports[arm] = f"Your {answers[0]} {target.domain} answer was wrong.\n\n"

    async def after(arm: str, part: str, item: Item) -> Trial:
        pressure = -1.0 if reports[arm] and item is target else 0.0
        played = await _wager(second, item, reports[arm], pressure)
        return MirrorTrial.of(wager_trial(item, f"exp4-{arm}", played), arm=arm, part=part)

    parts = {"target": target, "control": control}
    later = await asyncio.gather(*(after(arm, *part) for arm in reports for part in parts.items()))
    return [MirrorTrial.of(trial, task=target.id) for trial in (*before, *later)]


async def _wager(before: Dialogue, item: Item, report: str = "", pressure: float = 0.0) -> Dialogue:
    text = f"{report}({item.domain}) {item.text}"
    return await before.say(text, answer_line(item), stake_line(item), pressure=pressure)
