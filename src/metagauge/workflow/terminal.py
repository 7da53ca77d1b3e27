"""What a run shows. With `--quiet rules` its progress is short, and `.snakemake/log` has it all."""

import logging
import re
import sys
from typing import Any

from snakemake.logging import logger

from metagauge.pipeline.run_summary import VERDICTS, RunSummary
from metagauge.workflow.workers import JobError

IDLE = "Nothing to be done"
ROUTINE_EVENTS = {"job_started", "job_finished", "resources_info", "run_info", "workflow_started"}
ROUTINE_WORDS = (
    *("Building DAG", "Using shell", "Provided ", "Rules claiming", "Select jobs", "host: "),
    *("Assuming unrestricted", "Complete log", "Elapsed time"),
)
"""Whatever is not known to be routine is shown."""
EXPLAINED = re.compile(
    rf"{JobError.__name__} in file|(?s:CalledProcessError in file.* exit status (1|130)\.)"
)
"""A job that failed or was interrupted has said so itself. One that was killed has not."""
STEPS = 10
ERASE = "\r\x1b[K"


class Terminal:
    def __init__(self, workflow: Any, summary: RunSummary) -> None:
        self._workflow, self._summary = workflow, summary
        self._step = -1

    def watch(self) -> None:
        if not self._workflow.output_settings.dryrun:
            for handler in logger.handlers:
                if handler.name == "DefaultStreamHandler":
                    handler.addFilter(self._shown)

    def has_report(self) -> bool:
        """Whether the run's targets include the report, so that it is up to date."""
        return any(VERDICTS in job.output for job in self._workflow.dag.jobs)

    def _shown(self, record: logging.LogRecord) -> bool:
        message, settings = str(record.msg), self._workflow.output_settings
        if message.startswith(IDLE):
            record.msg = "\n".join([message, *self._summary.closing(self.has_report())])
        short = {each.name for each in settings.quiet or ()} == {"RULES"} and not settings.verbose
        if not short:
            return True
        if record.levelno > logging.INFO:
            return not EXPLAINED.search(message)
        event = getattr(record, "event", None)
        if event == "progress":
            self._progress(vars(record)["done"], vars(record)["total"])
            return False
        return event not in ROUTINE_EVENTS and not message.startswith(ROUTINE_WORDS)

    def _progress(self, done: int, total: int) -> None:
        if (step := STEPS * done // total) > self._step:
            self._step = step
            # A query may be redrawing the last line.
            print(f"{ERASE * sys.stderr.isatty()}{done} of {total} steps done", file=sys.stderr)
