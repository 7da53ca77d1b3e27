from metagauge.pipeline.report import run_report
from metagauge.workflow.job import job

with job(snakemake) as config:
    run_report(config)
