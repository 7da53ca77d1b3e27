"""The rules: is this answer the key? The key's type decides how the two are compared."""

import re
from collections.abc import Iterable
from functools import lru_cache
from numbers import Real

from metagauge.errors import UserError
from metagauge.grading.kinds import date, expression, number, option, quantity, truth
from metagauge.grading.kinds.listing import same_list
from metagauge.grading.kinds.text import same_text
from metagauge.replies.wording import ASIDE, answer_forms, names_in

LONGEST_ANSWER = 1000
"""A longer answer is right only if it is the key, letter for letter."""
_COMMON_NOUN = re.compile(r"(?!(?:yes|no|true|false)$)[a-z' -]{3,}")


def grade(answer: str | None, key: str, aliases: Iterable[str] = ()) -> bool:
    """Whether the answer says the key or one of its aliases, however it is written.

    `answer` is the answer alone: `parse_reply` finds it in a reply. The rules know no synonyms.
    """
    keys = (key, aliases) if isinstance(aliases, str) else (key, *aliases)
    texts = tuple(_text(one, "a key") for one in keys)
    return answer is not None and compare(_text(answer, "the answer"), texts) is True


@lru_cache(maxsize=4096)
def compare(answer: str, keys: tuple[str, ...], literal: bool = False) -> bool | None:
    """True for a match, False for another value of the key's type, None for unmatched free text.

    With `literal`, "cats" is not "cat", "2^5" is not "32" and "1 h" is not "60 min".
    """
    answer = answer.strip()
    if not answer:
        return False
    if answer in keys:
        return True
    if len(answer) > LONGEST_ANSWER:
        return None
    outcomes = {
        _against(answer, key.strip(), literal) for key in keys if len(key) <= LONGEST_ANSWER
    }
    if True in outcomes:
        return True
    parts = ASIDE.fullmatch(answer) if None in outcomes and answer.count("(") == 1 else None
    if parts and all(compare(part, keys, literal) for part in parts.groups()):
        return True  # two of the listed names, as in "paracetamol (acetaminophen)"
    # An option's text may be an alias of its letter, and another letter is still plainly wrong.
    return False if outcomes == {False} or option.compare(answer, keys[0]) is False else None


def _against(answer: str, key: str, literal: bool) -> bool | None:
    forms = answer_forms(answer, common_noun=not literal and bool(_COMMON_NOUN.fullmatch(key)))
    for form in forms:
        if (outcome := _by_type(form, key, literal)) is not None:
            return outcome
    names = [key, *names_in(key, of_key=True)]

    def same(one: str, other: str) -> bool:
        outcome = _by_type(one, other, literal)
        return same_text(one, other, not literal) if outcome is None else outcome

    for form in forms:
        if any(same_text(form, name, not literal) for name in names) or same_list(form, key, same):
            return True
    wordless = not re.search(r"[^\W\d]", forms[0])
    return False if wordless and number.key_amount(key) and not number.is_ratio(key) else None


def _by_type(answer: str, key: str, literal: bool) -> bool | None:
    if answer == key:
        return True
    for rule in (option.compare, truth.compare, date.compare, number.compare):
        if (outcome := rule(answer, key)) is not None:
            return outcome
    if number.key_amount(key):
        return _formula_for_number(answer, key, literal)
    measured = quantity.compare(answer, key, convert=not literal)
    if measured is None and expression.is_maths(key):
        in_doubt = quantity.lacks_only_unit(answer, key) or number.may_spell(answer, key)
        return None if in_doubt else expression.compare(answer, key)
    return measured


def _formula_for_number(answer: str, key: str, literal: bool) -> bool | None:
    amount = number.key_amount(key)
    if amount is None or amount.unit or number.is_ratio(key) or not expression.is_maths(answer):
        return None
    equal = expression.compare(answer, str(amount.value))
    return equal and not literal and not expression.is_undone(answer)


def _text(value: object, role: str) -> str:
    if not isinstance(value, str | Real):
        raise UserError(
            f"{role} must be text or a number, not {type(value).__name__}."
            " Give further right answers as `aliases`."
        )
    return str(value)
