# Only for models with `levels: auto`. Its replies go to the store, as those of `ask` do.
rule pilot:
    input:
        inputs.pilot_inputs,
    output:
        layout.PILOT,
    log:
        "logs/pilot/{model}.log",
    priority: 1
    threads: partial(inputs.query_threads, cores=workflow.resource_settings.cores or 8)
    resources:
        **inputs.turns(),
        local_model=inputs.local_models,
        mem_mb=inputs.query_megabytes,
        runtime=24 * 60,
    params:
        config=inputs.branch_config,
        files=inputs.pilot_contents,
        code=inputs.pilot_code,
        attempt=inputs.query_attempt,
    script:
        "../scripts/pilot.py"


rule items:
    input:
        inputs.item_inputs,
        inputs.pilot_record,
    output:
        layout.ITEMS,
    log:
        "logs/items/{model}/{study}.log",
    threads: 1
    resources:
        mem_mb=1000,
        runtime=10,
    params:
        config=inputs.branch_config,
        files=inputs.item_contents,
        code=inputs.items_code,
    run:
        work(
            "pipeline.items:write_items",
            log,
            params.config,
            wildcards.model,
            wildcards.study,
        )
