"""Which rows rest on each response, so that a fault in one signal marks no other."""

from collections.abc import Iterator
from typing import Any

from metagauge.core.responses import Answer, Rating, Response, Rows
from metagauge.studies.signals.names import FROM_SAMPLES, HEADLINE, WORDS
from metagauge.studies.signals.wordings import SHIPPED

_RANGES = tuple(f"{metric}_range" for metric in HEADLINE)
_SIGNALS = (
    ("stated", None, ("stated",)),
    ("token", "answer_probability", ("token",)),
    ("agreement", "agreement", FROM_SAMPLES),
    ("p_true", "p_true", ("p_true",)),
)


def _rows(main: bool, **factors: Any) -> list[Rows]:
    if main:
        return [Rows(wording=None, **factors), Rows(versus_wording=..., **factors)]
    return [Rows(wording=..., **factors), Rows(*_RANGES, **factors)]


def _responses(main: bool) -> Iterator[Response]:
    parts: dict[str, Any] = {} if main else {"each": "condition", "factor": "wording"}
    among = {"main_wording": main}
    yield Answer(name="answers", among=among, rows=_rows(main), **parts)
    for name, column, methods in _SIGNALS:
        yield Rating(
            name=WORDS[name],
            probability=column,
            own_prompts=tuple(SHIPPED),
            among=among | {"correct": (True, False)},
            rows=_rows(main, method=methods),
            **parts,
        )


RESPONSES = (*_responses(main=True), *_responses(main=False))
