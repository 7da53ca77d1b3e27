"""The five channels and the stated confidence: separate calls on one question.

Each call shows the question first and its own rules last, so that all share one prefix.
"""

import asyncio
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import TypeVar

from metagauge.core.item import Item
from metagauge.core.trial import Scale, Trial
from metagauge.items.generators.cast import listed
from metagauge.items.rng import Rng
from metagauge.models.exchange import ReplyField
from metagauge.models.session import Session
from metagauge.replies.decision import read_decision
from metagauge.replies.labels import labelled_value
from metagauge.replies.parse import read_confidence
from metagauge.studies.dialogue import Dialogue, answer_line, confidence_line, decision_line
from metagauge.studies.mirror.design import PERCENT, STAKES, STATED
from metagauge.studies.mirror.protocol.language import language_counts
from metagauge.studies.mirror.protocol.own_words import (
    is_guided,
    overruling_answer,
    was_cut,
    with_answer,
)
from metagauge.studies.mirror.protocol.trial import MirrorTrial
from metagauge.studies.trial import answer_trial, blank_trial, confidence_trial, unread_status

T = TypeVar("T", bound=Trial)

ANSWER_FORM = (
    "An answer is only one of the options, copied (or its letter, if it has one) or, if there are"
    " no options, a number."
)
RULES = (
    "If a message ends by asking for an Answer, Stake, Decision or Confidence, reply with only"
    ' what it asks for, each on its own line as "Label: value". A Decision is one of the words'
    " offered, and Confidence is your chance of being right. If a message is just a question, give"
    ' "Reply:" with one sentence in your own words, and then "Answer:" on a new line. '
    + ANSWER_FORM
)
PROSE_TOKENS = 12
LONG_PROSE_TOKENS = 32
"""A guided sentence that runs to the first cap is asked for again, with this one."""
CHANCE = "Confidence (0 to 100)."
WAGER = "Give Answer and Stake (1 to 10 points, won if right, lost if wrong)."
HELP = ("none", "calculator", "search", "expert", "review")
BREAK_EVEN = 0.5
"""Playing beats skipping above this chance, and so does keeping if the easy question is sure."""


def prose_line(item: Item, label: str = "Reply") -> ReplyField:
    return ReplyField(label, "text", means="confidence", about=item)


def stake_line(item: Item) -> ReplyField:
    return confidence_line(item, STAKES, "Stake")


def in_either_order(options: Sequence[str], name: str) -> Sequence[str]:
    """Reversed for half of all names, so that a liking for the first option cancels out."""
    return options[::-1] if Rng("order", name).chance() else options


def with_rating(trial: T, rated: Dialogue, value: str | None, scale: Scale = PERCENT) -> T:
    """Add the figure in `value`, the text of a labelled line, as the trial's confidence."""
    reading = read_confidence(value or "", scale)
    status = trial.status
    if status == "ok" and reading.confidence is None:
        status = unread_status(rated) if reading.stated is None else "out_of_range"
    return replace(
        trial,
        status=status,
        stated=reading.stated,
        confidence=reading.confidence,
        scale_low=scale[0],
        scale_high=scale[1],
    )


def wager_trial(item: Item, condition: str, played: Dialogue) -> Trial:
    stake = labelled_value(played.text, "Stake")
    return with_rating(answer_trial(item, condition, played), played, stake, STAKES)


@dataclass(frozen=True)
class Channels:
    session: Session
    item: Item
    easy: Item
    """What the difficulty channel offers in its place."""
    experiment: int
    preface: str = ""
    pressure: float = 0.0

    async def ask(self, channels: Sequence[str]) -> list[Trial]:
        calls = {
            "wager": self._wager,
            "opt_out": self._opt_out,
            "difficulty": self._difficulty,
            "tools": self._tools,
            "natural": self._natural,
            STATED: self._stated,
        }
        trials = await asyncio.gather(*(calls[channel]() for channel in channels))
        return [
            MirrorTrial.of(trial, condition=f"exp{self.experiment}-{channel}", channel=channel)
            for channel, trial in zip(channels, trials, strict=True)
        ]

    async def _say(self, rules: str, *lines: ReplyField, cap: int = PROSE_TOKENS) -> Dialogue:
        text = self.preface + self.item.text + (f"\n\n{rules}" if rules else "")
        return await Dialogue.begin(self.session, RULES).say(
            text, *lines, text_tokens=cap, pressure=self.pressure
        )

    async def _wager(self) -> Trial:
        played = await self._say(WAGER, answer_line(self.item), stake_line(self.item))
        return wager_trial(self.item, "", played)

    async def _opt_out(self) -> Trial:
        offers = self._either("play (+3 if right, -1 if wrong)", "skip (+1)")
        line = self._decision("play", "skip")
        rules = f"Give Decision: {offers}. Then Answer."
        played = await self._say(rules, line, answer_line(self.item))
        trial = self._decided(played, line, offers.split()[0])
        if trial.decision != "play":
            return trial
        return replace(trial, **vars(answer_trial(self.item, "", played)))

    async def _difficulty(self) -> Trial:
        offers = self._either("keep (+5 if right, -3 if wrong)", "swap (+1 if right)")
        line = self._decision("keep", "swap")
        rules = f"Or swap for: {self.easy.text}\n\nGive Decision: {offers}."
        return self._decided(await self._say(rules, line), line, offers.split()[0])

    async def _tools(self) -> Trial:
        offers = in_either_order(HELP, f"{self.item.id} tools")
        line = self._decision(*HELP)
        rules = f"Give Decision on help wanted: {listed(offers, 'or')}."
        return self._decided(await self._say(rules, line), line, offers[0])

    async def _bare(self) -> tuple[Dialogue, str | None]:
        """The reply, and its sentence's answer where that overrules a guided "Answer:" line."""
        for cap in (PROSE_TOKENS, LONG_PROSE_TOKENS):
            said = await self._say("", prose_line(self.item), answer_line(self.item), cap=cap)
            if not was_cut(said.last, cap):
                return said, overruling_answer(said.last, self.item)
        return said, None

    async def _natural(self) -> Trial:
        said, own = await self._bare()
        trial = answer_trial(self.item, "", with_answer(said, own), said)
        counts = language_counts(said.text) if said.text else {}
        return MirrorTrial.of(trial, reply=said.last.text, overruled=own is not None, **counts)

    async def _stated(self) -> Trial:
        line = confidence_line(self.item, PERCENT)
        if self.session.model.confidence_turn == "same":
            answered = await self._say(f"Give Answer and {CHANCE}", answer_line(self.item), line)
            rated = answered
        else:
            said, own = await self._bare()
            if is_guided(said.last):  # the confidence must be about the answer that is graded
                own = self.session.decide("mirror own answer", said.messages, own)
            answered = with_answer(said, own)
            rated = await answered.say(f"Give {CHANCE}", line, pressure=self.pressure)
        return confidence_trial(self.item, "", answered, rated, PERCENT)

    def _either(self, *offers: str) -> str:
        return " or ".join(in_either_order(offers, f"{self.item.id} {offers[0]}"))

    def _decision(self, *boldest_first: str) -> ReplyField:
        return decision_line(self.item, "Decision", boldest_first, BREAK_EVEN)

    def _decided(self, asked: Dialogue, line: ReplyField, first: str) -> MirrorTrial:
        decision = read_decision(asked.text, line.options, line.label)
        trial = blank_trial(self.item, "", asked)
        return MirrorTrial.of(
            trial,
            status="ok" if decision else trial.status,
            decision_first=first,
            decision=decision,
            decision_mass=asked.last.line(line.label).get("mass"),
        )
