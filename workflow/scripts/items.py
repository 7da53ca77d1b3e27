from pathlib import Path

from metagauge.pipeline.items import make_items, write_items
from metagauge.workflow.job import job

with job(snakemake) as config:
    items = make_items(config, snakemake.wildcards.model, snakemake.wildcards.study)
    write_items(items, Path(snakemake.output[0]))
