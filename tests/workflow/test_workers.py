"""Jobs in forks of one process."""

from types import SimpleNamespace

import pytest
from snakemake.cli import get_argument_parser
from snakemake.scheduling.job_scheduler import JobRateLimiter

from metagauge.workflow.workers import JobError, drop_rate_limit, work


def test_a_failed_job_says_why_and_the_next_one_runs(tmp_path, capfd):
    log = tmp_path / "job.log"
    with pytest.raises(JobError, match=r"job\.log"):
        work("workflow.steps:source", [str(log)], "{}", "nowhere")
    assert log.read_text().startswith("Error: There is no source 'nowhere'.")
    assert "Traceback" not in capfd.readouterr().err

    with pytest.raises(JobError):
        work("workflow.steps:source", [str(log)], "{}")
    assert "TypeError" in log.read_text()

    work("pipeline.levels:piloted", [str(log)], "{}")
    assert log.read_text().startswith("Took ")


@pytest.mark.parametrize(
    ("arguments", "kept"), [([], False), (["--max-jobs-per-timespan", "200/1m"], True)]
)
def test_only_a_rate_limit_that_can_bind_is_kept(arguments, kept):
    limit = get_argument_parser().parse_args(arguments).max_jobs_per_timespan
    scheduler = SimpleNamespace(job_rate_limiter=JobRateLimiter(limit))
    drop_rate_limit(scheduler)
    assert (scheduler.job_rate_limiter is not None) == kept
