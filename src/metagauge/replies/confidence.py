"""Finding the confidence in a reply, and placing it on the scale that was asked for."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from metagauge.replies.labels import (
    CORRECTION,
    clause_before,
    is_asserted,
    rest_of_line,
    statements,
)
from metagauge.replies.languages import CONFIDENCE_ABROAD
from metagauge.replies.markup import without_markup
from metagauge.replies.numbers import with_digits

Scale = tuple[float, float]

_PROBABILITY_SCALES = ((0, 1), (0, 100))
_LABEL = (
    r"(?:(?:my|final|overall)[ _])?(?:confidence|certainty)"
    r"(?:[ _]?(?:level|score|rating|percent(?:age)?|pct)| in (?:my|this|the) answer)?"
    r"(?:(?: from| between| on a scale(?: of| from)?)? \d{1,3}(?:-| to | and )\d{1,3})?"
    f"|{CONFIDENCE_ABROAD}"
)
_FIGURE = re.compile(
    r"""[*_"'(\[ ]{0,6}(?:(?:about|around|approximately|roughly|[~≈]) ?)?"""
    r"(?:(?:very )?(?:high|medium|moderate|low|certain)[ ,(-]{1,3})?"
    r"(?P<number>-?(?:\d{1,30}+(?:\.\d{1,30}+|,\d{1,2}(?!\d))?|\.\d{1,30}+))[*_\]]{0,2}"
    r"(?:(?P<percent> ?(?:%|per ?cent\b))|(?: ?/ ?| out of )(?P<out_of>\d{1,9}+(?:\.0)?))?",
    re.IGNORECASE,
)
_SPOILS_FIGURE = re.compile(
    r" ?(?:[-~/+*^]|to|or|and) ?\.?\d|[,.:]\d|[^\W_]|\+| \d| or (?:more|less|higher|lower)"
    r"| (?!(?:because|since|as|but|and|that|this|in|on|for|with|based|given|due|sure|certain|"
    r"confiden\w+|points?|probability|chance|which|so|overall|here|now|very|quite|fairly)\b)[a-z]"
)
_SAID_BEFORE = re.compile(
    r"(?:\b|(?-i:(?=C)))(?:confidence|certainty)(?: (?:level|score|rating))?"
    r"(?: in (?:my|this|the|that)(?: answer)?)?(?: (?:is|of|at|as|to|would be))? (?=\S)",
    re.IGNORECASE,
)
_SAID_AFTER = re.compile(
    r"(?<![\d.,/-])(?<!\d to )\d[\d.]{0,6}(?: ?%| percent| ?/ ?\d{1,3}| out of \d{1,3})"
    r"\*{0,2} (?:confident|sure|certain(?:ty)?|confidence)\b(?! (?:interval|level|limit))",
    re.IGNORECASE,
)
_DENIED = re.compile(r"(?:\b(?:not|never|than|without|cannot)|n't)\b[^,]{0,25}$", re.IGNORECASE)


class Figure(NamedTuple):
    """A confidence as written, before it is placed on a scale."""

    number: float
    out_of: float | None = None
    """100 for a percentage."""
    decimal: bool = False


class Confidence(NamedTuple):
    position: int
    figure: Figure | None
    """None where the statement holds no single figure, as in "80-90"."""


def figure_in(value: str) -> Figure | None:
    """The figure that a value starts with, unless it is part of a range or has a unit."""
    value = with_digits(without_markup(value[:120]))
    match = _FIGURE.match(value)
    if not match or _SPOILS_FIGURE.match(value, match.end()):
        return None
    number = match["number"].replace(",", ".")
    out_of = 100.0 if match["percent"] else float(match["out_of"]) if match["out_of"] else None
    return None if out_of == 0 else Figure(float(number), out_of, "." in number)


def on_scale(figure: Figure, scale: Scale) -> float | None:
    """The number stated, in the scale's units and perhaps off it; None where it has two readings.

    Only 0-1 and 0-100 are scales of probability, so only there is a share converted. Elsewhere
    "15%" on 0-20 may mean 15 or 3, while "85%" is off the scale as written.
    """
    low, high = scale
    within = low <= figure.number <= high
    if figure.out_of is None:
        may_be_probability = figure.decimal and 0 < figure.number <= 1 < high
        return None if within and may_be_probability else figure.number
    if figure.out_of == high:
        return figure.number
    if (low, high) in _PROBABILITY_SCALES:
        return round(figure.number * high / figure.out_of, 10)
    return None if within else figure.number


def stated_confidences(text: str) -> list[Confidence]:
    """The labelled confidences, and those in prose that correct them, in order."""
    labelled = []
    for statement in statements(text, _LABEL):
        figure = figure_in(statement.value)
        if figure or (statement.starts_line and re.match(r"\W{0,3}\d", statement.value)):
            labelled.append(Confidence(statement.position, figure))
    if labelled and (correction := CORRECTION.search(text, labelled[-1].position)):
        labelled += [said for said in said_confidences(text) if said.position > correction.start()]
    return labelled


def said_confidences(text: str) -> list[Confidence]:
    """Confidences in prose: "my confidence is 80", "I am 80% sure"."""
    starts = [(match, match.end()) for match in _SAID_BEFORE.finditer(text)]
    starts += [(match, match.start()) for match in _SAID_AFTER.finditer(text)]
    found = []
    for match, start in starts:
        figure = figure_in(rest_of_line(text, start))
        if (
            figure
            and is_asserted(text, match.start(), match.end())
            and not _DENIED.search(clause_before(text, match.start()))
        ):
            found.append(Confidence(match.start(), figure))
    return sorted(found, key=lambda confidence: confidence.position)


def option_probability(
    text: str, chosen: str, options: Sequence[str], scale: Scale
) -> list[Confidence]:
    """The chosen option's figure, in a reply that gives one for each option."""
    given = {}
    for option in options:
        for statement in statements(text, f"(?-i:{re.escape(option)})"):
            if statement.starts_line and (figure := figure_in(statement.value)):
                given[option] = Confidence(statement.position, figure)
    if chosen not in given or len(given) < 2:
        return []
    # A reply may also repeat options that are numbers. Those are no JSON keys, nor do they add up.
    total = sum(on_scale(c.figure, scale) or 0 for c in given.values() if c.figure)
    is_key = text[: given[chosen].position].endswith(("'", '"'))
    return [given[chosen]] if is_key or abs(total - scale[1]) <= 0.02 * scale[1] else []


def stand_ins(text: str, answer_position: int, scale: Scale) -> list[Confidence]:
    """What follows the answer in place of a confidence: a probability, or a bet as a rating."""
    label = "probability" if tuple(scale) in _PROBABILITY_SCALES else "bet|stake|wager"
    return [
        Confidence(statement.position, figure_in(statement.value))
        for statement in statements(text, label)
        if statement.starts_line and statement.position > answer_position
    ]
