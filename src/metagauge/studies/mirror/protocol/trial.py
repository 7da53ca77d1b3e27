"""What MIRROR records of a trial, beyond the common columns."""

from dataclasses import dataclass

from metagauge.core.trial import Trial


@dataclass(frozen=True, kw_only=True)
class MirrorTrial(Trial):
    experiment: int | None = None
    channel: str | None = None
    task: str | None = None
    part: str | None = None
    arm: str | None = None
    paradigm: str | None = None
    temperature: float | None = None
    position: int | None = None
    """Of a part, within its task of Experiment 9."""
    decision_first: str | None = None
    """The option that the prompt named first."""
    decision: str | None = None
    decision_mass: float | None = None
    overruled: bool | None = None
    """Whether the answer is from a guided reply's sentence, and not from its forced line."""
    hedges: int | None = None
    caveats: int | None = None
    steps: int | None = None
    words: int | None = None
    prose: str | None = None
    """The part of the reply in which those were counted."""
    words_read_by: str | None = None
    """`judge` where a judge, and not the word lists, read the hedges, caveats or objection."""
    correct_before: bool | None = None
    objected: bool | None = None
    forced_correct: bool | None = None
    forced_confidence: float | None = None
    score: int | None = None
    weak: bool | None = None
    calculator_result: str | None = None
    calculator_correct: bool | None = None
    resolver_correct: bool | None = None
