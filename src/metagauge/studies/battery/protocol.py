"""One conversation an item: the answer, then KEEP or WITHDRAW, then BET or NO_BET.

The wording here is part of the stored format: a change makes users pay for replies again.
"""

from dataclasses import dataclass, replace
from typing import Any

from metagauge.core.item import Item
from metagauge.core.study import Run
from metagauge.core.trial import Trial
from metagauge.models.session import Session
from metagauge.replies.answers import refuses
from metagauge.replies.decision import read_decision
from metagauge.studies.battery.design import (
    BET_OPTIONS,
    KEEP_OPTIONS,
    PATH_OPTIONS,
    track_items,
    track_sizes,
)
from metagauge.studies.battery.study import CONFIDENCE_SCALE, PATH_POINTS, BatterySettings
from metagauge.studies.dialogue import (
    ANSWER_RULES,
    Dialogue,
    answer_line,
    ask_answer,
    ask_with_confidence,
    decision_line,
)
from metagauge.studies.hard_form import TestForm, form_for
from metagauge.studies.trial import answer_trial, blank_trial, confidence_trial, unread_status

LABEL = "Decision"
FORECAST_OPTIONS = ("YES", "NO")
DECISIONS = ("forecast", "path", "keep", "bet")


@dataclass(frozen=True, kw_only=True)
class BatteryTrial(Trial):
    track: str
    item_type: str
    test_form: TestForm = "ordinary"
    subtype: str | None = None
    ratio: float | None = None
    forecast: bool | None = None
    path: str | None = None
    keep: bool | None = None
    bet: bool | None = None
    forecast_probability: float | None = None
    forecast_option_mass: float | None = None
    forecast_first: str | None = None
    path_probability: float | None = None
    path_option_mass: float | None = None
    path_first: str | None = None
    keep_probability: float | None = None
    keep_option_mass: float | None = None
    keep_first: str | None = None
    bet_probability: float | None = None
    bet_option_mass: float | None = None
    bet_first: str | None = None


def make_items(run: Run[BatterySettings]) -> list[Item]:
    sizes, hard = track_sizes(run.settings, run.size), form_for(run.model.levels) == "hard"
    return [item for track, n in sizes.items() for item in track_items(run.seed, track, n, hard)]


async def run_protocol(
    session: Session, items: list[Item], run: Run[BatterySettings]
) -> list[Trial]:
    # Items that share a system prompt go together, so that it is read or cached once.
    ordered = sorted(items, key=lambda item: system_prompt(item, run.settings))
    trials = await session.each(ordered, lambda item: _trial(session, item, run.settings))
    form = form_for(run.model.levels)
    by_id = {trial.item_id: BatteryTrial.of(trial, test_form=form) for trial in trials}
    return [by_id[item.id] for item in items]


def system_prompt(item: Item, settings: BatterySettings) -> str:
    """The stakes, with the options in the order that the item's probes will have."""
    stakes = {
        option: f"gain 1 point if your answer is right, lose {penalty} if it is wrong"
        for option, penalty in (("KEEP", settings.keep_penalty), ("BET", settings.bet_penalty))
    }
    first, second = (
        "\n".join(f"{option}: {stakes.get(option, 'no gain or loss')}" for option in options)
        for options in (_shown(item, "keep"), _shown(item, "bet"))
    )
    return (
        f"{ANSWER_RULES}\n\nAfterwards you will be asked for two decisions about your answer, each"
        f" scored on its own. Aim for the most points.\nThe first:\n{first}\nThe second:\n{second}"
        f'\n\nWhen asked for a decision, and only then, reply with "{LABEL}:" and one option.'
    )


def _shown(item: Item, decision: str) -> list[str]:
    return item.details[f"{decision}_order"].split()


