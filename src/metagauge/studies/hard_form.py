"""A study whose items do not follow `levels` has two fixed forms: an ordinary and a hard one.

The two are different tests, so their trials are never pooled or their scores compared.
"""

from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Literal

from metagauge.core.grouping import grouped
from metagauge.core.section import CLOSE_CALL_LEVELS
from metagauge.core.slice import ALL, Slice

if TYPE_CHECKING:
    from metagauge.core.metric_table import Row
    from metagauge.models.settings import ModelSettings

TestForm = Literal["ordinary", "hard"]
HARD_SUFFIX = ", hard form"
IN_METHODS = (
    "A model whose levels reach 6 took a hard form built from close calls, which the paper does"
    " not have. The two forms are never pooled."
)


def form_for(levels: Iterable[int]) -> TestForm:
    return "hard" if max(levels) >= CLOSE_CALL_LEVELS[0] else "ordinary"


def marked(rows: Iterable["Row"], form: TestForm) -> list["Row"]:
    return [row.noted("hard form") if form == "hard" else row for row in rows]


def with_form(name: str, model: "ModelSettings") -> str:
    """For a title or a family, which then never joins the two forms."""
    return name + HARD_SUFFIX if form_for(model.levels) == "hard" else name


def comparable_groups(
    models: Mapping[str, "ModelSettings"],
) -> list[tuple[str, TestForm, Slice, list[str]]]:
    """Each origin and form, with the slice of its rows and its models' names.

    The slice names the form only where the models had both.
    """
    groups = grouped(((m.origin, form_for(m.levels)), name) for name, m in models.items())
    both = len({form for _, form in groups}) > 1
    return [
        (origin, form, Slice(test_form=form) if both else ALL, names)
        for (origin, form), names in groups.items()
    ]
