# The replies go to the store, which is no output: Snakemake deletes those.
rule ask:
    input:
        layout.ITEMS,
    output:
        layout.QUERY,
    log:
        "logs/query/{model}/{study}.log",
    priority: 1
    threads: partial(inputs.query_threads, cores=workflow.resource_settings.cores or 8)
    resources:
        **inputs.turns(),
        local_model=inputs.local_models,
        mem_mb=inputs.query_megabytes,
        runtime=24 * 60,
    params:
        config=inputs.branch_config,
        code=inputs.query_code,
        attempt=inputs.query_attempt,
    script:
        "../scripts/query.py"
