from metagauge.pipeline.metrics import model_metrics
from metagauge.workflow.job import job

with job(snakemake) as config:
    model_metrics(config, snakemake.wildcards.model, snakemake.params.study)
