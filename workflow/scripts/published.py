from metagauge.pipeline.published import reanalyse
from metagauge.workflow.job import job

with job(snakemake) as config:
    reanalyse(config, snakemake.params.study)
