rule items:
    input:
        inputs.item_inputs,
    output:
        layout.ITEMS,
    log:
        "logs/items/{model}/{study}.log",
    threads: 1
    resources:
        mem_mb=1000,
        runtime=10,
    params:
        config=inputs.branch_config,
        files=inputs.item_contents,
        code=inputs.items_code,
    script:
        "../scripts/items.py"
