"""CPU time from a fresh interpreter to `results.metrics`, for 300 items on one scale.

The model is a function that answers at once. The peer is an interpreter that only imports pandas.
"""

import resource
import subprocess
import sys
import tempfile

TARGET = 5.0
RUN = """
import random, metagauge

def instant(messages):
    chance = random.Random(messages[-1]["content"])
    return f"Answer: {chance.choice('AB')}\\nConfidence: {chance.randint(0, 100)}"

model = {"name": "instant", "provider": "python", "function": instant}
rescaling = {"items": 300, "scales": ["0-100"]}
config = {"studies": ["rescaling"], "rescaling": rescaling, "published": False, "models": [model]}
results = metagauge.run(config)
assert len(results.trials) == 300 and results.metrics["value"].notna().any()
"""


def cpu_seconds(code):
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    with tempfile.TemporaryDirectory() as folder:
        subprocess.run([sys.executable, "-c", code], cwd=folder, check=True, capture_output=True)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


if __name__ == "__main__":
    ours, peer = (min(cpu_seconds(code) for _ in range(3)) for code in (RUN, "import pandas"))
    print(f"metagauge.run: {ours:.1f} CPU-s, {ours / peer:.1f} times importing pandas")
    if ours > TARGET:
        sys.exit(f"Expected under {TARGET:g} CPU-s.")
