"""Record on each trial which version of the model replied to it."""

from collections.abc import Mapping, Sequence

from metagauge.core.trial import SEVERAL_VERSIONS, Trial, changed
from metagauge.models.session import turn_code


def with_versions(trials: Sequence[Trial], served: Mapping[int, str]) -> list[Trial]:
    """`served` is the session's, by turn. A failed trial may have had no reply at all."""
    every = set(served.values())

    def versions(trial: Trial) -> set[str]:
        if len(every) < 2 and trial.status != "failed":
            return every
        ends = (at + 1 for at, (role, _) in enumerate(trial.transcript) if role == "assistant")
        codes = (turn_code(trial.repeat, trial.transcript[:end]) for end in ends)
        return {served[code] for code in codes if code in served}

    return [
        changed(trial, served_model=SEVERAL_VERSIONS.join(sorted(versions(trial))) or None)
        for trial in trials
    ]
