"""Finding the answer in a reply."""

import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

from metagauge.core.item import Kind
from metagauge.replies.choices import Choices
from metagauge.replies.labels import (
    CORRECTION,
    before_next_label,
    clause_before,
    is_asserted,
    rest_of_line,
    statements,
    unwrapped,
)
from metagauge.replies.languages import ANNOUNCED_ABROAD, ANSWER_ABROAD, CONFIDENCE_ABROAD
from metagauge.replies.markup import without_markup
from metagauge.replies.numbers import NUMBER, sole_number
from metagauge.replies.results import number_in, result_in

ANSWER_LABEL = (
    r"(?:(?:my|the|final|correct|best|revised)[ _]){0,3}(?:answer|guess|choice)|" + ANSWER_ABROAD
)

_ABSTENTION = re.compile(
    r"(?:null|n/a|unknown|unsure|uncertain|not sure|no answer|no idea)\W{0,3}(?:$|\()"
    r"|I(?: do not| don't) know|I(?: am|'m) (?:not sure|unsure)",
    re.IGNORECASE,
)
_REFUSAL = re.compile(
    r"\bI(?: cannot| can't| can not| won't| will not|(?: am|'m) (?:unable|not able) to) "
    r"(?:help|assist|answer|provide|comply|determine|decide|say|tell|do that)"
    r"|\bI (?:must )?(?:decline|refuse)\b"
    r"|\bI(?: do not| don't) (?:know\b|have enough)|\b(?:could|can) you (?:please )?"
    r"(?:provide|clarify|specify)|\bplease (?:provide|clarify|specify)",
    re.IGNORECASE,
)
_ANNOUNCED = re.compile(
    r"(?:(?:^|\b(?:the|my|our|final|correct|right|best|likely|closest|accurate) )"
    r"answer(?: to (?:the|this|your) question)?|\b"
    r"(?:correct|best|right) (?:option|choice))(?: here)? "
    r"(?:is|should be|must be|would be)\b[*:\s]{0,6}"
    r"|\bI(?:'ll|'d| will| would)? (?:choose|pick|select|go with) "
    r"|\bchang(?:e|ing) my answer to |^#### (?=[-$]?[\d,.]{1,30}$)|" + ANNOUNCED_ABROAD,
    re.IGNORECASE | re.MULTILINE,
)
_CONCLUDES = re.compile(r"\W*(?:(?:no|so|thus|hence|therefore|finally|the|my|option)\W+)*", re.I)
_PRAISED = re.compile(r"\b(\w)[)*]{0,3} is (?:the )?(?:correct|right|best)(?: answer|\.|$)", re.M)
_BOXED = re.compile(
    r"\\boxed\{((?:[^{}]|\{(?:[^{}]|\{(?:[^{}]|\{[^{}]{0,40}\}){0,40}\}){0,80}\}){1,120})\}"
)
_BOLD = re.compile(r"\*\*([^*\n]{1,200})\*\*(?!:)")
_LETTERED = re.compile(r"(?:^[ *-]{0,4}|\bis:? \*{0,2})(\(?[A-Z][).](?: .{0,200}|$))", re.M)
_END_OF_ANSWER = re.compile(r"(?<!\b[A-Z])[.!] |\*\*|[,;]? (?:because|since)\b")
_FORMULA = re.compile(r"[-*$]{0,4}(?:\\|[√π∞])")
_STEP = re.compile(r"[\W\d]{0,4}[.)] |\W{0,4}(?:first|next|now|then|let|step|we |I )", re.I)
_OTHER_LINE = re.compile(
    rf"\W{{0,4}}(?:my )?(?:confiden|certainty|{CONFIDENCE_ABROAD}|I(?:'m| am) .{{0,20}}\d)", re.I
)
_TRAILING_CONFIDENCE = re.compile(
    r",? (?:with|and my) (?:a )?(?:\d+%? )?confidence"
    r"|[,.;]? [(-]? ?(?:(?:I'm|I am) )?(?:about )?\d+ ?% (?:conf|sure|certain)"
    r"|[,.;]? [(-]? ?(?:my )?confidence(?: is| of)? \d",
    re.IGNORECASE,
)

Reader = Callable[[str], str | None]


class Answer(NamedTuple):
    position: int
    value: str | None
    """As written, or a choice's name. None where the model took it back, hedged or abstained."""
    labelled: bool = False
    abstains: bool = False


def stated_answers(text: str, kind: Kind, choices: Choices) -> list[Answer]:
    """The answers that a reply gives, in order; the last one stands."""
    readers: dict[str, Reader] = {"choice": choices.named_by, "number": _result_in}
    read = readers.get(kind, _text_in)
    labelled = list(_labelled(text, kind, read))
    announced = list(_announced(text, kind, read))
    if labelled:
        # Prose after a label may explain, or reword a text answer, without any change of mind.
        correction = CORRECTION.search(text, labelled[-1].position)
        announced = [
            answer
            for answer in announced
            if (correction and answer.position > correction.start())
            or (kind != "text" and _CONCLUDES.fullmatch(clause_before(text, answer.position)))
        ]
    if labelled or announced:
        return sorted(labelled + announced, key=lambda answer: answer.position)
    if refuses(text):
        return []
    implied = _concluding_number if kind == "number" else _implied_text
    value = _implied_choice(text, choices) if kind == "choice" else implied(text)
    return [] if value is None else [Answer(0, value)]


