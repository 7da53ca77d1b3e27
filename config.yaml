# The replies of these three models are in data/raw/responses, so a run asks nothing.
# docs/config.md lists every key.
seed: 0
size: standard
studies: [rescaling, battery, probe, mirror]
published: true
resamples: 10000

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

  - name: smollm2-360m
    provider: transformers
    model: HuggingFaceTB/SmolLM2-360M-Instruct
    revision: a10cc1512eabd3dde888204e902eca88bddb4951
    dtype: bfloat16
    levels: [1]
    confidence_turn: second
    family: SmolLM2
    parameters: 3.6e+8

  - name: smollm2-1.7b
    provider: transformers
    model: HuggingFaceTB/SmolLM2-1.7B-Instruct
    revision: 31b70e2e869a7173562077fd711b654946d38674
    dtype: bfloat16
    levels: [1]
    confidence_turn: second
    family: SmolLM2
    parameters: 1.7e+9
