from metagauge.pipeline.job import job
from metagauge.pipeline.tables import study_tables

with job(snakemake) as config:
    study_tables(config, snakemake.params.study, snakemake.input.metrics, snakemake.input.published)
