from pathlib import Path

from metagauge.pipeline.job import job
from metagauge.pipeline.metrics import panel_metrics

with job(snakemake) as config:
    trials, metrics = snakemake.input.trials, snakemake.input.metrics
    panel_metrics(config, snakemake.params.study, trials, metrics, Path(snakemake.output[0]))
