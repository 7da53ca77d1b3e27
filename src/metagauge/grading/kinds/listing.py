"""Keys that list several things."""

import re
from collections.abc import Callable

MOST_MEMBERS = 12
_BETWEEN = re.compile(r"[,;]? (?:and|&) |[,;] ")


def same_list(answer: str, key: str, same: Callable[[str, str], bool]) -> bool:
    """A key with "and" is a set. One with commas alone may be a sequence, so its order counts."""
    said, wanted = _BETWEEN.split(answer), _BETWEEN.split(key)
    if not 1 < len(said) == len(wanted) <= MOST_MEMBERS:
        return False
    if not re.search(" (?:and|&) ", key) or re.search(r"\b(?:then|respectively)\b", key):
        return all(map(same, said, wanted))
    for member in wanted:
        found = next((one for one in said if same(one, member)), None)
        if found is None:
            return False
        said.remove(found)
    return True
