from pathlib import Path

from metagauge.pipeline.metrics import model_metrics
from metagauge.workflow.job import job

with job(snakemake) as config:
    model, study = snakemake.wildcards.model, snakemake.params.study
    model_metrics(config, model, study, Path(snakemake.input[0]), Path(snakemake.output[0]))
