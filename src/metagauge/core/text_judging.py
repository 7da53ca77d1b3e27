"""What a study has a configured judge read in a reply, beyond whether its answer is right."""

from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

from metagauge.core.trial import Trial


class JudgeQuestion(NamedTuple):
    """All that the judge sees. Equal questions are one request, whichever model wrote the text."""

    instructions: str
    text: str
    lines: tuple[tuple[str, tuple[str, ...]], ...]
    """The label of each line that the judge is to write, and the values that it may take."""


class TextJudging(NamedTuple):
    question: Callable[[Any], JudgeQuestion | None]
    """About a trial; None if it has nothing to read."""
    judged: Callable[[Any, Mapping[str, str | None]], Trial]
    """The trial with the judge's values, by label. One that could not be read is None."""
