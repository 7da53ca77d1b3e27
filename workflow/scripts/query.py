from metagauge.pipeline.items import read_items
from metagauge.pipeline.query import query
from metagauge.workflow.job import job

with job(snakemake.log[0], snakemake.params.config) as config:
    model, study = snakemake.wildcards.model, snakemake.wildcards.study
    query(config, model, study, read_items(model, study))
