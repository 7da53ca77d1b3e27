from pathlib import Path

from metagauge.pipeline.job import job
from metagauge.pipeline.metrics import model_metrics

with job(snakemake) as config:
    model, study = snakemake.wildcards.model, snakemake.params.study
    model_metrics(config, model, study, Path(snakemake.input[0]), Path(snakemake.output[0]))
