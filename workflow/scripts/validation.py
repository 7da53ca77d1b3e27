from metagauge.pipeline.job import job
from metagauge.pipeline.validation import write_validation

with job(snakemake) as config:
    write_validation(config, snakemake.input)
