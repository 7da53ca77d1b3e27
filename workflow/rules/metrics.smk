for study in inputs.config.studies:

    rule:
        name:
            f"metrics_{study}"
        input:
            inputs.paths(layout.TRIALS, ["{model}"], [study]),
        output:
            inputs.paths(layout.METRICS, ["{model}"], [study]),
            [f"{layout.MODEL}/{name}" for name in all_studies()[study].model_files],
        log:
            f"logs/metrics/{{model}}/{study}.log",
        threads: 1
        resources:
            mem_mb=2000,
            runtime=60,
        params:
            study=study,
            config=partial(inputs.metrics_config, study=study),
            code=inputs.code("metrics", "metrics", [study]),
        script:
            "../scripts/metrics.py"

    rule:
        name:
            f"statistics_{study}"
        input:
            trials=inputs.paths(layout.TRIALS, studies=[study]),
            metrics=inputs.paths(layout.METRICS, studies=[study]),
            files=inputs.config.studies[study].panel_files(),
        output:
            inputs.paths(layout.STATISTICS, studies=[study]),
        log:
            f"logs/statistics/{study}.log",
        threads: 1
        resources:
            mem_mb=4000,
            runtime=60,
        params:
            study=study,
            config=inputs.config.excerpt(
                ["seed", "resamples"], inputs.config.models, [study]
            ),
            code=inputs.code("metrics", "metrics", [study]),
        script:
            "../scripts/panel.py"
