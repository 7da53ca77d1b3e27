from pathlib import Path

from metagauge.pipeline.job import job
from metagauge.pipeline.published import reanalyse

with job(snakemake) as config:
    reanalyse(config, snakemake.params.study, Path(snakemake.output[0]))
