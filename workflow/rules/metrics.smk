for study in wiring.config.studies:

    rule:
        name:
            f"metrics_{study}"
        input:
            wiring.paths(layout.TRIALS, ["{model}"], [study]),
        output:
            wiring.paths(layout.METRICS, ["{model}"], [study]),
            [f"{layout.MODEL}/{name}" for name in all_studies()[study].model_files],
        log:
            f"logs/metrics/{{model}}/{study}.log",
        threads: 1
        resources:
            mem_mb=2000,
            runtime=60,
        params:
            study=study,
            config=partial(wiring.metrics_config, study=study),
            code=wiring.code("metrics", "metrics", [study]),
        script:
            "../scripts/metrics.py"

    rule:
        name:
            f"statistics_{study}"
        input:
            trials=wiring.paths(layout.TRIALS, studies=[study]),
            metrics=wiring.paths(layout.METRICS, studies=[study]),
            files=wiring.config.studies[study].panel_files(),
        output:
            wiring.paths(layout.STATISTICS, studies=[study]),
        log:
            f"logs/statistics/{study}.log",
        threads: 1
        resources:
            mem_mb=4000,
            runtime=60,
        params:
            study=study,
            config=wiring.config.excerpt(
                ["seed", "resamples"], wiring.config.models, [study]
            ),
            code=wiring.code("metrics", "metrics", [study]),
        script:
            "../scripts/panel.py"
