"""From the text of a reply to its answer and confidence."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import get_args

from metagauge.core.item import Kind
from metagauge.errors import UserError
from metagauge.replies.answers import ANSWER_LABEL, Answer, refuses, stated_answers
from metagauge.replies.choices import Choices
from metagauge.replies.confidence import (
    Confidence,
    Figure,
    Scale,
    figure_in,
    on_scale,
    option_probability,
    said_confidences,
    stand_ins,
    stated_confidences,
)
from metagauge.replies.labels import statements, visible_text
from metagauge.replies.numbers import number_text, sole_number

_NEW_QUESTION = re.compile(r"^[*# ]{0,5}(?:Question|Q)\*{0,2}:", re.MULTILINE)
_BARE_PAIR = re.compile(r"\(?[A-Z][).]?[,;\s]{1,4}(\(?[\d.]{1,6} ?%\)?)")
_RATING_LEAD_IN = re.compile(
    r"^(?:I(?:'d| would| will)? (?:say|rate (?:it|this)(?: an?| at| as)?|give it an?)|"
    r"(?:rating|score|answer):) ",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Reading:
    answer: str | None = None
    confidence: float | None = None
    """In the scale's units; None if absent or off the scale."""
    stated: float | None = None
    """The confidence given, even when it is off the scale."""
    refused: bool = False
    """The model declined or said that it does not know, and gave no answer."""


def parse_reply(
    text: str | None, kind: Kind = "choice", options: Sequence[str] = (), scale: Scale = (0, 100)
) -> Reading:
    """Read the answer and the confidence in a model's reply.

    `kind` is "choice" (one of `options`, by default the letters A to J), "number" or "text". The
    last statement wins, reasoning blocks are ignored, and what would have to be guessed is None.
    """
    if kind not in get_args(Kind):
        raise UserError(f'kind must be "choice", "number" or "text", not {kind!r}')
    if len(scale) != 2 or not scale[0] < scale[1]:
        raise UserError(f"scale must be (low, high) with low below high, not {scale!r}")
    if not all(isinstance(option, str) and option for option in options):
        raise UserError(f'options must be names such as ("A", "B"), not {options!r}')
    reading = read_reply(text if isinstance(text, str) else "", kind, options, scale)
    if kind != "number" or reading.answer is None:
        return reading
    number = sole_number(reading.answer)
    return replace(reading, answer=None if number is None else number_text(number))


def read_reply(
    text: str,
    kind: Kind,
    options: Sequence[str] = (),
    scale: Scale = (0, 100),
    option_texts: Sequence[str] = (),
) -> Reading:
    """As `parse_reply`, but an answer to a number question stays as written, whatever it is.

    With `option_texts`, a choice may also be named by its text.
    """
    answer, figure, refused = read_as_written(text, kind, options, scale, option_texts)
    return _reading(answer, figure, scale, refused)


def read_as_written(
    text: str,
    kind: Kind,
    options: Sequence[str] = (),
    scale: Scale = (0, 100),
    option_texts: Sequence[str] = (),
) -> tuple[str | None, Figure | None, bool]:
    """(Answer, confidence, refused), with the confidence not yet placed on a scale."""
    text = _before_invented_question(visible_text(text))
    choices = Choices(options, option_texts)
    answers = stated_answers(text, kind, choices)
    last = answers[-1] if answers else Answer(0, None)
    confidences = stated_confidences(text)
    if not confidences and kind == "choice" and last.value:
        confidences = option_probability(text, last.value, choices.names, scale)
    if not confidences and last.value:
        confidences = stand_ins(text, last.position, scale)
    confidences = confidences or said_confidences(text)
    figure = _standing_figure(answers, confidences)
    if pair := _BARE_PAIR.fullmatch(text):
        figure = None if choices.with_text(pair[1]) else figure_in(pair[1])
    return last.value, figure, last.value is None and (last.abstains or refuses(text))


def read_confidence(text: str, scale: Scale = (0, 100)) -> Reading:
    """Read the reply to a turn that asked only for a confidence, where a bare number counts."""
    figure = confidence_as_written(text)
    return _reading(None, figure, scale, figure is None and refuses(visible_text(text)))


@lru_cache(maxsize=256)  # models state few different confidences
def confidence_as_written(text: str) -> Figure | None:
    text = visible_text(text)
    if confidences := stated_confidences(text) or said_confidences(text):
        return confidences[-1].figure
    lines = text.splitlines() or [""]
    numbered_list = len(lines) > 1 and re.match(r"1[.)] \S", text)
    figures = {figure_in(_RATING_LEAD_IN.sub("", line)) for line in (lines[0], lines[-1])}
    figures.discard(None)
    return figures.pop() if len(figures) == 1 and not numbered_list else None


def _reading(answer: str | None, figure: Figure | None, scale: Scale, refused: bool) -> Reading:
    stated = on_scale(figure, scale) if figure else None
    within = stated is not None and scale[0] <= stated <= scale[1]
    return Reading(answer, stated if within else None, stated, refused)


def _before_invented_question(text: str) -> str:
    """Small models go on to ask themselves another question, and answer that too."""
    first = next(statements(text, ANSWER_LABEL), None)
    question = first and _NEW_QUESTION.search(text, first.position)
    return text[: question.start()] if question else text


def _standing_figure(answers: list[Answer], confidences: list[Confidence]) -> Figure | None:
    """The last confidence, unless it was given for an answer that the model then changed."""
    if not confidences:
        return None
    last = confidences[-1]
    rated = [a for a in answers if a.labelled and a.position < last.position]
    follows_answers = rated and rated[0].position < confidences[0].position
    if follows_answers and answers[-1].position > last.position:
        before, after = rated[-1].value, answers[-1].value
        return last.figure if before is None or _unchanged(before, after or "") else None
    return last.figure


def _unchanged(before: str, after: str) -> bool:
    number = sole_number(before)
    return before == after or (number is not None and number == sole_number(after))
