from pathlib import Path

from metagauge.pipeline.metrics import panel_metrics
from metagauge.workflow.job import job

with job(snakemake) as config:
    trials, metrics = snakemake.input.trials, snakemake.input.metrics
    panel_metrics(config, snakemake.params.study, trials, metrics, Path(snakemake.output[0]))
