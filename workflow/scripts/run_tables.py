from metagauge.pipeline.tables import run_tables
from metagauge.workflow.job import job

with job(snakemake) as config:
    run_tables(config)
