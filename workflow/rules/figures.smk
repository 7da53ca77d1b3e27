from metagauge.workflow.marks import caption_files, marked_figures

for study in inputs.config.studies:

    rule:
        name:
            f"figures_{study}"
        input:
            trials=inputs.paths(layout.TRIALS, studies=[study]),
            metrics=inputs.paths(layout.METRICS, studies=[study])
            + inputs.paths(layout.STATISTICS, studies=[study]),
            published=inputs.published(study),
        output:
            marked_figures(inputs.figure_files(inputs.figure_names(study)), study),
            captions=caption_files(inputs.figure_names(study)),
        log:
            f"logs/figures/{study}.log",
        threads: 1
        resources:
            mem_mb=4000,
            runtime=30,
        params:
            study=study,
            names=inputs.figure_names(study),
            config=inputs.config.excerpt(["figures"], inputs.config.models, [study]),
            code=inputs.code("figures", "figures", [study]),
        script:
            "../scripts/figures.py"


rule scaling_curves:
    input:
        metrics=inputs.paths(layout.METRICS) + inputs.paths(layout.STATISTICS),
        published=inputs.published(),
    output:
        marked_figures(inputs.figure_files(["scaling_curves"]), "all studies"),
        captions=caption_files(["scaling_curves"]),
    log:
        "logs/figures/scaling_curves.log",
    threads: 1
    resources:
        mem_mb=2000,
        runtime=30,
    params:
        config=inputs.config.excerpt(
            ["figures"], inputs.config.models, inputs.config.studies
        ),
        code=inputs.code("scaling", "study", inputs.config.studies),
    script:
        "../scripts/scaling.py"


rule model_figures:
    input:
        trials=inputs.paths(layout.TRIALS, ["{model}"]),
        metrics=inputs.paths(layout.METRICS, ["{model}"]),
    output:
        inputs.model_figure_files(),
    log:
        "logs/model_figures/{model}.log",
    threads: 1
    resources:
        mem_mb=2000,
        runtime=30,
    params:
        config=inputs.model_config,
        place=inputs.place,
        code=inputs.code("figures", "figures", inputs.config.studies),
    script:
        "../scripts/model_figures.py"
