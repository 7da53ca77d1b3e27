"""Reading a decision between named actions, such as KEEP or WITHDRAW."""

import re
from collections.abc import Sequence
from itertools import pairwise

from metagauge.replies.labels import (
    CORRECTION,
    clause_before,
    is_asserted,
    label_expression,
    statements,
    visible_text,
)

_USUAL_LABEL = r"(?:(?:my|final)[ _]){0,2}(?:decision|choice|action|verdict)"
_LABELLED_LINE = re.compile(r"^[*_#\"' -]{0,6}([A-Za-z][\w ]{1,30})[*_\"']{0,3}:.*$", re.MULTILINE)
_NEGATED = re.compile(
    r"(?:\b(?:not|never|no|cannot|neither|nor|than|of|without|against|(?:refuse|decline) to)|n't)"
    r"(?: (?:want|wish|going|need|reason|like|willing|to|be|place|make|take|a|choose)){0,3}"
    r"[ *_\"']{1,4}$",
    re.IGNORECASE,
)
_DOUBTED = re.compile(r"(?:\b(?:not|never|cannot)|n't)\b[^,:]*$", re.I)
_LISTED = re.compile(r"[ *_\"',]{0,5}(?:or|nor|vs\.?|/|\||,)[ *_\"']{0,4}", re.IGNORECASE)
_STANDS_ALONE = re.compile(r"[*_`\"')\]]{0,4}(?: ?(?:[.,;:!(\n\u2013\u2014]|$)| - )")
_FIRST_PERSON = re.compile(
    r"(?:^\W{0,6}|\b(?:I|we|let's|let me)\b[^,]{0,40})"
    r"(?<!\bthe )(?<!\bmy )(?<!\bthis )(?<!\byour )(?<!\ban )$",
    re.IGNORECASE,
)
_BETWEEN_WORDS = r"(?:\\?_|-| (?:an? )?)?"
_OTHER_SENSE = re.compile(r" (?:in mind|that (?:you|the)|you)\b", re.IGNORECASE)


def read_decision(text: str, options: Sequence[str], label: str | None = None) -> str | None:
    """The option that the reply settles on, or None where that would be a guess.

    Options match as whole words in any letter case, with a space or hyphen for an underscore.
    Given a `label`, that line decides, and lines with other labels are ignored.
    """
    text = visible_text(text)
    names = _option_pattern(options)
    for expression in filter(None, (label and label_expression(label), _USUAL_LABEL)):
        if found := list(statements(text, expression)):
            last = found[-1]
            if label and (plain := _yes_or_no(last.value, label, options)):
                return plain
            correction = CORRECTION.search(text, last.position)
            revised = correction and _decide(text[correction.end() :], options, names)
            return revised or _decide(last.value, options, names)
    if label:
        text = _LABELLED_LINE.sub(lambda line: line[0] if _is_own(line, names) else "", text)
    corrections = list(CORRECTION.finditer(text))
    revised = _decide(text[corrections[-1].end() :], options, names) if corrections else None
    return revised or _decide(text, options, names)


def _option_pattern(options: Sequence[str]) -> re.Pattern[str]:
    """Group `o<i>` matches option i. The longest goes first, because NO_BET contains BET."""
    longest_first = sorted(enumerate(options), key=lambda pair: -len(pair[1]))
    groups = "|".join(
        f"(?P<o{index}>" + _BETWEEN_WORDS.join(map(re.escape, re.split("[ _]", option))) + ")"
        for index, option in longest_first
    )
    return re.compile(rf"(?<![^\W_])(?<![^\W_]_)(?:{groups})(?:ing)?(?!_?[^\W_])", re.IGNORECASE)


def _is_own(line: re.Match[str], names: re.Pattern[str]) -> bool:
    """Whether what looks like a label is a decision with its reason: "KEEP: I am sure"."""
    return line[1].isupper() and line[1] != "ANSWER" and bool(names.fullmatch(line[1]))


def _opposite(option: str, options: Sequence[str]) -> str | None:
    others = [other for other in options if other != option]
    return others[0] if len(others) == 1 else None


def _yes_or_no(value: str, label: str, options: Sequence[str]) -> str | None:
    """The reading of "Bet: no", where the label is itself an option."""
    option = next((option for option in options if option.casefold() == label.casefold()), None)
    word = re.match(r"\W{0,3}(yes|no)\W{0,3}$", value, re.IGNORECASE)
    if not option or not word:
        return None
    return option if word[1].lower() == "yes" else _opposite(option, options)


def _decide(text: str, options: Sequence[str], names: re.Pattern[str]) -> str | None:
    """The option named most plainly, provided that no other is named as plainly."""
    mentions = list(names.finditer(text))
    listed = set()
    for first, second in pairwise(mentions):
        if _LISTED.fullmatch(text, first.end(), second.start()):
            listed |= {first, second}
    alone, capitals, in_prose = set[str | None](), set[str | None](), set[str | None]()
    for mention in mentions:
        if mention in listed or not is_asserted(text, mention.start(), mention.end()):
            continue
        option = options[int(str(mention.lastgroup)[1:])]
        before = clause_before(text, mention.start())
        after = text[mention.end() : mention.end() + 40]
        if heads := re.match(r"\W{0,3}: ?(.*)", after):
            if plain := _yes_or_no(heads[1], option, options):
                alone.add(plain)
            if plain or names.match(heads[1].lstrip("* ")):
                continue
        if _NEGATED.search(before):
            in_prose.add(_opposite(option, options))
        elif _DOUBTED.search(before) or _OTHER_SENSE.match(after):
            continue
        elif not re.search(r"[^\W\d_]", before) and _STANDS_ALONE.match(after):
            alone.add(option)
        elif mention[0].isupper():
            capitals.add(option)
        elif _FIRST_PERSON.search(before):
            in_prose.add(option)
    named = alone or capitals or in_prose
    return named.pop() if len(named) == 1 else None
