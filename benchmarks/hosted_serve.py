"""Run the OpenAI-compatible provider against a server that we did not write.

python -m benchmarks.hosted_serve [PYTHON]     PYTHON has transformers[serving] installed
"""

import contextlib
import socket
import subprocess
import sys
import tempfile
import time
from collections import Counter

from huggingface_hub import snapshot_download

from metagauge.config.load import parse_config
from metagauge.pipeline.items import make_items
from metagauge.pipeline.runner import run_protocol

MODEL = snapshot_download(
    "HuggingFaceTB/SmolLM2-135M-Instruct",
    revision="12fd25f77366fa6b3b4b768ec3050bf629380bac",
    allow_patterns=["*.json", "*.txt", "model.safetensors"],
)


def ask(port, **changes):
    model = {"name": "served", "provider": "openai", "model": MODEL, "concurrency": 1}
    model |= {"base_url": f"http://127.0.0.1:{port}/v1", "max_tokens": 24, "temperature": 0}
    given = {"rescaling": {"items": 6, "scales": ["0-100"]}, "models": [model | changes]}
    config = parse_config(given, "this script")
    items = make_items(config, "served", "rescaling")
    trials, tally = run_protocol(config, "served", "rescaling", items, send=True)
    statuses = Counter(trial.status for trial in trials)
    print(changes, dict(tally.counts), dict(statuses), tally.problem, sep="\n  ")
    print("  first transcript ends:", trials[0].transcript[-1])
    return trials, tally


@contextlib.contextmanager
def serving(python):
    with socket.socket() as free:
        free.bind(("127.0.0.1", 0))
        port = free.getsockname()[1]
    command = [python, "-m", "transformers.cli.transformers", "serve", MODEL, "--device", "cpu"]
    command += ["--dtype", "float32", "--host", "127.0.0.1", "--port", str(port)]
    with subprocess.Popen(command) as server:
        try:
            while not listening(port):
                assert server.poll() is None, "the server did not start"
                time.sleep(1)
            yield port
        finally:
            server.terminate()


def listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


def main(python=sys.executable):
    with tempfile.TemporaryDirectory() as folder, serving(python) as port, contextlib.chdir(folder):
        trials, tally = ask(port, confidence_turn="second")
        assert tally.counts["sent"] >= 6 and not tally.counts["failed"]
        assert tally.counts["input_tokens"] and tally.counts["output_tokens"]
        again, tally = ask(port, confidence_turn="second")
        assert again == trials and not tally.counts["sent"]
        _, tally = ask(port, max_tokens=1)
        assert tally.counts["truncated"] == 6 and tally.warnings
    print("passed")


if __name__ == "__main__":
    main(*sys.argv[1:])
