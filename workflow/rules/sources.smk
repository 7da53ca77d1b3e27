localrules:
    source,
    sources,


rule source:
    output:
        layout.SOURCE,
    log:
        "logs/source/{source}.log",
    params:
        attempt=wiring.source_attempt,
    script:
        "../scripts/source.py"


rule sources:
    log:
        "logs/sources.log",
    params:
        config=wiring.config.excerpt(
            ["size", "published"], wiring.config.models, wiring.config.studies
        ),
    script:
        "../scripts/sources.py"


for study in wiring.published_studies:

    rule:
        name:
            f"published_{study}"
        input:
            expand(layout.SOURCE, source=all_studies()[study].sources),
        output:
            directory(wiring.published(study)[0]),
        log:
            f"logs/published/{study}.log",
        threads: 1
        resources:
            mem_mb=2000,
            runtime=30,
        params:
            study=study,
            config=wiring.config.excerpt(["seed", "resamples"], [], [study]),
            code=wiring.code("published", "published", [study]),
        script:
            "../scripts/published.py"
