from metagauge.pipeline.scaling import draw_scaling
from metagauge.workflow.captions import write_captions
from metagauge.workflow.job import job

with job(snakemake) as config:
    draw_scaling(config)
    write_captions(snakemake.output.captions)
