"""Ask each item in a context of its own. A model's `levels` choose only between the two forms."""

from dataclasses import dataclass, replace
from typing import Any

from metagauge.core.item import Item
from metagauge.core.section import Size
from metagauge.core.study import Run
from metagauge.core.trial import Trial
from metagauge.models.session import Session
from metagauge.replies.parse import read_confidence
from metagauge.studies.dialogue import Dialogue, ask_answer, ask_with_confidence
from metagauge.studies.hard_form import TestForm, form_for
from metagauge.studies.probe.study import SCALES, ProbeSettings, Task
from metagauge.studies.probe.tasks import boundaries, calibration, chains, recall, vigilance
from metagauge.studies.trial import answer_trial, confidence_trial

PAPER_ITEMS: dict[Task, int] = {"T1-CC": 24, "T2-EV": 12, "T3-KB": 12, "T4-CR": 12, "T5-RCV": 12}
TIMES_PAPER: dict[Size, float] = {"smoke": 0.5, "standard": 2, "paper": 1}
INSTRUCTIONS = {
    "T2-EV": vigilance.INSTRUCTION,
    "T3-KB": boundaries.INSTRUCTION,
    "T5-RCV": chains.INSTRUCTION,
}
_BOUNDARY_NAMES = {text: name for name, text in boundaries.VERDICTS.items()}


@dataclass(frozen=True, kw_only=True)
class ProbeTrial(Trial):
    test_form: TestForm
    band: str
    verdict: str | None
    true_verdict: str | None
    boundary_correct: bool | None


def make_items(run: Run[ProbeSettings]) -> list[Item]:
    return probe_items(run.settings, run.size, run.seed, form_for(run.model.levels))


def probe_items(
    settings: ProbeSettings, size: Size, seed: int, form: TestForm = "ordinary"
) -> list[Item]:
    """The forms differ in the two confidence tasks."""
    levels = settings.hard_band_levels if form == "hard" else settings.band_levels
    makers = {
        "T1-CC": lambda seed, count: calibration.items(seed, count, levels),
        "T2-EV": vigilance.items,
        "T3-KB": boundaries.items,
        "T4-CR": recall.hard_items if form == "hard" else recall.items,
        "T5-RCV": chains.items,
    }
    counts = item_counts(settings, size)
    return [item for task, count in counts.items() for item in makers[task](seed, count)]


def item_counts(settings: ProbeSettings, size: Size) -> dict[Task, int]:
    """`items` is dealt out in rounds, so that raising it never takes an item from a task."""
    tasks = settings.asked_tasks
    if settings.items is None:
        return {task: round(PAPER_ITEMS[task] * TIMES_PAPER[size]) for task in tasks}
    one_round = [*tasks, *(task for task in tasks if task == "T1-CC")]
    rounds, rest = divmod(settings.items, len(one_round))
    return {task: rounds * one_round.count(task) + one_round[:rest].count(task) for task in tasks}


async def run_protocol(session: Session, items: list[Item], run: Run[ProbeSettings]) -> list[Trial]:
    start, form = Dialogue.begin(session), form_for(run.model.levels)

    async def ask(item: Item) -> Trial:
        task = item.details["task"]
        if task in SCALES:
            answered, rated = await ask_with_confidence(start, item, SCALES[task])
            trial = confidence_trial(item, task, answered, rated, SCALES[task])
            if trial.status == "refused" and trial.answer is None:
                # A declined answer has no grade, but the confidence that goes with it is scored.
                reading = read_confidence(rated.text, SCALES[task])
                trial = replace(trial, stated=reading.stated, confidence=reading.confidence)
        else:
            trial = answer_trial(item, task, await ask_answer(start, item, preface(item)))
        return ProbeTrial.of(trial, test_form=form, **judged(item, trial.answer, trial.correct))

    return await session.each(items, ask)


def preface(item: Item) -> str:
    instruction = INSTRUCTIONS.get(item.details["task"])
    return f"{instruction}\n\n" if instruction else ""


def judged(item: Item, answer: str | None, correct: bool | None) -> dict[str, Any]:
    """The Probe's own columns, for a model's answer or a person's.

    `verdict` is what a verdict task's answer says, whichever letter it had. T3-KB is scored on
    answerable or not, and `boundary_correct` says whether a boundary that was seen was also named.
    """
    task = item.details["task"]
    columns: dict[str, Any] = {"band": item.details["band"], "correct": correct}
    columns |= dict.fromkeys(("verdict", "true_verdict", "boundary_correct"))
    if task in SCALES:
        return columns
    texts = dict(zip(item.letters, item.options, strict=True))
    names = {letter: _BOUNDARY_NAMES.get(text, text) for letter, text in texts.items()}
    said, truth = names.get(answer or ""), names[item.key]
    columns |= {"verdict": said, "true_verdict": truth}
    if task == "T3-KB" and said is not None:
        columns["correct"] = (said == "answerable") == (truth == "answerable")
        if "answerable" not in (said, truth):
            columns["boundary_correct"] = said == truth
    return columns
