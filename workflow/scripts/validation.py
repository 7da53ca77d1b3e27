from metagauge.pipeline.validation import write_validation
from metagauge.workflow.job import job

with job(snakemake) as config:
    write_validation(config, snakemake.input)
