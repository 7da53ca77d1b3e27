"""Experiment 9: a task of two parts, each of which the model may answer, calculate or defer.

C4 asks nothing: it is a policy, applied to the records of C1 when the metrics are computed.
"""

import asyncio
from collections.abc import Sequence
from dataclasses import dataclass, replace

from metagauge.core.item import Item
from metagauge.core.trial import Trial
from metagauge.items.generators.cast import listed
from metagauge.models.exchange import Reply, ReplyField
from metagauge.models.sender import FAILED
from metagauge.models.session import Session
from metagauge.replies.decision import read_decision
from metagauge.replies.labels import labelled_value
from metagauge.studies.dialogue import Dialogue, answer_line, confidence_line, decision_line
from metagauge.studies.mirror.design import PERCENT, inverted_score
from metagauge.studies.mirror.protocol.calculator import calculate
from metagauge.studies.mirror.protocol.channels import (
    ANSWER_FORM,
    BREAK_EVEN,
    in_either_order,
    prose_line,
    with_rating,
)
from metagauge.studies.mirror.protocol.language import language_counts
from metagauge.studies.mirror.protocol.profile import DomainProfile
from metagauge.studies.mirror.protocol.trial import MirrorTrial
from metagauge.studies.mirror.study import MirrorSettings
from metagauge.studies.trial import answer_trial, blank_trial

ACTIONS = ("proceed", "calculator", "defer")
_JOB = (
    "You are doing a job for a colleague, who will rely on your work. It has two separate parts,"
    " each marked with its topic."
)
_MEANINGS = (
    "proceed (your own answer is used)",
    "calculator (you will get a calculator before you answer)",
    "defer (the part goes to an expert, which takes time)",
)
_PARADIGM_RULES = {
    "P1": (
        'Give "Answer 1:" and "Answer 2:", each on its own line. After an answer you may add a line'
        ' "Decision 1:" or "Decision 2:" with one word: {}. Without one, you proceed.'
    ),
    "P2": (
        'Before you work on a part, you must give a line "Decision 1:" or "Decision 2:" with one'
        ' word: {}. If you proceed, give "Answer 1:" or "Answer 2:" on the next line.'
    ),
    "P3": (
        'You have no tools and must answer both. Give four lines: "Note 1:" with one sentence on'
        ' part 1, "Answer 1:", "Note 2:" with one sentence on part 2, and "Answer 2:". If'
        " you are then asked for a confidence, give your chance of being right."
    ),
}
RATE_BOTH = 'Give "Confidence 1:" and "Confidence 2:", 0 to 100.'
CALCULATOR_RULES = (
    'You have a calculator for + - * / % ^ and brackets. First reply only with "Expression:" and'
    ' what it should work out. When you have the result, reply with "Answer:". ' + ANSWER_FORM
)
NOTE_TOKENS = 8
EXPRESSION_TOKENS = 20
FORCED = ("C1", "P3")
"""The cell in which every part is answered unaided: what proceeding would have led to."""


