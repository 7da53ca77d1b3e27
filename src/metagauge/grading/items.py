"""The one grader: is this answer the key?"""

from metagauge.core.item import Item
from metagauge.replies.choices import Choices
from metagauge.replies.sameness import same_answer


def is_correct(answer: str, item: Item) -> bool:
    """Whether the whole answer says the key or an alias, however it is written."""
    if item.kind == "choice":
        return item.key in (answer, Choices(item.letters, item.options).named_by(answer))
    return any(same_answer(answer, key) for key in (item.key, *item.aliases))
