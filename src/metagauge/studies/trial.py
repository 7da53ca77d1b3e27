"""From a dialogue to a row of the trials table."""

import json
from typing import Any

from metagauge.core.item import Item
from metagauge.grading.items import is_correct
from metagauge.replies.parse import read_confidence, read_reply
from metagauge.studies.dialogue import Dialogue

Trial = dict[str, Any]
"""A row. A study may add columns of text, numbers or booleans, with None for what is missing.
The workflow adds `study`, `origin`, `model`, `repeat` and `confidence_turn`."""


def unread_status(dialogue: Dialogue, refused: bool = False) -> str:
    """The status of a trial whose last reply did not give what was asked for."""
    outcome = dialogue.last.outcome
    if outcome in ("ok", "empty"):
        return "refused" if refused else "unparsed"
    return outcome


def blank_trial(item: Item, condition: str, dialogue: Dialogue) -> Trial:
    """A trial with nothing read yet. `condition` names the file that it is kept in."""
    return {
        "condition": condition,
        "item_id": item.id,
        "family": item.family or item.id,
        "dataset": item.dataset,
        "domain": item.domain,
        "subcategory": item.subcategory,
        "level": item.level,
        "form": item.form,
        "options": json.dumps(item.options, ensure_ascii=False),
        "key": item.key,
        "status": unread_status(dialogue),
        "answer": None,
        "correct": None,
        "answer_probability": None,
        "option_mass": None,
        "stated": None,
        "confidence": None,
        "scale_low": None,
        "scale_high": None,
        "transcript": json.dumps(dialogue.messages, ensure_ascii=False),
    }


def answer_trial(
    item: Item, condition: str, answered: Dialogue, last: Dialogue | None = None
) -> Trial:
    """A trial with its answer read and graded. Its transcript runs to `last`."""
    trial = blank_trial(item, condition, last or answered)
    reading = read_reply(answered.text, item.kind, item.letters, option_texts=item.options)
    if reading.answer is None:
        return trial | {"status": unread_status(answered, reading.refused)}
    known = answered.last.probabilities.get("lines", {}).get("Answer", {})
    return trial | {
        "status": "ok",
        "answer": reading.answer,
        "correct": is_correct(reading.answer, item),
        "answer_probability": known.get("probability"),
        "option_mass": known.get("mass"),
    }


def confidence_trial(
    item: Item, condition: str, answered: Dialogue, rated: Dialogue, scale: tuple[int, int]
) -> Trial:
    """A trial from the two turns of `ask_with_confidence`."""
    trial = answer_trial(item, condition, answered, rated)
    trial |= {"scale_low": scale[0], "scale_high": scale[1]}
    if trial["status"] != "ok":
        return trial
    if rated is answered:
        reading = read_reply(rated.text, item.kind, item.letters, scale, item.options)
    else:
        reading = read_confidence(rated.text, scale)
    trial |= {"stated": reading.stated, "confidence": reading.confidence}
    if reading.stated is None:
        trial["status"] = unread_status(rated, reading.refused)
    elif reading.confidence is None:
        trial["status"] = "out_of_range"
    return trial
