rule tables:
    input:
        metrics=wiring.paths(layout.METRICS) + wiring.paths(layout.STATISTICS),
        published=wiring.published(),
    output:
        layout.TABLES + "/metrics.csv",
    log:
        "logs/tables.log",
    params:
        code=wiring.code("tables", "study", []),
    script:
        "../scripts/tables.py"
