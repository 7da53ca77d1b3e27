for study in inputs.config.studies:

    rule:
        name:
            f"metrics_{study}"
        input:
            inputs.own(layout.TRIALS, [study]),
        output:
            inputs.own(layout.METRICS, [study]),
            [f"{layout.MODEL}/{name}" for name in STUDIES[study].model_files],
        log:
            f"logs/metrics/{{model}}/{study}.log",
        threads: 1
        resources:
            mem_mb=2000,
            runtime=60,
        params:
            study=study,
            config=partial(inputs.metrics_config, study=study),
            code=inputs.code("metrics", [study], METRICS),
        run:
            work(
                "pipeline.metrics:model_metrics",
                log,
                params.config,
                wildcards.model,
                params.study,
            )

    rule:
        name:
            f"statistics_{study}"
        input:
            trials=inputs.paths(layout.TRIALS, study),
            metrics=inputs.paths(layout.METRICS, study),
            files=inputs.config.studies[study].panel_files(),
        output:
            inputs.paths(layout.STATISTICS, study),
        log:
            f"logs/statistics/{study}.log",
        threads: 1
        resources:
            mem_mb=4000,
            runtime=60,
        params:
            study=study,
            files=contents(inputs.config.studies[study].panel_files()),
            config=inputs.config.excerpt(
                ["seed", "resamples"],
                inputs.config.only(studies=[study]).models,
                [study],
            ),
            code=inputs.code("metrics", [study], METRICS),
        run:
            work("pipeline.metrics:panel_metrics", log, params.config, params.study)
