localrules:
    source,
    sources,


rule source:
    input:
        inputs.stamp,
    output:
        layout.SOURCE,
    log:
        "logs/source/{source}.log",
    params:
        attempt=inputs.source_attempt,
    run:
        work("workflow.steps:source", log, "{}", wildcards.source)


rule sources:
    log:
        "logs/sources.log",
    params:
        config=inputs.config.excerpt(
            ["size", "published"], inputs.config.models, inputs.config.studies
        ),
    run:
        work("pipeline.sources:fetch_all", log, params.config)


for study in inputs.config.published_studies:

    rule:
        name:
            f"published_{study}"
        input:
            expand(layout.SOURCE, source=[each.name for each in STUDIES[study].sources]),
        output:
            directory(inputs.published(study)[0]),
        log:
            f"logs/published/{study}.log",
        threads: 1
        resources:
            mem_mb=2000,
            runtime=30,
        params:
            study=study,
            config=inputs.config.excerpt(["seed", "resamples"], [], [study]),
            code=inputs.code("published", [study], ["reanalyse"]),
        run:
            work("pipeline.published:reanalyse", log, params.config, params.study)
