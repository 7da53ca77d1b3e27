from metagauge.pipeline.marks import marked_tables


rule tables:
    input:
        metrics=wiring.all_metrics(),
        published=wiring.published(),
    output:
        marked_tables(["metrics"], "metrics"),
    log:
        "logs/tables/metrics.log",
    threads: 1
    resources:
        mem_mb=2000,
        runtime=10,
    params:
        config=wiring.config.excerpt([], [], []),
        code=wiring.code("tables", "study", []),
    script:
        "../scripts/tables.py"


for study in wiring.config.studies:

    rule:
        name:
            f"tables_{study}"
        input:
            metrics=wiring.all_metrics([study]),
            published=wiring.published(study),
        output:
            marked_tables([study], "metrics"),
            marked_tables([f"{study}_summary", f"{study}_breakdown"], "study_table"),
        log:
            f"logs/tables/{study}.log",
        threads: 1
        resources:
            mem_mb=2000,
            runtime=10,
        params:
            study=study,
            config=wiring.tables_config([study]),
            code=wiring.code("tables", "study", [study]),
        script:
            "../scripts/study_tables.py"


rule run_tables:
    input:
        wiring.records(),
        metrics=wiring.all_metrics(),
        published=wiring.published(),
    output:
        [file for name in layout.RUN_TABLES for file in marked_tables([name], name)],
    log:
        "logs/tables/run.log",
    threads: 1
    resources:
        mem_mb=2000,
        runtime=10,
    params:
        config=wiring.tables_config(wiring.config.studies),
        code=wiring.code("tables", "study", wiring.config.studies),
    script:
        "../scripts/run_tables.py"


rule run_report:
    input:
        wiring.records(),
        wiring.paths(layout.TRIALS),
        metrics=wiring.all_metrics(),
        published=wiring.published(),
        figures=wiring.all_figure_files(),
    output:
        report(
            layout.REPORT,
            caption="../report/report.rst",
            category="Reports",
            labels={"model": "all models"},
        ),
    log:
        "logs/report.log",
    threads: 1
    resources:
        mem_mb=2000,
        runtime=30,
    params:
        config=wiring.whole_config(),
        code=wiring.code("report", "study", wiring.config.studies),
    script:
        "../scripts/report.py"


rule model_report:
    input:
        wiring.records(["{model}"]),
        wiring.paths(layout.TRIALS, ["{model}"]),
        metrics=wiring.paths(layout.METRICS, ["{model}"]),
        figures=wiring.model_figure_files(),
    output:
        report(
            layout.MODEL_REPORT,
            caption="../report/report.rst",
            category="Reports",
            labels={"model": "{model}"},
        ),
    log:
        "logs/model_report/{model}.log",
    threads: 1
    resources:
        mem_mb=2000,
        runtime=10,
    params:
        config=wiring.model_config,
        code=wiring.code("report", "study", wiring.config.studies),
    script:
        "../scripts/model_report.py"
