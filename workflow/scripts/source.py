from metagauge.pipeline.sources import record_source

record_source(snakemake.wildcards.source)
