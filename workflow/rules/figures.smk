from metagauge.pipeline.marks import caption_files, marked_figures

for study in wiring.config.studies:

    rule:
        name:
            f"figures_{study}"
        input:
            trials=wiring.paths(layout.TRIALS, studies=[study]),
            metrics=wiring.paths(layout.METRICS, studies=[study])
            + wiring.paths(layout.STATISTICS, studies=[study]),
            published=wiring.published(study),
        output:
            marked_figures(wiring.figure_files(wiring.figure_names(study)), study),
            captions=caption_files(wiring.figure_names(study)),
        log:
            f"logs/figures/{study}.log",
        threads: 1
        resources:
            mem_mb=4000,
            runtime=30,
        params:
            study=study,
            names=wiring.figure_names(study),
            config=wiring.config.excerpt(["figures"], wiring.config.models, [study]),
            code=wiring.code("figures", "figures", [study]),
        script:
            "../scripts/figures.py"


rule scaling_curves:
    input:
        metrics=wiring.paths(layout.METRICS) + wiring.paths(layout.STATISTICS),
        published=wiring.published(),
    output:
        marked_figures(wiring.figure_files(["scaling_curves"]), "all studies"),
        captions=caption_files(["scaling_curves"]),
    log:
        "logs/figures/scaling_curves.log",
    threads: 1
    resources:
        mem_mb=2000,
        runtime=30,
    params:
        config=wiring.config.excerpt(
            ["figures"], wiring.config.models, wiring.config.studies
        ),
        code=wiring.code("scaling", "study", wiring.config.studies),
    script:
        "../scripts/scaling.py"


rule model_figures:
    input:
        trials=wiring.paths(layout.TRIALS, ["{model}"]),
        metrics=wiring.paths(layout.METRICS, ["{model}"]),
    output:
        wiring.model_figure_files(),
    log:
        "logs/model_figures/{model}.log",
    threads: 1
    resources:
        mem_mb=2000,
        runtime=30,
    params:
        config=wiring.model_config,
        place=wiring.place,
        code=wiring.code("figures", "figures", wiring.config.studies),
    script:
        "../scripts/model_figures.py"
