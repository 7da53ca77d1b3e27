from metagauge.pipeline.items import write_items
from metagauge.workflow.job import job

with job(snakemake) as config:
    write_items(config, snakemake.wildcards.model, snakemake.wildcards.study)
