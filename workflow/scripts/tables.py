from metagauge.pipeline.job import job
from metagauge.pipeline.tables import metrics_table

with job(snakemake):
    metrics_table(snakemake.input.metrics, snakemake.input.published)
