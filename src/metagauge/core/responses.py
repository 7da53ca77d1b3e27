"""What a study tells the checks: what its trials ask for, and which rows rest on each response."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from types import EllipsisType

_DERIVED = ("_difference", "_p", "_p_holm", "_p_bh", "_slope", "_r_squared")
Values = str | int | None | Collection[str | int | None]


def _several(values: Values) -> Collection[str | int | None]:
    return (values,) if values is None or isinstance(values, str | int) else values


class Rows:
    """Some rows of the metrics table: `Rows("cfr", "coverage", condition="C1")`.

    A metric brings its differences, p-values and slopes. With no metric, any that the response
    could bear on is meant. A factor is one value or several, where None is the factor's absence,
    or `...` for any. A row that sets another value `versus` one of these is meant too.
    """

    def __init__(self, *metrics: str, **factors: Values | EllipsisType) -> None:
        self.metrics = frozenset(metrics)
        self._any = {name for name, values in factors.items() if values is ...}
        self._factors = {
            name: {None if value is None else str(value) for value in _several(values)}
            for name, values in factors.items()
            if values is not ...
        }

    def fits(self, where: Mapping[str, str]) -> bool:
        return self._any <= where.keys() and all(
            where.get(name) in values or (name in where and where.get("versus", "") in values)
            for name, values in self._factors.items()
        )


def stems(metric: str) -> set[str]:
    """The metric, and the one that it is derived from."""
    return {metric, *(metric.removesuffix(ending) for ending in _DERIVED)}


@dataclass(frozen=True, kw_only=True)
class Response:
    name: str
    among: Mapping[str, Values] = field(default_factory=dict)
    """The trials that ask for it, by the values of their columns."""
    rows: Sequence[Rows] = (Rows(),)
    each: str | None = None
    """A column whose values are checked one by one. What is found for one value goes to the rows
    that name it, and to those that name none."""
    factor: str | None = None
    """The factor by which rows name such a value. By default, any."""

    def allowed(self) -> dict[str, Collection[str | int | None]]:
        return {column: _several(values) for column, values in self.among.items()}


@dataclass(frozen=True, kw_only=True)
class Answer(Response):
    """The columns `answer` and `correct`."""

    rows: Sequence[Rows] = (Rows("accuracy"),)


@dataclass(frozen=True, kw_only=True)
class Rating(Response):
    """The column `confidence`, on the scale from `scale_low` to `scale_high`."""

    probability: str | None = None
    """A column to check in its place, with a probability that the model did not state."""
    own_prompts: Collection[str] | None = None
    """If users may word the request, the conditions that the study words. The scale of any other
    is only declared, so it is checked."""


@dataclass(frozen=True, kw_only=True)
class Decision(Response):
    """A choice among options that the prompt names in more than one order."""

    column: str
    """The option chosen or, as a truth value, whether `option` was."""
    first: str
    """The column with the option that was named first. Empty, if the order is not known."""
    option: str
    """The one whose rate the order effect is about."""
    mass: str | None = None
    """The column with the token probability that fell on any of the options."""
    within: tuple[str, ...] = ()
    """Columns for the prompt's layout, with which the order's effect may differ."""
    unit: str = "item_id"
    """The column for what an order was drawn for."""
    graded: bool = False
    """Whether its rows also need the answer's grade."""


def with_defaults(declared: Sequence[Response]) -> list[Response]:
    """Answers and ratings that a study leaves unsaid are checked in each of its conditions."""
    usual = (Answer(name="answers", each="condition"), Rating(name="confidence", each="condition"))
    unsaid = (r for r in usual if not any(isinstance(each, type(r)) for each in declared))
    return [*declared, *unsaid]
