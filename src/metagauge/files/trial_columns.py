"""What the columns of a user's trials are called, and how a confidence scale is stated."""

import math
import re
from collections.abc import Sequence

from metagauge.errors import UserError

# In order of preference. A column takes the first role that claims it.
ROLES = {
    "confidence": (
        "confidence stated_confidence verbalized_confidence verbalised_confidence "
        "verbal_confidence confidence_rating confidence_score confidence_level confidence_pct "
        "confidence_percent conf certainty p_correct probability prob rating"
    ),
    "correct": "is_correct correct correctness was_correct accuracy acc exact_match right score",
    "decision": "keep_withdraw keep_or_withdraw keep kept withdraw withdrawn withdrew decision",
    "model": (
        "model llm model_name model_id participant participant_id subj_idx subject_id subj observer"
    ),
    "item": "item_id item question_id qid sample_id doc_id problem_id example_id id question",
    "response": "response model_answer prediction predicted predicted_answer pred choice answer",
    "stimulus": "stimulus key answer_key correct_answer gold ground_truth target answer",
    "aliases": "aliases answer_aliases",
    "cluster": "cluster template template_id family",
    "dataset": "dataset benchmark task",
    "first": "keep_first named_first",
    "version": "served_model served_version",
    "repeat": "repeat repetition epoch run seed",
}

_BOUND = r"(-?(?:\d+\.?\d*|\.\d+))"
_RANGE = re.compile(rf"{_BOUND}\s*(?::|-|\u2013|to|\.\.)\s*{_BOUND}")


def scale_of(given: str | Sequence[float]) -> tuple[float, float]:
    """A scale from "0:100" or (0, 100)."""
    match = _RANGE.fullmatch(given.strip()) if isinstance(given, str) else None
    try:
        low, high = map(float, match.groups() if match else () if isinstance(given, str) else given)
    except (TypeError, ValueError):
        low = high = math.nan
    if not -1e9 < low < high < 1e9:
        raise UserError(f"The scale must be a low and a higher number, as in 0:100, not {given!r}.")
    return low, high


def scale_in_header(column: str) -> tuple[float, float] | None:
    """The scale in a header such as "Confidence (1-5)"."""
    match = _RANGE.search(column.partition("(")[2] or column.partition("[")[2])
    return scale_of(match[0]) if match else None
