rule methods:
    input:
        [inputs.paths(pattern) for pattern in layout.RECORDS],
        inputs.paths(layout.TRIALS),
        metrics=inputs.all_metrics(),
        published=inputs.published(),
    output:
        layout.PAPER,
    log:
        "logs/methods.log",
    threads: 1
    resources:
        mem_mb=2000,
        runtime=10,
    params:
        config=inputs.whole_config(without="figures"),
        code=inputs.code("methods", inputs.config.studies, ["methods", "report"]),
    run:
        work("pipeline.methods:write_methods", log, params.config)


rule supplement:
    input:
        rules.all.input,
        inputs.paths(layout.ITEMS),
        inputs.paths(layout.TRIALS),
        inputs.config.user_files,
    output:
        layout.SUPPLEMENT,
    log:
        "logs/supplement.log",
    threads: 1
    resources:
        mem_mb=8000,
        runtime=120,
    params:
        config=inputs.whole_config(),
        code=inputs.code("supplement", []),
    run:
        work("pipeline.supplement:write_supplement", log, params.config)
