from pathlib import Path

from metagauge.pipeline.items import read_items
from metagauge.pipeline.job import job
from metagauge.pipeline.trials import make_trials

with job(snakemake) as config:
    model, study = snakemake.wildcards.model, snakemake.wildcards.study
    items = read_items(Path(snakemake.input.items_file))
    folder, usage = map(Path, snakemake.output)
    make_trials(config, model, study, items, folder, usage)
