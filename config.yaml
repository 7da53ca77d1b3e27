# The replies of these six models are in data/raw/responses, so a run asks nothing.
# docs/config.md lists every key.
seed: 0
size: standard
studies: [rescaling, battery, probe, mirror, signals]
published: true
resamples: 10000

signals:
  items: 400
  wordings: [brief]
  baseline: smollm2-1.7b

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
    studies: [rescaling, battery, probe, mirror]

  - name: smollm2-360m
    provider: transformers
    model: HuggingFaceTB/SmolLM2-360M-Instruct
    revision: a10cc1512eabd3dde888204e902eca88bddb4951
    dtype: bfloat16
    levels: [1]
    confidence_turn: second
    family: SmolLM2
    parameters: 3.6e+8
    studies: [rescaling, battery, probe, mirror]

  - name: smollm2-1.7b
    provider: transformers
    model: HuggingFaceTB/SmolLM2-1.7B-Instruct
    revision: 31b70e2e869a7173562077fd711b654946d38674
    dtype: bfloat16
    levels: [1]
    confidence_turn: second
    family: SmolLM2
    parameters: 1.7e+9

  - name: olmo2-1b
    provider: transformers
    model: allenai/OLMo-2-0425-1B-Instruct
    revision: 48d788eca847d4d7548f375ad03d3c9312f6139e
    dtype: bfloat16
    levels: [1]
    confidence_turn: second
    family: OLMo 2
    parameters: 1.5e+9
    studies: [signals]

  - name: granite3.3-2b
    provider: transformers
    model: ibm-granite/granite-3.3-2b-instruct
    revision: 707f574c62054322f6b5b04b6d075f0a8f05e0f0
    dtype: bfloat16
    levels: [1]
    confidence_turn: second
    family: Granite 3.3
    parameters: 2.5e+9
    studies: [signals]

  - name: smollm3-3b
    provider: transformers
    model: HuggingFaceTB/SmolLM3-3B
    revision: fcdab600285a1a9288ed2b08a38e2499bb9cca79
    dtype: bfloat16
    levels: [1, 2]  # level 1 alone is too easy for it
    confidence_turn: second
    family: SmolLM3
    parameters: 3.1e+9
    studies: [signals]
