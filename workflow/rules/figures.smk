from metagauge.workflow.marks import caption_files, marked_figures

for study in filter(inputs.config.figure_names, inputs.config.studies):

    rule:
        name:
            f"figures_{study}"
        input:
            trials=inputs.paths(layout.TRIALS, study),
            metrics=inputs.all_metrics(study),
            published=inputs.published(study),
        output:
            marked_figures(
                inputs.figure_files(inputs.config.figure_names(study)), study
            ),
            captions=caption_files(inputs.config.figure_names(study)),
        log:
            f"logs/figures/{study}.log",
        threads: 1
        resources:
            mem_mb=4000,
            runtime=30,
        params:
            study=study,
            config=inputs.config.excerpt(
                ["figures", "published"], inputs.config.models, [study]
            ),
            code=inputs.code("figures", [study], ["figures"]),
        run:
            work(
                "workflow.steps:figures",
                log,
                params.config,
                params.study,
                [*output.captions],
            )


if inputs.config.scaling_names:

    rule scaling_curves:
        input:
            metrics=inputs.all_metrics(),
            published=inputs.published(),
        output:
            marked_figures(
                inputs.figure_files(inputs.config.scaling_names), "all studies"
            ),
            captions=caption_files(inputs.config.scaling_names),
        log:
            "logs/figures/scaling_curves.log",
        threads: 1
        resources:
            mem_mb=2000,
            runtime=30,
        params:
            config=inputs.config.excerpt(
                ["figures", "published"], inputs.config.models, inputs.config.studies
            ),
            code=inputs.code("scaling", inputs.config.studies),
        run:
            work("workflow.steps:scaling", log, params.config, [*output.captions])


for number, (studies, models) in enumerate(inputs.groups().items(), start=1):
    if not inputs.model_figure_files(studies):
        continue

    rule:
        name:
            f"model_figures_{number}".removesuffix("_1")
        input:
            trials=inputs.own(layout.TRIALS, studies),
            metrics=inputs.own(layout.METRICS, studies),
        output:
            inputs.model_figure_files(studies),
        log:
            "logs/model_figures/{model}.log",
        wildcard_constraints:
            model="|".join(map(re.escape, models)),
        threads: 1
        resources:
            mem_mb=2000,
            runtime=30,
        params:
            config=inputs.model_config,
            place=inputs.place,
            code=inputs.code("figures", studies, ["figures"]),
        run:
            work(
                "pipeline.figures:model_figures",
                log,
                params.config,
                wildcards.model,
                params.place,
            )
