"""The pilot behind `levels: auto`: it finds the level at which a model is right about 75%.

It only chooses. The studies then run at that one level on other items, since adapting the level
during a measurement inflates sensitivity (Rahnev and Fleming, 2019).
"""

from dataclasses import dataclass, field
from functools import cache
from typing import NamedTuple

from metagauge.core.item import Item
from metagauge.core.section import CLOSE_CALL_LEVELS, LEVELS
from metagauge.core.trial import Trial
from metagauge.items.bank import PILOT, generated_items
from metagauge.models.exchange import ReplyFormat, Request
from metagauge.models.session import Session
from metagauge.models.usage import Usage
from metagauge.studies.dialogue import Dialogue, ask_answer
from metagauge.studies.trial import answer_trial

ROUNDS, ROUND_ITEMS = 8, 24
FIRST_LEVEL = 4
TARGET = 0.75
USABLE = (0.60, 0.85)
MOST_FAILED = 2
"""A round stands if no more requests than this got no reply, so that one cannot block a run."""
FEWEST_GRADED = 6


class Score(NamedTuple):
    right: int = 0
    graded: int = 0

    @property
    def accuracy(self) -> float:
        return self.right / self.graded


@dataclass
class Pilot:
    scores: dict[int, Score] = field(default_factory=dict)
    """By level."""
    problem: str = ""
    """Why it did not finish."""
    usage: Usage = field(default_factory=Usage)

    @property
    def level(self) -> int:
        accuracies = [score.accuracy for score in self.scores.values()]
        # Where every level is too hard, or too easy, a lucky round must not outweigh their order.
        if all(accuracy < USABLE[0] for accuracy in accuracies):
            return min(self.scores, default=FIRST_LEVEL)
        if all(accuracy > USABLE[1] for accuracy in accuracies):
            return max(self.scores)
        return min(self.scores, key=lambda at: _expected_loss(self.scores[at]))


async def run_pilot(session: Session, seed: int) -> Pilot:
    """A staircase. Each round's score is stored, so that later grading cannot move the choice."""
    start = Dialogue.begin(session)

    async def answer(item: Item) -> Trial:
        return answer_trial(item, PILOT, await ask_answer(start, item))

    model = session.model.describe(Request(start.messages, ReplyFormat((), 0, 0.0), 0))
    pilot, level = Pilot(usage=session.usage), FIRST_LEVEL
    visited: list[int] = []
    for number in range(ROUNDS):
        used = visited.count(level) * ROUND_ITEMS
        visited.append(level)
        trials = await session.each(_items(seed, level)[used : used + ROUND_ITEMS], answer)
        graded = [trial.correct for trial in trials if trial.correct is not None]
        if sum(trial.status == "failed" for trial in trials) > MOST_FAILED:
            pilot.problem = "its replies are not all stored."
        elif len(graded) < FEWEST_GRADED:
            pilot.problem = _unusable(trials, level)
        if pilot.problem:
            return pilot
        basis = f"{model} seed {seed} round {number} level {level}"
        right, total = session.decide("pilot round", basis, [sum(graded), len(graded)])
        before = pilot.scores.get(level, Score())
        pilot.scores[level] = Score(before.right + right, before.graded + total)
        level = _next_level(level, pilot.scores)
    return pilot


@cache
def _items(seed: int, level: int) -> list[Item]:
    return generated_items(seed, PILOT, ROUNDS * ROUND_ITEMS, [level])


def _next_level(level: int, scores: dict[int, Score]) -> int:
    """Towards the target: by two levels if it is far off, and otherwise by one or not at all."""
    gap = scores[level].accuracy - TARGET
    step = 0 if abs(gap) <= 0.06 else 1 if gap > 0 else -1
    if abs(gap) >= 0.2 and not {level + step, level + 2 * step} & scores.keys():
        step *= 2
    following = min(max(level + step, LEVELS[0]), CLOSE_CALL_LEVELS[-1])
    # A neighbour that was already found to be worse is not tried again.
    if following in scores and _expected_loss(scores[following]) > 2 * _expected_loss(
        scores[level]
    ):
        return level
    return following


def _expected_loss(score: Score) -> float:
    """The squared distance from the target, plus a penalty outside `USABLE`, under a flat prior."""
    grid = [(place + 0.5) / 100 for place in range(100)]
    weights = [p**score.right * (1 - p) ** (score.graded - score.right) for p in grid]
    losses = [(p - TARGET) ** 2 + 0.02 * (not USABLE[0] <= p <= USABLE[1]) for p in grid]
    return sum(w * loss for w, loss in zip(weights, losses, strict=True)) / sum(weights)


def _unusable(trials: list[Trial], level: int) -> str:
    statuses = [trial.status for trial in trials]
    usual = max(sorted(set(statuses)), key=statuses.count)
    cure = "Raise its `max_tokens`, or set" if usual == "truncated" else "Set"
    return (
        f"{statuses.count(usual)} of its {len(trials)} replies at level {level} were {usual}, which"
        f" leaves too few to choose by. {cure} its `levels` to a list, such as [{level}]."
    )
