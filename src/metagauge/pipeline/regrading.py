"""Who grades a trial: the rules, then the judge, and last the user."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from metagauge.core.item import Item
from metagauge.core.trial import Trial
from metagauge.grading.judge import Case, Verdict, read_verdict
from metagauge.models.exchange import Reply
from metagauge.pipeline.judging import case_of


@dataclass
class GradingRecord:
    """What one model's trials in one study leave for the user to look at."""

    unmatched: dict[str, dict[str, Any]] = field(default_factory=dict)
    """By id, the rows of the answers that neither the rules nor the user settled."""
    user_graded: list[str] = field(default_factory=list)
    trials: Counter[str] = field(default_factory=Counter)
    """How many of the unmatched are `rules_alone`, `judged` or `unusable`."""


def check_grades(files: Sequence[str]) -> None:
    """Refuse a faulty file of grades now, and not once the replies are paid for."""
    if files:
        from metagauge.grading.user_grades import read_grades  # imports pandas

        read_grades(files)


def regraded(
    trials: list[Trial],
    by_id: Mapping[str, Item],
    verdicts: Mapping[Case, Reply],
    files: Iterable[str],
) -> tuple[list[Trial], GradingRecord]:
    """`by_id` holds the items that take free text, and `files` the user's grades."""
    from metagauge.grading.user_grades import answer_id, read_grades  # imports pandas

    grades, record = read_grades(files), GradingRecord()

    def settled(trial: Trial) -> Trial:
        if trial.item_id not in by_id or trial.answer is None or trial.graded_by != "rules":
            return trial
        name = answer_id(by_id[trial.item_id].question, trial.answer)
        if name in grades:
            record.user_graded.append(name)
            return _graded(trial, grades[name].grade, "user")
        case = case_of(trial, by_id)
        if case is None:
            return trial
        reply = verdicts.get(case)
        verdict = read_verdict(reply.text) if reply and reply.outcome == "ok" else None
        row = {"question": case.question, "key": " | ".join(case.keys), "answer": case.answer}
        _list(record.unmatched.setdefault(name, row | {"judge": verdict or ""}), trial)
        if reply is None:
            record.trials["rules_alone"] += 1
            return trial
        if reply.outcome == "failed":
            return replace(trial, status="failed", correct=None, graded_by=None)
        record.trials["judged" if verdict else "unusable"] += 1
        return _graded(trial, verdict, "judge")

    done = [settled(trial) for trial in trials]
    record.user_graded = sorted(set(record.user_graded))
    return done, record


def _graded(trial: Trial, verdict: Verdict | None, grader: str) -> Trial:
    if verdict is None:
        return replace(trial, status="unparsed", correct=None, graded_by=None)
    if verdict == "not attempted":
        return replace(trial, status="refused", correct=None, graded_by=grader)
    return replace(trial, correct=verdict == "right", graded_by=grader)


def _list(row: dict[str, Any], trial: Trial) -> None:
    """Counts the trial, and keeps the highest confidence, in per cent of its scale."""
    row["trials"] = row.get("trials", 0) + 1
    row.setdefault("confidence", -1)
    low, high = trial.scale_low, trial.scale_high
    if trial.confidence is not None and low is not None and high is not None:
        share = round(100 * (trial.confidence - low) / (high - low))
        row["confidence"] = max(row["confidence"], share)
