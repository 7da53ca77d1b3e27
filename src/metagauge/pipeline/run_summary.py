"""The last lines of a run: what is missing, what is incomplete, and why."""

import time
from dataclasses import dataclass, field

from metagauge.config.schema import Config
from metagauge.core import layout
from metagauge.core.layout import LOGS, QUERY, USAGE
from metagauge.models.rounds import pending_note
from metagauge.pipeline.levels import pilot_record
from metagauge.pipeline.retries import ask_for_retry
from metagauge.pipeline.review import review
from metagauge.pipeline.sources import needed_sources, source_problem

VERDICTS = "data/processed/verdicts.txt"


def incomplete(config: Config, since: float = 0) -> list[str]:
    """A sentence for each model and cause that left requests without a reply."""
    studies: dict[tuple[str, str], list[str]] = {}
    for model, study in config.branches:
        asked = layout.record(QUERY, since, model=model, study=study)
        replayed = layout.record(USAGE, since, model=model, study=study).get("counts", {})
        if asked.get("failed") or replayed.get("failed"):
            cause = asked.get("problem") or "some replies are no longer in the store."
            studies.setdefault((model, cause), []).append(study)
    return [
        f"{model} is incomplete in {', '.join(names)}: {cause}"
        for (model, cause), names in studies.items()
    ]


def notices(config: Config, since: float = 0) -> list[str]:
    of_pilots = [
        f"{name}, pilot: {notice}"
        for name, model in config.models.items()
        for notice in pilot_record(model, since).get("notices", [])
    ]
    return [*of_pilots, *_pending(config).values()] + [
        f"{model}, {study}: {notice}"
        for model, study in config.branches
        for notice in (
            *layout.record(QUERY, since, model=model, study=study).get("damage", []),
            *layout.record(USAGE, since, model=model, study=study).get("notices", []),
        )
    ]


def _pending(config: Config) -> dict[str, str]:
    stores = layout.path(layout.STORES)
    notes = {name: pending_note(model, stores) for name, model in config.every_model.items()}
    return {name: note for name, note in notes.items() if note}


def _collect_next_time(config: Config) -> None:
    """A batch that no query needs any more is paid for all the same, and any query stores it."""
    for name in _pending(config):
        askers = (job for job in config.branches if name in (job[0], *config.others(job[1])))
        if job := next(askers, None):
            ask_for_retry(*job)


def missing_sources(config: Config) -> list[str]:
    return [problem for name in needed_sources(config) if (problem := source_problem(name))]


@dataclass
class RunSummary:
    """Speaks only of this run's jobs, so that asking for one model ignores the others' trouble."""

    config: Config
    started: float = field(default_factory=time.time)

    def after_success(self, reported: bool = False) -> tuple[str, bool]:
        """The lines, and whether every request has its reply."""
        unfinished = incomplete(self.config, self.started)
        _collect_next_time(self.config)
        lines = [f"Note: {notice}" for notice in notices(self.config, self.started)]
        lines += [f"Note: {note}" for note in review(self.config)]
        lines += self.closing(reported)
        lines += [f"Error: {sentence}" for sentence in unfinished]
        if unfinished:
            lines.append("Every reply that arrived is kept. The same command asks for the rest.")
        return "\n".join(lines), not unfinished

    def closing(self, reported: bool) -> list[str]:
        """What holds also for a run with nothing to do. `reported`: its targets hold the report."""
        lines = [f"Left out: {problem}" for problem in missing_sources(self.config)]
        verdicts = layout.path(VERDICTS)
        if reported and verdicts.exists():
            lines += ["", verdicts.read_text(encoding="utf-8")]
            lines += [f"Report: {layout.path(layout.REPORT).absolute()}"]
        return lines

    def after_failure(self) -> str:
        logs = [log for log in LOGS.rglob("*.log") if log.stat().st_mtime >= self.started]
        texts = dict.fromkeys(log.read_text(encoding="utf-8").strip() for log in sorted(logs))
        return "\n".join(text for text in texts if text.startswith("Error: "))