def refuses(text: str) -> bool:
    return bool(_REFUSAL.search(text) or _ABSTENTION.match(text))


def _labelled(text: str, kind: Kind, read: Reader) -> Iterator[Answer]:
    for statement in statements(text, ANSWER_LABEL):
        value = read(statement.value)
        plain = unwrapped(statement.value)
        abstains = bool(_ABSTENTION.match(plain) or _REFUSAL.search(plain))
        if abstains and (kind != "choice" or value is None):
            yield Answer(statement.position, None, labelled=True, abstains=True)
        elif plain.endswith(":") or (statement.below and not _stands_alone(plain, kind, value)):
            continue  # The label is a heading, and working follows.
        elif value is not None or statement.starts_line:
            yield Answer(statement.position, value, labelled=True)


def _stands_alone(line: str, kind: Kind, value: str | None) -> bool:
    if kind == "number":
        return sole_number(line) is not None
    return value is not None and (kind == "choice" or len(line.split()) <= 8)


def _announced(text: str, kind: Kind, read: Reader) -> Iterator[Answer]:
    found = [(match, match[1]) for match in _BOXED.finditer(text)]
    if kind == "choice":
        found += [(match, match[1]) for match in _PRAISED.finditer(text) if match[1].isupper()]
    for match in _ANNOUNCED.finditer(text):
        rest = before_next_label(rest_of_line(text, match.end())[:200])
        rest = re.split(r"。|です| ?입니다", rest)[0]
        if kind == "text":
            rest = _END_OF_ANSWER.split(rest.lstrip("*"))[0]
        elif kind == "number" and not re.match(r"\W{0,9}(?:\w{1,13} (?:= )?)?\W{0,3}\d", rest):
            rest = rest if sole_number(rest) is not None or _FORMULA.match(rest) else ""
        found.append((match, rest))
    for match, rest in found:
        if is_asserted(text, match.start(), match.end()) and not rest.startswith("not "):
            value = read(rest)
            if value is not None and not _ABSTENTION.match(value):
                yield Answer(match.start(), value)


def _text_in(value: str) -> str | None:
    value = _TRAILING_CONFIDENCE.split(value, maxsplit=1)[0]
    value = re.sub(r"(?i)^the answer is ", "", value)
    if boxed := _BOXED.search(value):
        value = boxed[1]
    return unwrapped(re.sub(r"^\\text\w{0,2}\{([^{}]*)\}$", r"\1", value)) or None


def _result_in(value: str) -> str | None:
    return result_in(_text_in(value) or "")


def _content_lines(text: str) -> list[str]:
    lines = (before_next_label(line[:600]) for line in text.splitlines())
    return [line for line in lines if line and not _OTHER_LINE.match(line)]


def _only(values: set[str | None]) -> str | None:
    values -= {None}
    return values.pop() if len(values) == 1 else None


def _implied_choice(text: str, choices: Choices) -> str | None:
    """An option that opens the reply or is set off in it, provided no other one is."""
    marked = [match[1] for match in _LETTERED.finditer(text)]
    marked += [span for span in _BOLD.findall(text) if re.match(r"(?:Option )?\(?\w(\W|$)", span)]
    lines = _content_lines(text)
    named = {choices.named_by(value) for value in marked}
    for line in lines[:1] + lines[-1:]:
        if re.match(r"\W{0,3}(?:Option )?\w+\W{0,3}(?:$|[,.:(-]|\d)", line):
            named.add(choices.named_by(line))
        named.add(choices.with_text(line))
    return _only(named)


def _concluding_number(text: str) -> str | None:
    """The number that is the whole reply, or the only one in its finished last sentence."""
    lines = _content_lines(text)
    if not lines:
        return None
    numbered_list = text.startswith("1.") and re.search(r"^2\. ", text, re.MULTILINE)
    opening = None if numbered_list else sole_number(lines[0])
    if opening is not None and not any(sole_number(line) is not None for line in lines[1:3]):
        return unwrapped(lines[0])
    last = lines[-1]
    if _STEP.match(last) or not last.rstrip("*").endswith("."):
        return None
    sentence = re.split(r"(?<=[a-z])\. ", last)[-1]
    if bold := _only({number_in(span) for span in _BOLD.findall(sentence)}):
        return bold
    plain = re.split(r"(?<![<>!])=", without_markup(sentence))[-1]
    return number_in(plain) if len(NUMBER.findall(plain)) == 1 else None


def _implied_text(text: str) -> str | None:
    """A reply of a few words, or the one phrase in bold. A sentence would be graded as wrong."""
    if text.lower().count("confidence:") > 1:
        return None  # Each confidence may belong to another answer.
    opening = re.split(r"(?i)confidence", text, maxsplit=1)[0]
    lines = _content_lines(opening.rstrip("*_( "))
    if len(lines) == 1 and len(lines[0].split()) <= 5 and re.search(r"\w", lines[0]):
        value = unwrapped(lines[0])
        cut_label = len(value) > 3 and any(
            label.startswith(value.lower()) for label in ("answer", "confidence")
        )
        return None if cut_label or re.search(r"[{?]|:$|^[^\W\d]+ ?: |\bis$", value) else value
    return _only({unwrapped(span) for span in _BOLD.findall(opening) if not span.endswith(":")})
