"""From the cell of a short answer to a key that can be graded, or to the reason why not."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from string import ascii_uppercase
from typing import Any, NamedTuple

from metagauge.files.table import cell_text
from metagauge.items.questions.nested import field, structure, texts_in
from metagauge.items.questions.options import Options, options_within, readings
from metagauge.items.questions.settings import AnswerIs

_DECIMAL_COMMA = re.compile(r"(?!-?[1-9]\d{0,2},\d{3}$)-?(?:\d+|\d{1,3}(?:[. ]\d{3})+),\d+")
_THREE_DECIMALS = re.compile(r"-?[1-9]\d{0,2}[.,]\d{3}")
_THOUSANDS = re.compile(r"-?\d{1,3}(?:,\d{3})+(?:\.\d+)?")
# An accountant's negative, a list or spaced thousands, and what a failed formula leaves.
_NO_CLEAR_KEY = re.compile(r"\([\d.]+\)|[\d.,]+-|-?\d{1,3}(?: \d{3})+|#[A-Z/0]+[!?]|#N/A|NaN|nan")
_LETTER = re.compile(r"\([A-Za-z]\)|[A-Ja-j][.)]?")
_LETTERED = re.compile(r"(?i:option|choice) \(?[A-J]\)?|\(?[A-J]\) .+|[A-J](?:(?:, ?| and )[A-J])+")
_OFFERS_A_CHOICE = re.compile(r"\bwhich (?:one )?of (?:the following|these)\b", re.IGNORECASE)
_PRINTED = re.compile(r"""(?:array\()?[\[{][\s\[{]*['"]|\[[^\W\d]{3}[\w .'-]*, [\w ,.'-]+\]$""")
_BARRED = re.compile(r"[^|(){}\[\]\\$=]+(?:\|[^|(){}\[\]\\$=]+)+")
_CONCLUSION = re.compile(
    r"(?s:.*)(?:####|\b(?i:the (?:final )?answer is:?|final answer:)|\n(?i:answer):)"
    r" *(\S.{0,99}?)\.?"
)
_WORKING = re.compile(r"\n|<<|=.*[.;] |\. .*=|[.,] (?:[Ss]o|[Tt]herefore|[Tt]hus|[Hh]ence)\b")
_ALLOWANCE = re.compile(
    r"(.+?)[.,]? *[(\[]((?:also )?accept(?:able|ed|s)?\b[^()\[\]]*)[)\]]\.?", re.IGNORECASE
)
_BOUND = r"[$€£]?(-?\d[\d,]*(?:\.\d+)?)"
_RANGE = re.compile(rf"{_BOUND}\D{{0,20}}?(?:to|and|-|\u2013) ?{_BOUND}")
_ASKS_FOR_A_CODE = re.compile(r"\b(?:codes?|zip|postcode|pin|binary|bits?|strings?)\b", re.I)
_ASKS_YES_OR_NO = re.compile(
    r"(?:is|are|was|were|do|does|did|has|have|had|can|could|will|would|should)\b", re.IGNORECASE
)
_AS_WRITTEN = "If the keys are meant as they are written, set `answer_is: text`."


class UnclearKeyError(ValueError):
    """The message follows the key, as in "'B' looks like ..."."""


class Key(NamedTuple):
    answers: list[str]
    """The key, and then the other right answers. Empty where the file lists none."""
    accepted_range: tuple[str, str] | None = None


@dataclass(frozen=True)
class ShortAnswers:
    """What a file's short answers show together, which settles what one of them means."""

    answer_is: AnswerIs | None = None
    decimal_commas: bool = False
    letters: bool = False
    lists: bool = False
    padded: bool = False
    yes_or_no: bool = False

    @classmethod
    def of(cls, rows: Sequence[tuple[str, Any]], answer_is: AnswerIs | None) -> "ShortAnswers":
        """`rows` holds the question and the answer's cell of each row without options."""
        keys = [key for _, cell in rows if (key := cell_text(cell))]
        digits = not answer_is and all(re.fullmatch("[0-9]+", key) for key in keys)
        binary = digits and set("".join(keys)) <= set("01")
        # One or two small letters may well be answers, such as the name of a variable.
        letters = [key for key in keys if _is_letter(key) and (len(keys) > 2 or key.isupper())]
        letters += filter(_LETTERED.fullmatch, keys)
        width = max(map(len, keys), default=0)
        asking = sum(bool(_ASKS_YES_OR_NO.match(question)) for question, _ in rows)
        return cls(
            answer_is,
            decimal_commas=any(map(_DECIMAL_COMMA.fullmatch, keys)),
            letters=2 * len(letters) > len(keys),
            lists=all(isinstance(structure(key), list) for key in keys),
            padded=digits
            and not (binary and width > 3)
            and not any(_ASKS_FOR_A_CODE.search(question) for question, _ in rows),
            yes_or_no=binary and width == 1 and 2 * asking > len(rows),
        )

    def key(self, question: str, cell: Any) -> Key:
        answers = self.listed(cell)
        if not answers or not isinstance(structure(cell), str):
            return Key(answers)
        first, accepted = answers[0], None
        if allowance := len(first) < 500 and _ALLOWANCE.fullmatch(first):
            first, allowed = allowance.groups()
            if re.search("range|between", allowed) and (bounds := _RANGE.search(allowed)):
                if re.fullmatch(f"{_BOUND}%?", first):  # A unit would need converting.
                    accepted = bounds[1].replace(",", ""), bounds[2].replace(",", "")
            else:
                others = re.sub(r"(?i)^(?:also )?accept\w*(?: answers?)?:? *", "", allowed)
                answers += [other.strip('"“” ') for other in re.split(r" or |; ", others)]
        if self.answer_is != "text" and answers == [cell_text(cell)]:
            first = _final_answer(first)
            if within := self._option_within(question, first):
                return Key(within)
        return Key([self._number(first), *answers[1:]], accepted)

    def listed(self, cell: Any) -> list[str]:
        text, value = cell_text(cell), structure(cell)
        if self.answer_is == "text":
            return [text]
        if isinstance(value, dict) and value:
            if field(value, "value", "text") is None:
                raise UnclearKeyError("is an object. Name its field, as in `answer: answer.name`.")
            return texts_in(value) + texts_in(field(value, "aliases"))
        if isinstance(value, list):
            in_words = not all(isinstance(each, int | float | list) for each in value)
            held = not isinstance(cell, str) or self.answer_is == "list"
            if in_words or held or not value or (self.lists and len(value) == 1):
                return texts_in(value)
            if self.lists:  # Among other keys it is an interval or a vector.
                advice = "If any one of them is right, set `answer_is: list`."
                raise UnclearKeyError(f"looks like a list of numbers. {advice} {_AS_WRITTEN}")
        elif _PRINTED.match(text):
            raise UnclearKeyError(f"looks like a list, but cannot be read as one. {_AS_WRITTEN}")
        elif self.answer_is == "list" or _BARRED.fullmatch(text):
            return texts_in(re.split(r"[|\n]" if "|" in text else r"[;\n]", text))
        return [text]

    def _option_within(self, question: str, key: str) -> list[str]:
        """The right option's letter and text, where the question itself lists the options."""
        texts = options_within(question)
        found = readings(key, Options(texts, []))
        place = found.get(self.answer_is or ("letter" if "letter" in found else "text"))
        if place is not None:
            letter, text = f"({ascii_uppercase[place]})", texts[place]
            if found.get("text") == place:
                return [key, letter]
            return [letter] if _is_letter(text) else [letter, text]
        doubt = self.letters or texts or key.startswith("(") or _OFFERS_A_CHOICE.search(question)
        lettered = self.letters and not texts and _LETTERED.fullmatch(key)
        if (_is_letter(key) and doubt) or lettered or self.answer_is not in (None, "list"):
            raise UnclearKeyError(
                "looks like the name of an option, and the row has no such option. Name their "
                f"columns with `columns: {{options: [NAME, ...]}}`. {_AS_WRITTEN}"
            )
        return []

    def _number(self, key: str) -> str:
        if self.yes_or_no:
            return "yes" if key == "1" else "no"
        if self.padded:
            return key.lstrip("0") or "0"
        unclear = _NO_CLEAR_KEY.fullmatch(key) and self.answer_is != "text"
        if unclear or (self.decimal_commas and _THREE_DECIMALS.fullmatch(key)):
            raise UnclearKeyError(f"is no clear key. Write a number as in -1200.5. {_AS_WRITTEN}")
        if _DECIMAL_COMMA.fullmatch(key):
            return re.sub("[. ]", "", key).replace(",", ".")
        return key


def right_answers(cell: Any) -> list[str]:
    """The answers that another program's key stands for. One that is unclear stays as it is."""
    try:
        answers = ShortAnswers().listed(cell)
        return [_final_answer(answers[0])] if len(answers) == 1 else answers
    except UnclearKeyError:
        return [cell_text(cell)]


def _is_letter(key: str) -> bool:
    return bool(_LETTER.fullmatch(key))


def _final_answer(key: str) -> str:
    """The end of a worked solution. Any other key is returned as it is."""
    if final := _boxed(key) or ((match := _CONCLUSION.fullmatch(key)) and match[1]):
        return final.replace(",", "") if _THOUSANDS.fullmatch(final) else final
    words = len(key.split())
    if (
        words > 60
        or re.search("<<.*>>|####", key[:2000])
        or (words >= 6 and _WORKING.search(key[:2000]))
    ):
        raise UnclearKeyError(
            "looks like a worked solution, and its final answer cannot be told. End it with "
            f"`#### ANSWER`, or name another column with `columns: {{answer: NAME}}`. {_AS_WRITTEN}"
        )
    return key


def _boxed(solution: str) -> str:
    _, box, rest = solution.rpartition("\\boxed{")
    depth = 1
    for place, character in enumerate(rest if box and "####" not in rest else ""):
        depth += (character == "{") - (character == "}")
        if not depth:
            return rest[:place].strip()
    return ""
