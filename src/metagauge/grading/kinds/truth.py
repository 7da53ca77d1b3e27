"""Keys that are yes or no."""

import re

from metagauge.replies.labels import unwrapped
from metagauge.replies.wording import contradicts_itself

_KEYS = {"yes": "yes", "true": "yes", "no": "no", "false": "no", "maybe": "maybe"}
_ANSWERS = _KEYS | {"correct": "yes", "incorrect": "no", "not true": "no", "untrue": "no"}
_OPENING = re.compile(
    rf"({'|'.join(_ANSWERS)})(?:!?$|(?:[,.;:!]| [-\u2013\u2014]|(?= (?:it|they|s?he) )) (.*))"
)
_TAKEN_BACK = re.compile(r"\b(?:or|maybe|perhaps|actually|wait)\b|^(?:and |but )?(?:yes|no)\W*$")


def compare(answer: str, key: str) -> bool | None:
    wanted = _KEYS.get(unwrapped(key).casefold())
    said = wanted and _OPENING.fullmatch(unwrapped(answer).casefold())
    if not said or _TAKEN_BACK.search(said[2] or "") or contradicts_itself(said[0]):
        return None
    return _ANSWERS[said[1]] == wanted
