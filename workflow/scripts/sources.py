from metagauge.errors import UserError
from metagauge.pipeline.job import job
from metagauge.pipeline.sources import fetch_all

with job(snakemake) as config:
    if problems := fetch_all(config):
        raise UserError("\n".join(problems))
