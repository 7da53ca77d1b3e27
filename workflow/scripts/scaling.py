from metagauge.pipeline.captions import write_captions
from metagauge.pipeline.job import job
from metagauge.pipeline.scaling import draw_scaling

with job(snakemake) as config:
    draw_scaling(config, snakemake.input.metrics, snakemake.input.published)
    write_captions(snakemake.output.captions)
