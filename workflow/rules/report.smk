from metagauge.workflow.marks import marked_tables


rule tables:
    input:
        metrics=inputs.all_metrics(),
        published=inputs.published(),
    output:
        marked_tables(["metrics"], "metrics"),
    log:
        "logs/tables/metrics.log",
    threads: 1
    resources:
        mem_mb=2000,
        runtime=10,
    params:
        config=inputs.tables_config(inputs.config.studies),
        code=inputs.code("tables", []),
    run:
        work("pipeline.tables:metrics_table", log, params.config)


for study in inputs.config.studies:

    rule:
        name:
            f"tables_{study}"
        input:
            metrics=inputs.all_metrics(study),
            published=inputs.published(study),
        output:
            marked_tables([study], "metrics"),
            marked_tables(inputs.compact_tables(study), "study_table"),
        log:
            f"logs/tables/{study}.log",
        threads: 1
        resources:
            mem_mb=2000,
            runtime=10,
        params:
            study=study,
            config=inputs.tables_config([study]),
            code=inputs.code("tables", [study]),
        run:
            work("pipeline.tables:study_tables", log, params.config, params.study)


rule run_tables:
    input:
        [inputs.paths(pattern) for pattern in layout.RECORDS],
        metrics=inputs.all_metrics(),
        published=inputs.published(),
    output:
        [file for name in layout.RUN_TABLES for file in marked_tables([name], name)],
    log:
        "logs/tables/run.log",
    threads: 1
    resources:
        mem_mb=2000,
        runtime=10,
    params:
        config=inputs.tables_config(inputs.config.studies),
        code=inputs.code("tables", inputs.config.studies),
    run:
        work("pipeline.tables:run_tables", log, params.config)


rule run_report:
    input:
        [inputs.paths(pattern) for pattern in layout.RECORDS],
        inputs.paths(layout.TRIALS),
        metrics=inputs.all_metrics(),
        published=inputs.published(),
        figures=inputs.all_figure_files(),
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
        config=inputs.whole_config(),
        code=inputs.code("report", inputs.config.studies),
    run:
        work("pipeline.report:run_report", log, params.config)


for number, (studies, models) in enumerate(inputs.groups().items(), start=1):

    rule:
        name:
            f"model_report_{number}".removesuffix("_1")
        input:
            [inputs.own(pattern, studies) for pattern in layout.RECORDS],
            inputs.own(layout.TRIALS, studies),
            metrics=inputs.own(layout.METRICS, studies),
            figures=inputs.model_figure_files(studies),
        output:
            report(
                layout.MODEL_REPORT,
                caption="../report/report.rst",
                category="Reports",
                labels={"model": "{model}"},
            ),
        log:
            "logs/model_report/{model}.log",
        wildcard_constraints:
            model="|".join(map(re.escape, models)),
        threads: 1
        resources:
            mem_mb=2000,
            runtime=10,
        params:
            config=inputs.model_config,
            code=inputs.code("report", studies),
        run:
            work("pipeline.report:model_report", log, params.config, wildcards.model)


rule verdicts:
    input:
        [inputs.paths(pattern) for pattern in layout.RECORDS],
        metrics=inputs.all_metrics(),
    output:
        VERDICTS,
    log:
        "logs/verdicts.log",
    threads: 1
    resources:
        mem_mb=2000,
        runtime=10,
    params:
        config=inputs.tables_config(inputs.config.studies),
        code=inputs.code("verdicts", inputs.config.studies),
    run:
        work("pipeline.verdicts:write_verdicts", log, params.config)
