# What `make live` runs: the smallest shipped model, at a size that takes a few minutes.
size: smoke
published: false
resamples: 1000

models:
  - name: smollm2-135m
    provider: transformers
    model: HuggingFaceTB/SmolLM2-135M-Instruct
    revision: 12fd25f77366fa6b3b4b768ec3050bf629380bac
    dtype: float32
    levels: [1]
    confidence_turn: second
    family: SmolLM2
    parameters: 1.35e+8
