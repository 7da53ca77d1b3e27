"""A trial with every signal of confidence in its one answer."""

from dataclasses import dataclass

from metagauge.core.trial import Trial


@dataclass(frozen=True, kw_only=True)
class SignalTrial(Trial):
    """`condition` names the wording. `stated` is `confidence`, and `token` `answer_probability`."""

    main_wording: bool = True
    p_true: float | None = None
    samples: int = 0
    """How many further samples were asked."""
    sampled: tuple[str, ...] = ()
    """The answers that could be read from them."""
    agreement: float | None = None
    entropy: float | None = None
    """Of the samples' groups, in nats. Higher is less sure."""
