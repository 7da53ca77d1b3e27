from pathlib import Path

from metagauge.pipeline.tables import write_tables

write_tables(snakemake.input.metrics, snakemake.input.published, Path(snakemake.output[0]))
