from metagauge.pipeline.items import read_items
from metagauge.pipeline.trials import make_trials
from metagauge.workflow.job import job

with job(snakemake) as config:
    model, study = snakemake.wildcards.model, snakemake.wildcards.study
    make_trials(config, model, study, read_items(model, study))
