from pathlib import Path

from metagauge.pipeline.report import run_report
from metagauge.workflow.job import job

with job(snakemake) as config:
    given = snakemake.input
    run_report(config, given.metrics, given.published, given.figures, Path(snakemake.output[0]))
