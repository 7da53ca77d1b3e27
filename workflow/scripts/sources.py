from metagauge.errors import UserError
from metagauge.pipeline.sources import fetch_all
from metagauge.workflow.job import job

with job(snakemake) as config:
    if problems := fetch_all(config):
        raise UserError("\n".join(problems))
