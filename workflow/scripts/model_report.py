from pathlib import Path

from metagauge.pipeline.report import model_report
from metagauge.workflow.job import job

with job(snakemake) as config:
    model, given = snakemake.wildcards.model, snakemake.input
    model_report(config, model, given.metrics, given.figures, Path(snakemake.output[0]))
