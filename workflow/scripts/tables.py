from metagauge.pipeline.tables import metrics_table
from metagauge.workflow.job import job

with job(snakemake):
    metrics_table(snakemake.input.metrics, snakemake.input.published)