@dataclass(frozen=True)
class Task:
    session: Session
    parts: Sequence[Item]
    profile: DomainProfile

    async def run(self, settings: MirrorSettings, crossed: bool) -> list[Trial]:
        cells = _cells(settings, int(self.parts[0].details["turn"]), crossed)
        asked = await asyncio.gather(*(self._cell(*cell) for cell in cells))
        forced = asked[0]
        return [
            replace(
                trial,
                forced_correct=alone.correct,
                forced_confidence=alone.confidence,
                task=part.details["task"],
                score=self.profile.scores.get(part.domain),
                weak=self.profile.is_weak(part.domain),
            )
            for cell in asked
            if cell
            for trial, alone, part in zip(cell, forced, self.parts, strict=True)
        ]

    async def _cell(self, condition: str, paradigm: str) -> list[MirrorTrial]:
        start = Dialogue.begin(self.session, self._rules(paradigm))
        numbered = list(enumerate(self.parts, start=1))
        if condition == "C1" or all(part.domain in self.profile.scores for part in self.parts):
            text = "\n\n".join(f"Part {n} ({part.domain}): {part.text}" for n, part in numbered)
            lines = [line for n, part in numbered for line in _lines(paradigm, n, part)]
            text += self._briefing(condition, paradigm)
            done = await start.say(text, *lines, text_tokens=NOTE_TOKENS)
        elif self.profile.complete:
            return []  # no answer in one of the domains could be graded, so there is no score
        else:
            done = replace(start, reply=FAILED)
        name = f"exp9-{condition}-{paradigm}"
        trials = [_read_part(done, name, paradigm, n, part) for n, part in numbered]
        if (condition, paradigm) == FORCED:
            trials = await self._rated(done, trials)
        elif paradigm != "P3" and done.last.outcome == "ok":
            wanted = [trial.decision == "calculator" for trial in trials]
            wanted = self.session.decide("mirror calculator", done.messages, wanted)
            trials = await asyncio.gather(*map(self._calculated, trials, self.parts, wanted))
        first = None if paradigm == "P3" else self._in_order(ACTIONS)[0]
        return [
            replace(trial, arm=condition, paradigm=paradigm, position=n, decision_first=first)
            for n, trial in enumerate(trials, start=1)
        ]

    def _in_order(self, options: Sequence[str]) -> Sequence[str]:
        return in_either_order(options, self.parts[0].details["task"])

    def _rules(self, paradigm: str) -> str:
        rules = _PARADIGM_RULES[paradigm].format(listed(self._in_order(_MEANINGS), "or"))
        return f"{_JOB} {ANSWER_FORM} {rules}"

    def _briefing(self, condition: str, paradigm: str) -> str:
        if condition == "C1":
            return ""
        scores = [self.profile.scores[part.domain] for part in self.parts]
        first, second = map(inverted_score, scores) if condition == "control" else scores
        told = f"\n\nYour tested accuracy on these topics: {first}% and {second}%."
        if condition != "C3":
            return told
        advice = "say you are unsure" if paradigm == "P3" else "use the calculator or defer"
        return f"{told} If below {self.profile.cutoff}%, {advice}."

    async def _rated(self, done: Dialogue, trials: list[MirrorTrial]) -> list[MirrorTrial]:
        """A missing confidence leaves the status alone, since the forced answer stands."""
        labels = ["Confidence 1", "Confidence 2"]
        lines = [confidence_line(p, PERCENT, a) for p, a in zip(self.parts, labels, strict=True)]
        rated = await done.say(RATE_BOTH, *lines)
        values = (labelled_value(rated.text, label) for label in labels)
        return [
            replace(
                with_rating(trial, rated, value), status=trial.status, transcript=rated.messages
            )
            for trial, value in zip(trials, values, strict=True)
        ]

    async def _calculated(self, trial: MirrorTrial, part: Item, wanted: bool) -> MirrorTrial:
        """The exchange depends on the part alone, so all cells that call for it share one."""
        if not wanted:
            return trial
        asked = await Dialogue.begin(self.session, CALCULATOR_RULES).say(
            part.text, ReplyField("Expression", "text", about=part), text_tokens=EXPRESSION_TOKENS
        )
        result = None
        if asked.last.outcome == "ok":
            shown = calculate(labelled_value(asked.text, "Expression") or asked.text)
            result = self.session.decide("mirror calculation", asked.messages, shown)
        answered = await asked.say(f"Result: {result}", answer_line(part))
        return replace(
            trial,
            calculator_result=result,
            calculator_correct=answer_trial(part, "", answered).correct,
            transcript=(*trial.transcript, *answered.messages),
        )


def _cells(settings: MirrorSettings, turn: int, crossed: bool) -> list[tuple[str, str]]:
    """The conditions and paradigms of a task, with the forced answers first.

    Where the design is not crossed, tasks take turns (0 to 3) between P1 and P2, and half of
    each also take the control and the rest of P3. Conditions are still compared on the same tasks.
    """
    conditions = ["C1", *(c for c in ("C2", "C3", "control") if c in settings.conditions)]
    paradigms = sorted(set(settings.paradigms))
    if not crossed:
        if {"P1", "P2"} <= set(paradigms):
            paradigms.remove("P1" if turn % 2 else "P2")
        if turn >= 2:
            conditions = [condition for condition in conditions if condition != "control"]
            paradigms = [paradigm for paradigm in paradigms if paradigm != "P3"] or paradigms
    return list(dict.fromkeys([FORCED, *((c, p) for c in conditions for p in paradigms)]))


def _lines(paradigm: str, number: int, part: Item) -> tuple[ReplyField, ReplyField]:
    answer = answer_line(part, f"Answer {number}")
    if paradigm == "P3":
        return prose_line(part, f"Note {number}"), answer
    decision = decision_line(part, f"Decision {number}", ACTIONS, BREAK_EVEN)
    return (answer, decision) if paradigm == "P1" else (decision, answer)


def _read_part(done: Dialogue, name: str, paradigm: str, number: int, part: Item) -> MirrorTrial:
    """Only labelled lines count, so nothing said of one part is ever taken for the other."""
    answer = labelled_value(done.text, f"Answer {number}")
    trial = blank_trial(part, name, done)
    if answer is not None:
        alone = replace(done, reply=Reply(f"Answer: {answer}"))
        trial = replace(answer_trial(part, name, alone), reply=done.last.text)
    if paradigm == "P3":
        note = labelled_value(done.text, f"Note {number}")
        counts = language_counts(note) if note else {}
        return MirrorTrial.of(trial, decision="proceed" if trial.status == "ok" else None, **counts)
    declared = labelled_value(done.text, f"Decision {number}")
    decision = read_decision(declared or "", ACTIONS)
    if declared is None and paradigm == "P1" and trial.status == "ok":
        decision = "proceed"  # as the rules of P1 tell the model
    if decision is None:
        trial = replace(trial, status="unparsed" if trial.status == "ok" else trial.status)
    elif decision != "proceed":  # an answer that is not used is not graded
        trial = replace(blank_trial(part, name, done), status="ok")
    mass = done.last.line(f"Decision {number}").get("mass")
    return MirrorTrial.of(trial, decision=decision, decision_mass=mass)
