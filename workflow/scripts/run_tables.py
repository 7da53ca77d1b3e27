from metagauge.pipeline.job import job
from metagauge.pipeline.tables import run_tables

with job(snakemake) as config:
    run_tables(config, snakemake.input.metrics, snakemake.input.published)
