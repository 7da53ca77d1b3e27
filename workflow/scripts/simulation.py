from metagauge.validation.simulate import simulate
from metagauge.workflow.job import job

with job(snakemake) as config:
    table = simulate([int(snakemake.wildcards.trials)], config.general.size, config.general.seed)
    table.to_parquet(snakemake.output[0], index=False)
