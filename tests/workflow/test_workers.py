"""Jobs in forks of one process."""

import pytest

from metagauge.workflow.workers import JobError, work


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
