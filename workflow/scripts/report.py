from pathlib import Path

from metagauge.pipeline.job import job
from metagauge.pipeline.report import run_report

with job(snakemake) as config:
    given = snakemake.input
    run_report(config, given.metrics, given.published, given.figures, Path(snakemake.output[0]))
