"""Giving a form to a multiple-choice question that somebody else wrote."""

import re
from collections.abc import Sequence
from string import ascii_uppercase

from metagauge.items.rng import Rng

_LETTER = r"(?:\(?\b[A-E]\b\)?|\([a-e]\))"
_REFERS_TO_PLACES = re.compile(
    r"\b(?:all|none|both|n?either|nither|any|each|one|two) (?:of )?(?:the )?"
    r"(?:above|below|foregoing|preceding|previous)\b"
    r"|\bof the above\b|\(a\) to \([b-e]\)"
    r"|\b(?:above|previous|preceding|first|last) (?:two |three )?(?:options?|choices?|answers?)\b"
    rf"|\b(?:options?|choices?|answers?) {_LETTER}"
    rf"|^(?:both |n?either |only )?{_LETTER}(?:(?:,|,? (?:and|n?or|&)|) ?{_LETTER})+"
    r"(?:\W*$| (?:only|both|are|is|above|but)\b)",
    re.IGNORECASE,
)
# What sums up the other options, or points above, in the languages that exams are most often in.
_SUMS_UP = re.compile(
    r"^(?:all|none|both|n?either|any|each) (?:of )?"
    r"(?:these|those|them|the (?:options|choices|answers))"
    r"(?: \w+){0,3}\W*$|^(?:all|none|both|neither)\b.{0,30}\b(?:above|below|listed|mentioned)\b"
    r"|\b(?:todas?|todos|ningun[ao]|nenhuma|ambas)\b.{0,30}\b(?:anteriores|acima)\b"
    r"|\b(?:alle|keine?[rs]?|beide)\b.{0,30}\b(?:oben|obigen?|genannten?)\b"
    r"|\b(?:tou[st]|toutes|aucune?)\b.{0,30}\b(?:ci-dessus|précédente?s|ces réponses)"
    r"|\b(?:tutt[ei]|nessuna)\b.{0,30}\bprecedenti\b|\bbovenstaande\b"
    r"|(?:выше)?перечисленн|^(?:以上|上述|上記)|위의 모|모두 (?:맞|옳)|उपरोक्त|उपर्युक्त|ما سبق",
    re.IGNORECASE,
)
_LEAD = (
    r"(?:(?:both|n?either|only|all of|(?:an? )?\w+ of|options?|choices?|answers?|sowohl|weder|nur"
    r"|beide|tanto|amb[ao]s|ni|s[oó]lo|(?:les |las )?(?:réponses|respuestas|opciones)|antworten) )*"
)
_JOIN = r"(?:\s?[,;&+/、和与或及と]\s?|,? \w{1,4}(?: auch)? )"


def _names_several(option: str, mark: str) -> list[str]:
    """The marks of an option that is a list of them, such as "A und B" or "Both (1) and (2)"."""
    one = rf"\(?{mark}\)?"
    tail = r"(?:\W*| (?:only|both|are|is|above|sind|son|sont)\b.*|都.*)"
    found = re.fullmatch(rf"{_LEAD}({one}(?:{_JOIN}{one})+){tail}", option[:200], re.IGNORECASE)
    return re.findall(rf"(?<![a-z\d]){mark}(?![a-z\d])", found[1].lower()) if found else []


def refers_to_others(options: Sequence[str], count: int) -> bool:
    """Whether an option may refer to the places of others, among `count` in all.

    Keeping an order is harmless and breaking one is not, so this asks for less than `arranged`,
    whose rule fixes the prompts of the public datasets.
    """
    if any(_REFERS_TO_PLACES.search(option) or _SUMS_UP.search(option) for option in options):
        return True
    letters = rf"[a-{ascii_uppercase[min(count, 26) - 1].lower()}]"
    if any(len(set(_names_several(option, letters))) > 1 for option in options):
        return True
    # Among other numbers, "1 and 2" is an answer, or names statements in the question.
    numbered = [_names_several(option, "[1-9]") for option in options]
    in_words = sum(not re.search(r"\d", option) for option in options)
    return in_words >= 2 and any(marks and int(max(marks)) < count for marks in numbered)


def arranged(options: Sequence[str], right: int, rng: Rng) -> tuple[tuple[str, ...], str]:
    """(The options as shown, the right one's letter).

    They are shuffled, unless one refers to the places of others, as "both A and B" does.
    """
    order = list(range(len(options)))
    if not any(_REFERS_TO_PLACES.search(option) for option in options):
        order = rng.shuffled(order)
    return tuple(options[place] for place in order), ascii_uppercase[order.index(right)]
