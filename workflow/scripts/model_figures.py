from metagauge.pipeline.figures import model_figures
from metagauge.workflow.job import job

with job(snakemake) as config:
    model_figures(config, snakemake.wildcards.model, snakemake.params.place)
