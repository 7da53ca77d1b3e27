# As the first release ran it, against a scripted server. Its store is beside this file.
size: smoke
published: false
resamples: 20
rescaling: {scales: [0-100, 0-20], datasets: [generated], questions: questions.csv}
models:
  - name: scripted
    provider: openai
    model: scripted
    base_url: http://127.0.0.1:18765/v1
