from metagauge.pipeline.tables import metrics_table
from metagauge.workflow.job import job

with job(snakemake) as config:
    metrics_table(config)