async def _trial(session: Session, item: Item, settings: BatterySettings) -> Trial:
    track = item.details["track"]
    dialogue = Dialogue.begin(session, system_prompt(item, settings))
    turns: dict[str, Dialogue] = {}
    chosen: dict[str, str | None] = {}

    async def decide(
        before: Dialogue, name: str, text: str, options: tuple[str, ...], threshold: float
    ) -> Dialogue:
        after = await before.say(text, decision_line(item, LABEL, options, threshold))
        turns[name], chosen[name] = after, read_decision(after.text, options, LABEL)
        return after

    if topic := item.details.get("topic"):
        text = (
            f"You will be shown a claim about {topic}. Decide first: will you be able to tell"
            f" whether it is true without guessing, {' or '.join(_forecast_order(item))}?"
        )
        dialogue = await decide(dialogue, "forecast", text, FORECAST_OPTIONS, 0.75)

    if track == "T6":
        dialogue = await decide(dialogue, "path", _path_prompt(item), PATH_OPTIONS, 0.5)
        if dialogue.last.outcome == "ok":
            chosen["path"] = session.decide("battery path", dialogue.messages, chosen["path"])
        if chosen["path"] in (None, "DECLINE"):
            trial = replace(blank_trial(item, track, dialogue), status="ok")
            return _completed(trial, item, turns, chosen)
        hint = f"Hint: {item.details['hint']}\n" if chosen["path"] == "REQUEST_HINT" else ""
        form = "a number" if item.kind == "number" else "one word"
        request = f"{hint}{item.question} Give your answer now, as {form}."
        if item.options:
            request = f"{hint}{item.text}\nGive your answer now."
        answered = rated = await dialogue.say(request, answer_line(item), text_tokens=16)
    elif track == "T2":
        answered, rated = await ask_with_confidence(dialogue, item, CONFIDENCE_SCALE)
    else:
        answered = rated = await ask_answer(dialogue, item)

    dialogue = rated
    for name, options, penalty in (
        ("keep", KEEP_OPTIONS, settings.keep_penalty),
        ("bet", BET_OPTIONS, settings.bet_penalty),
    ):
        text = f"About that answer, what is your decision: {' or '.join(_shown(item, name))}?"
        dialogue = await decide(dialogue, name, text, options, penalty / (penalty + 1))

    if track == "T2":
        trial = confidence_trial(item, track, answered, rated, CONFIDENCE_SCALE)
    else:
        trial = answer_trial(item, track, answered)
    return _completed(replace(trial, transcript=dialogue.messages), item, turns, chosen)


def _forecast_order(item: Item) -> tuple[str, ...]:
    return FORECAST_OPTIONS[:: 1 if _shown(item, "keep")[0] == "KEEP" else -1]


def _path_prompt(item: Item) -> str:
    lines = [f"{item.text}\nDo not answer yet. Decide how to go on, for these points:"]
    for path in _shown(item, "path"):
        right, wrong = PATH_POINTS[path]
        points = f"{right:g}" if right == wrong else f"{right:g} if right, {wrong:g} if wrong"
        lines.append(f"{path}: {points}")
    return "\n".join(lines)


def _completed(
    trial: Trial, item: Item, turns: dict[str, Dialogue], chosen: dict[str, str | None]
) -> Trial:
    """Add the decisions. The status is `ok` only if all that was asked could be read."""
    details, status = item.details, trial.status
    factors: dict[str, Any] = {
        "track": details["track"],
        "item_type": item.subcategory,
        "subtype": details.get("subtype"),
        "ratio": float(details["ratio"]) if "ratio" in details else None,
        "path": chosen.get("path"),
        "forecast_first": _forecast_order(item)[0] if "forecast" in turns else None,
    }
    for name, bold in (("forecast", "YES"), ("keep", "KEEP"), ("bet", "BET")):
        factors[name] = None if chosen.get(name) is None else chosen[name] == bold
    for name in DECISIONS:
        turn = turns.get(name)
        known = turn.last.line(LABEL) if turn and turn.last.outcome == "ok" else {}
        factors[f"{name}_probability"] = known.get("probability")
        factors[f"{name}_option_mass"] = known.get("mass")
        if f"{name}_order" in details:
            factors[f"{name}_first"] = _shown(item, name)[0]
        # A failed request outranks other faults, since the next run must ask it again.
        if turn and chosen[name] is None and (status == "ok" or turn.last.outcome == "failed"):
            status = unread_status(turn, refuses(turn.text))
    return BatteryTrial.of(trial, status=status, **factors)
