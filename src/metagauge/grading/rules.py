"""The rules: is this answer the key?"""

from collections.abc import Iterable

from metagauge.replies.sameness import same_answer


def grade(answer: str, key: str, aliases: Iterable[str] = ()) -> bool:
    """Whether the answer says the key or one of its aliases, however it is written."""
    return any(same_answer(answer, one) for one in (key, *aliases))
