"""A study whose items do not follow `levels` has two fixed forms: an ordinary and a hard one.

The two are different tests, so their trials are never pooled or their scores compared.
"""

from collections.abc import Iterable
from typing import Literal

from metagauge.core.section import CLOSE_CALL_LEVELS

TestForm = Literal["ordinary", "hard"]
HARD_NOTE = "hard form"
"""On every number that rests on it."""


def form_for(levels: Iterable[int]) -> TestForm:
    return "hard" if max(levels) >= CLOSE_CALL_LEVELS[0] else "ordinary"
