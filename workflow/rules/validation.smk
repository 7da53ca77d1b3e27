from metagauge.workflow.fingerprint import fingerprint


rule simulation:
    output:
        layout.VALIDATION,
    log:
        "logs/simulation/{trials}.log",
    wildcard_constraints:
        trials=r"\d+",
    threads: 1
    resources:
        mem_mb=2000,
        runtime=240,
    params:
        config=inputs.config.excerpt(["seed", "size"], [], []),
        code=fingerprint("metagauge.validation.simulate"),
    run:
        work("workflow.steps:simulation", log, params.config, wildcards.trials)


rule validation_results:
    input:
        expand(layout.VALIDATION, trials=layout.VALIDATION_TRIALS),
    output:
        inputs.figure_files(["validation"]),
        inputs.table_files(["validation"]),
    log:
        "logs/validation.log",
    threads: 1
    resources:
        mem_mb=2000,
        runtime=10,
    params:
        config=inputs.config.excerpt(["figures"], inputs.config.models, []),
        code=fingerprint("metagauge.pipeline.validation"),
    run:
        work("pipeline.validation:write_validation", log, params.config, [*input])


rule validation:
    input:
        rules.validation_results.output,
