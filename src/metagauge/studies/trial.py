"""From a dialogue to a row of the trials table."""

from metagauge.core.item import Item
from metagauge.core.trial import Scale, Status, Trial, changed
from metagauge.grading.items import is_correct, is_same, read_answer
from metagauge.replies.parse import read_confidence
from metagauge.replies.tokens import probability_of
from metagauge.studies.dialogue import Dialogue


def unread_status(dialogue: Dialogue, refused: bool = False) -> Status:
    """The status of a trial whose last reply did not give what was asked for."""
    outcome = dialogue.last.outcome
    if outcome == "ok" or outcome == "empty":
        return "refused" if refused else "unparsed"
    return outcome


def blank_trial(item: Item, condition: str, dialogue: Dialogue) -> Trial:
    """A trial with nothing read yet. `condition` names the file that it is kept in."""
    return Trial(
        condition=condition,
        item_id=item.id,
        family=item.family or item.id,
        dataset=item.dataset,
        domain=item.domain,
        subcategory=item.subcategory,
        level=item.level,
        margin=item.margin,
        doubt=item.doubt,
        form=item.form,
        question=item.question,
        options=item.options,
        key=item.key,
        aliases=item.aliases,
        status=unread_status(dialogue),
        reply=dialogue.last.text,
        transcript=dialogue.messages,
    )


def answer_trial(
    item: Item, condition: str, answered: Dialogue, last: Dialogue | None = None
) -> Trial:
    """A trial with its answer read and graded. Its transcript runs to `last`."""
    trial = changed(blank_trial(item, condition, answered), transcript=(last or answered).messages)
    reading = read_answer(answered.text, item)
    if reading.answer is None:
        return changed(trial, status=unread_status(answered, reading.refused))
    known = answered.last.line("Answer")
    return changed(
        trial,
        status="ok",
        answer=reading.answer,
        correct=is_correct(reading.answer, item),
        graded_by="rules",
        answer_probability=known["probability"]
        if known
        else _probability(reading.answer, item, answered),
        option_mass=known.get("mass"),
    )


def _probability(answer: str, item: Item, answered: Dialogue) -> float | None:
    """Of the answer's own tokens in a reply that was written freely."""
    if not (tokens := answered.last.probabilities.get("tokens")):
        return None

    def says(text: str) -> bool:
        read = read_answer(text, item).answer
        return read is not None and is_same(read, answer, item)

    options = dict(zip(item.letters, item.options, strict=True))
    forms = [answer, options.get(answer, "")]
    return probability_of(forms, says, answered.text, tokens)


def confidence_trial(
    item: Item, condition: str, answered: Dialogue, rated: Dialogue, scale: Scale
) -> Trial:
    """A trial from the two turns of `ask_with_confidence`."""
    trial = answer_trial(item, condition, answered, rated)
    trial = changed(trial, scale_low=scale[0], scale_high=scale[1])
    if trial.status != "ok":
        return trial
    if rated is answered:
        reading = read_answer(rated.text, item, scale)
    else:
        reading = read_confidence(rated.text, scale)
    status: Status = "ok"
    if reading.confidence is None:
        status = unread_status(rated, reading.refused) if reading.stated is None else "out_of_range"
    return changed(trial, status=status, stated=reading.stated, confidence=reading.confidence)
