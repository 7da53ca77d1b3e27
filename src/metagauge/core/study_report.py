"""What a study gives the tables and the report. Every part has a default."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

from metagauge.core.catalogue import Metric, describe
from metagauge.core.metric_table import MetricTable
from metagauge.core.responses import Rows
from metagauge.core.slice import ALL, Slice

Tone = Literal["good", "mixed", "bad", "open", "absent"]
"""`open` lacks data; `absent` was not asked."""
Topic = Literal["scale", "action"]
"""Which scale suits a model, and whether it acts on what it knows."""


@dataclass(frozen=True)
class Verdict:
    text: str
    tone: Tone
    reasons: tuple[str, ...]
    """Sentences."""
    in_doubt: bool = field(default=False, kw_only=True)
    """Whether a part of it is not settled, although its tone is not `open`."""


class Question(NamedTuple):
    text: str
    topic: str
    """What it is about, for a list such as "too little data for trust and the scale"."""


class Measure(NamedTuple):
    """A metric in a slice: a column of a table, or a panel of a figure."""

    metric: str
    where: Slice = ALL


class StatedConfidence(NamedTuple):
    """A slice whose `auroc2`, `ece` and `overconfidence` say if confidence can be trusted."""

    name: str
    where: Slice = ALL
    rank: int = 100
    """The report uses the lowest that has trials. Those with more trials come first."""


class TokenLead(NamedTuple):
    """The AUROC2 of token probability and of stated confidence, and their paired test."""

    tokens: Measure
    stated: Measure
    difference: Measure
    p: Measure
    questions: str = "all its questions"
    note: str = ""
    """A sentence on the test."""


class Behind(NamedTuple):
    """The trials that some rows rest on, where the rows' slice does not name their condition."""

    rows: Rows
    conditions: Collection[str] = ()
    subset: str = ""
    """What the report calls the trials that pass `holds`."""
    holds: Callable[[Mapping[str, Any]], bool] = bool


@dataclass(frozen=True, kw_only=True)
class StudyReport:
    short: str = ""
    """The study's name in headings. By default its title."""
    asks: str = ""
    """What the study finds out, in a sentence."""
    catalogue: Mapping[str, Metric] = field(default_factory=dict)
    """The study's own metrics."""
    summary: Sequence[Measure] = ()
    """By default the first metrics that it computes."""
    summary_note: str = ""
    ranked: Sequence[Measure] = ()
    """For the leaderboard. The first is the study's measure of knowing when one is wrong."""
    by: str = "condition"
    breakdown: Sequence[str] = ()
    """Metrics, shown for each value that the first of them has for the factor `by`."""
    breakdown_note: str = ""
    scaling: Sequence[Measure] = ()
    """Set against model size. By default those that are ranked."""
    headline: Sequence[Measure] = ()
    """Those that go in `scaling_curves`, by default the first. The others go in its own."""
    unlike_published: Mapping[str, str] = field(default_factory=dict)
    """Metrics whose published values are another quantity and stay off our axes, each with why."""
    words: Mapping[str, str] = field(default_factory=dict)
    """For the values of factors that are codes, what a figure calls them."""
    behind: Sequence[Behind] = ()
    """For a number's link. The first conditions and the first subset that fit it are used."""
    confidence: Sequence[StatedConfidence] = ()
    token_lead: Callable[[MetricTable], TokenLead | None] | None = None
    """It is given the rows of all models."""
    verdicts: Mapping[Topic, Callable[[MetricTable], Verdict]] = field(default_factory=dict)
    """Each is given one model's rows."""
    questions: Mapping[Question, Callable[[MetricTable], Verdict]] = field(default_factory=dict)
    """Questions of its own, which are answered beside those that every report answers."""

    def metric(self, name: str) -> Metric:
        return describe(name, self.catalogue)

    def in_words(self, where: Slice) -> str:
        plain = {value: f"{factor} {value}".replace("_", " ") for factor, value in where.items()}
        return ", ".join(self.words.get(value, otherwise) for value, otherwise in plain.items())
