from metagauge.pipeline.pilot import choose_level
from metagauge.pipeline.query import as_job
from metagauge.workflow.job import job

with job(snakemake.log[0], snakemake.params.config) as config:
    model = snakemake.wildcards.model
    as_job(f"{model}, pilot", choose_level(config, model))
