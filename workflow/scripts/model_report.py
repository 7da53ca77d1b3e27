from metagauge.pipeline.report import model_report
from metagauge.workflow.job import job

with job(snakemake) as config:
    model_report(config, snakemake.wildcards.model)
