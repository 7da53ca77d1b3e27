size: smoke          # smoke | standard | paper; a larger size keeps the smaller one's replies
studies: [signals, rescaling, battery, probe, mirror]   # remove those that you do not need
published: false     # true also downloads and reanalyses the papers' own data

# Which signal of confidence tells best when a model is wrong, and whether a change made it better.
# As set here, a question takes 7 requests: the answer with its confidence, 5 samples and P(True).
# That is 112 for each model at size smoke, and 2,800 at standard. `metagauge plan` gives the price.
signals:
  methods: [stated, token, agreement, p_true]   # token and p_true need log probabilities
  samples: 5                      # for agreement; more samples keep the earlier ones
  # questions: my-questions.csv   # yours, with columns question and answer, in place of generated ones
  # baseline: my-model            # the others are compared with it; by default, with the first
  # Two models are compared only on questions that both get: yours, or those of the same `levels`.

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
