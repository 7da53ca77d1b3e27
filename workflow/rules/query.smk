# The replies go to the store, which is no output: Snakemake deletes those.
rule ask:
    input:
        layout.ITEMS,
    output:
        layout.QUERY,
    log:
        "logs/query/{model}/{study}.log",
    priority: 1
    threads: partial(wiring.query_threads, cores=workflow.resource_settings.cores or 8)
    resources:
        **wiring.turns(),
        local_model=wiring.local_models,
        mem_mb=wiring.query_megabytes,
        runtime=24 * 60,
    params:
        config=wiring.branch_config,
        code=wiring.query_code,
        attempt=wiring.query_attempt,
    script:
        "../scripts/query.py"
