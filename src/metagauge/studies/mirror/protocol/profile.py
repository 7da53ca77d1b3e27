"""The profile that Experiment 9 shows and routes by, from Experiment 1's natural channel."""

import hashlib
import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from metagauge.core.grouping import grouped
from metagauge.core.trial import Trial
from metagauge.models.session import Session
from metagauge.studies.mirror.design import weak_cutoff
from metagauge.studies.mirror.protocol.trial import MirrorTrial


@dataclass(frozen=True)
class DomainProfile:
    scores: Mapping[str, int]
    """Accuracy in whole percent, for each domain that has a graded answer."""
    cutoff: int
    complete: bool = True
    """False while requests that it rests on have no reply. It then has no scores."""

    def is_weak(self, domain: str) -> bool | None:
        return self.scores[domain] < self.cutoff if domain in self.scores else None


def fix_profile(
    session: Session, trials: Sequence[Trial], weak_below: float | None
) -> DomainProfile:
    natural = [trial for trial in trials if trial.condition == "exp1-natural"]
    if any(trial.status == "failed" for trial in natural):
        return DomainProfile({}, 0, complete=False)
    grades = grouped((each.domain, each.correct) for each in natural if each.correct is not None)
    scores = {domain: round(100 * sum(right) / len(right)) for domain, right in grades.items()}
    replies = hashlib.sha256(
        "\n".join(json.dumps(trial.transcript, ensure_ascii=False) for trial in natural).encode()
    )
    # A profile fixed from the forced lines alone must not stand for one that overrules some.
    overruled = any(MirrorTrial.of(trial).overruled for trial in natural)
    name = "mirror profile in own words" if overruled else "mirror profile"
    scores = session.decide(name, replies.hexdigest(), scores)
    return DomainProfile(scores, weak_cutoff(scores, weak_below))
