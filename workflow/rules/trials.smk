rule trials:
    input:
        items_file=layout.ITEMS,
        query=layout.QUERY,
        grades=inputs.config.general.grades,
    output:
        folder=directory(layout.TRIALS),
        usage=layout.USAGE,
    log:
        "logs/trials/{model}/{study}.log",
    threads: 1
    resources:
        mem_mb=2000,
        runtime=30,
    params:
        config=lambda wildcards: inputs.config.excerpt(
            ("seed", "size", "grades"), [wildcards.model], [wildcards.study]
        ),
        grades=contents(inputs.config.general.grades),
        code=inputs.trials_code,
    run:
        work(
            "pipeline.trials:make_trials",
            log,
            params.config,
            wildcards.model,
            wildcards.study,
        )
