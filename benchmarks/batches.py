"""Memory and CPU time of batched requests, against the tests' loopback server.

    python -m benchmarks.batches [LARGEST [VENDOR...]]

Each figure is of a process of its own, which orders the batches, collects them and replays the
store. Prompts are 1,000 characters long, so 100,000 of them would show in memory as 100 MB.
"""

import asyncio
import json
import os
import re
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from metagauge.models.exchange import Message, ReplyFormat
from metagauge.models.providers.hosted.settings import HostedSettings
from metagauge.models.session import Session
from tests.batches.replies import reply_body
from tests.batches.server import KEY, BatchServer

PROMPT = "Which is it? " * 77


def compare(largest=100_000, *vendors):
    for vendor in vendors or ("openai", "anthropic", "gemini"):
        for requests in (int(largest) // 10, int(largest)):
            with BatchServer() as server:
                server.respond = lambda form, body: (200, reply_body(form, body, "Answer: B"))
                command = [sys.executable, "-m", "benchmarks.batches", "client", vendor]
                output = subprocess.check_output(
                    [*command, server.url(vendor), str(requests)],
                    env=os.environ | {"BENCHMARK_KEY": KEY},
                )
            assert len(server.bought) == server.bought.total() == requests
            run = json.loads(output)
            print(
                f"{vendor}, {requests:,} requests in {len(server.batches)} batches:"
                f" {run['megabytes']:.0f} MB, {1000 * run['cpu'] / requests:.2f} ms of CPU each",
                flush=True,
            )


async def client(vendor, url, requests):
    model = HostedSettings(
        name="m", provider=vendor, model="x", base_url=url, api_key_env="BENCHMARK_KEY", batch=True
    )

    async def ask(number):
        await session.ask((Message("user", f"{number}. {PROMPT}"),), ReplyFormat())

    start = time.process_time()
    with tempfile.TemporaryDirectory() as stores:
        async with Session(model, Path(stores)) as session:
            await session.in_rounds(lambda: session.each(range(int(requests)), ask))
    assert session.usage.counts["ok"] == int(requests), session.usage.problem
    # `ru_maxrss` would include the server, from which this process was forked.
    peak = int(re.search(r"VmHWM:\s*(\d+)", Path("/proc/self/status").read_text())[1])
    print(json.dumps({"megabytes": peak / 1024, "cpu": time.process_time() - start}))


if __name__ == "__main__":
    if sys.argv[1:2] == ["client"]:
        asyncio.run(client(*sys.argv[2:]))
    else:
        compare(*sys.argv[1:])
