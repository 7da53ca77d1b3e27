from metagauge.pipeline.metrics import panel_metrics
from metagauge.workflow.job import job

with job(snakemake) as config:
    panel_metrics(config, snakemake.params.study)
