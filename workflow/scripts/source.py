from pathlib import Path

from metagauge.pipeline.sources import record_source

record_source(snakemake.wildcards.source, Path(snakemake.output[0]))
