from metagauge.pipeline.figures import study_figures
from metagauge.workflow.captions import write_captions
from metagauge.workflow.job import job

with job(snakemake) as config:
    study_figures(config, snakemake.params.study)
    write_captions(snakemake.output.captions)
