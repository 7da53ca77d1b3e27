from pathlib import Path

from metagauge.pipeline.items import read_items
from metagauge.pipeline.trials import make_trials
from metagauge.workflow.job import job

with job(snakemake) as config:
    model, study = snakemake.wildcards.model, snakemake.wildcards.study
    items = read_items(Path(snakemake.input.items_file))
    folder, usage = map(Path, snakemake.output)
    make_trials(config, model, study, items, folder, usage)
