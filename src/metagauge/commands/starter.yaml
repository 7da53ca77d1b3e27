size: smoke          # smoke | standard | paper; a larger size keeps the smaller one's replies
studies: [rescaling, battery, probe, mirror]
published: false     # true also downloads and reanalyses the papers' own data

models:
  # A simulated observer, so that the first run is free. Replace it with your model.
  - name: simulated-overconfident
    provider: simulated
    model: overconfident
    levels: auto       # a pilot finds the level (1 to 8) at which it is right about 75% of the time

  # - name: my-model                      # used in paths
  #   provider: openai                    # openai (and compatible servers) | anthropic | gemini
  #   model: vendor/model-id
  #   base_url: http://127.0.0.1:8000/v1  # leave out for the vendor's own
  #   api_key_env: MY_KEY                 # the name of a variable, never the key
  #   concurrency: 16
  #   levels: auto

  # - name: my-local-model                # needs the `local` extra
  #   provider: transformers
  #   model: HuggingFaceTB/SmolLM2-360M-Instruct
  #   levels: auto                        # or a list, such as [1, 2]
  #   confidence_turn: second             # small models need a turn for it
