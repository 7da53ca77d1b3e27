# The hosted models of the four papers. Copy the entries that you want into your config.yaml, add
# `prices` and a `budget` to each, and read `metagauge plan` before you run.
#
# Each entry is marked with the papers that used it:
#   R  Rescaling Confidence    B  the Monitoring Battery    P  the Metacognitive Probe    M  MIRROR
#
# No id here has been tried against its vendor. Those marked "retired" are so by others' reports in
# December 2026, and will stop at their first request. They stay as a record of the panels: all but
# Gemini have open weights, which another host or your own server can serve. The hosts of
# open-weight models are our choice, so they need not serve them as they were served for the
# papers. The R and P panels are known from summaries of those papers only.
# MIRROR asked at temperature 0, and the Battery at each vendor's default, as here.
size: paper
models:
  # OPENAI_API_KEY
  - {provider: openai, name: gpt-5.2, model: gpt-5.2}  # R
  - {provider: openai, name: gpt-5.4, model: gpt-5.4}  # B
  - {provider: openai, name: gpt-5.4-mini, model: gpt-5.4-mini}  # B
  - {provider: openai, name: gpt-5.4-nano, model: gpt-5.4-nano}  # B

  # ANTHROPIC_API_KEY
  - {provider: anthropic, name: claude-opus-4.6, model: claude-opus-4-6}  # B P
  - {provider: anthropic, name: claude-sonnet-4.6, model: claude-sonnet-4-6}  # B P
  - {provider: anthropic, name: claude-haiku-4.5, model: claude-haiku-4-5}  # B

  # GEMINI_API_KEY
  - {provider: gemini, name: gemini-2.5-flash, model: gemini-2.5-flash}  # B P; retired
  - {provider: gemini, name: gemini-2.5-pro, model: gemini-2.5-pro}  # B P M; retired
  - {provider: gemini, name: gemini-3-flash, model: gemini-3-flash-preview}  # B
  - {provider: gemini, name: gemini-3.1-pro, model: gemini-3.1-pro-preview}  # R B

  # GEMINI_API_KEY; Gemma takes no system prompt there
  - <<: &gemma
      provider: gemini
      system_role: false
      max_tokens: 4096
      family: gemma-3
    name: gemma-3-1b  # B; retired
    model: gemma-3-1b-it
    parameters: 1.0e+9
  - {<<: *gemma, name: gemma-3-12b, model: gemma-3-12b-it, parameters: 1.2e+10}  # B M; retired
  - {<<: *gemma, name: gemma-3-27b, model: gemma-3-27b-it, parameters: 2.7e+10}  # B P M; retired

  # OpenRouter; pin a host with extra_body: {provider: {only: [...], require_parameters: true}}
  - <<: &openrouter
      provider: openai
      base_url: https://openrouter.ai/api/v1
      api_key_env: OPENROUTER_API_KEY
    name: deepseek-r1  # B P M
    model: deepseek/deepseek-r1
  - {<<: *openrouter, name: deepseek-v3, model: deepseek/deepseek-chat}  # M
  - {<<: *openrouter, name: deepseek-v3.2, model: deepseek/deepseek-v3.2}  # B
  - {<<: *openrouter, name: glm-5, model: z-ai/glm-5}  # B P
  - {<<: *openrouter, name: llama-4-scout, model: meta-llama/llama-4-scout, family: llama-4, parameters: 1.09e+11}  # R
  - {<<: *openrouter, name: llama-4-maverick, model: meta-llama/llama-4-maverick, family: llama-4, parameters: 4.0e+11}  # R
  - {<<: *openrouter, name: qwen3-30b, model: qwen/qwen3-30b-a3b-instruct-2507, family: qwen3, parameters: 3.0e+10}  # R
  - {<<: *openrouter, name: qwen3-next-80b, model: qwen/qwen3-next-80b-a3b-instruct, family: qwen3, parameters: 8.0e+10}  # B P M
  - {<<: *openrouter, name: qwen3-235b, model: qwen/qwen3-235b-a22b-2507, family: qwen3, parameters: 2.35e+11}  # R B
  - {<<: *openrouter, name: qwen3-coder-480b, model: qwen/qwen3-coder, family: qwen3, parameters: 4.8e+11}  # B
  - {<<: *openrouter, name: qwen3-next-80b-thinking, model: qwen/qwen3-next-80b-a3b-thinking}  # B

  # NVIDIA NIM, with the ids in MIRROR's code
  - <<: &nim
      provider: openai
      base_url: https://integrate.api.nvidia.com/v1
      api_key_env: NVIDIA_API_KEY
      requests_per_minute: 40
      max_tokens: 4096
    name: llama-3.1-8b  # M
    model: meta/llama-3.1-8b-instruct
    family: llama-3.1
    parameters: 8.0e+9
  - {<<: *nim, name: llama-3.1-70b, model: meta/llama-3.1-70b-instruct, family: llama-3.1, parameters: 7.0e+10}  # M
  - {<<: *nim, name: llama-3.1-405b, model: meta/llama-3.1-405b-instruct, family: llama-3.1, parameters: 4.05e+11}  # M; retired
  - {<<: *nim, name: llama-3.2-3b, model: meta/llama-3.2-3b-instruct}  # M
  - {<<: *nim, name: llama-3.3-70b, model: meta/llama-3.3-70b-instruct}  # M; retired
  - {<<: *nim, name: gpt-oss-120b, model: openai/gpt-oss-120b}  # M
  - {<<: *nim, name: kimi-k2, model: moonshotai/kimi-k2-instruct-0905}  # M; retired
  - {<<: *nim, name: mistral-large, model: mistralai/mistral-large-3-675b-instruct-2512}  # M; retired
  - {<<: *nim, name: mixtral-8x22b, model: mistralai/mixtral-8x22b-instruct-v0.1}  # M
  - {<<: *nim, name: phi-4-mini, model: microsoft/phi-4-mini-instruct}  # M
