from metagauge.pipeline.tables import study_tables
from metagauge.workflow.job import job

with job(snakemake) as config:
    study_tables(config, snakemake.params.study)
