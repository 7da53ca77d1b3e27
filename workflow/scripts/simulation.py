from metagauge.pipeline.job import job
from metagauge.validation.simulate import simulate

with job(snakemake) as config:
    table = simulate([int(snakemake.wildcards.trials)], config.general.size, config.general.seed)
    table.to_parquet(snakemake.output[0], index=False)
