rule items:
    input:
        wiring.item_inputs,
    output:
        layout.ITEMS,
    log:
        "logs/items/{model}/{study}.log",
    threads: 1
    resources:
        mem_mb=1000,
        runtime=10,
    params:
        config=wiring.branch_config,
        code=wiring.items_code,
    script:
        "../scripts/items.py"
