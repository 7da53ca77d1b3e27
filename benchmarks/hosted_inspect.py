"""Inspect AI's side of `benchmarks.hosted inspect`: no scorer, no display, its usual log."""

import json
import sys
import tempfile
import time

import inspect_ai
from inspect_ai.dataset import Sample
from inspect_ai.model import get_model
from inspect_ai.solver import generate

url, count = sys.argv[1], int(sys.argv[2])
samples = [Sample(input=f"Question {i}: which number is the larger?") for i in range(count)]
model = get_model("openai-api/loopback/m", base_url=url, api_key="none")
start = time.process_time()
with tempfile.TemporaryDirectory() as folder:
    task = inspect_ai.Task(dataset=samples, solver=generate())
    (log,) = inspect_ai.eval(task, model=model, max_connections=64, display="none", log_dir=folder)
    assert log.status == "success", log.error
print(json.dumps({"cpu": (time.process_time() - start) / count, "version": inspect_ai.__version__}))
