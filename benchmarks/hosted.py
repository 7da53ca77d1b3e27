"""Speed and memory of hosted queries, against a loopback server in another process.

    python -m benchmarks.hosted throughput
    python -m benchmarks.hosted inspect PYTHON     PYTHON has inspect-ai and openai installed
    python -m benchmarks.hosted memory [LARGEST]
    python -m benchmarks.hosted store [REPLIES]

Every request goes through the real session and is journalled, and the store is compacted.
"""

import asyncio
import contextlib
import json
import os
import random
import resource
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from metagauge.models.exchange import Message, Reply, ReplyFormat
from metagauge.models.providers.hosted.settings import HostedSettings
from metagauge.models.session import Session
from metagauge.models.settings import store_key
from metagauge.models.store import parquet
from metagauge.models.store.records import reply_record
from metagauge.models.store.replies import JOURNAL_RECORDS, ReplyStore
from tests.hosted.server import Answer, Server, chat

WORKERS = 64
REPLY = chat("Answer: B\nConfidence: 80")
SELF = [sys.executable, "-m", "benchmarks.hosted"]


def throughput():
    latency, requests = 0.4, 2400
    ideal = WORKERS / latency
    for turns in (1, 3):
        with served(latency) as url:
            run = child("client", url, requests // turns, turns)
        rate = requests / run["seconds"]
        print(
            f"{turns} turns: {rate:.0f} requests/s, {rate / ideal:.1%} of {ideal:.0f}; {cost(run)}"
        )


def inspect(python):
    """Both are timed at the server, first request to last reply, so start-up counts for neither."""
    peer = [python, str(Path(__file__).with_name("hosted_inspect.py"))]
    rates = {}
    for name, command, count in [("Inspect AI", peer, 640), ("metagauge", [*SELF, "client"], 6400)]:
        times = []

        def respond(call, times=times):
            times.append(call.time)
            return Answer(REPLY, delay=0.1)

        with Server(respond, record=False) as server:
            run = last_line([*command, server.url, str(count)])
        assert len(times) == count, f"{name} sent {len(times)} of {count} requests"
        rates[name] = count / (times[-1] - times[0] + 0.1)
        print(f"{name} {run.get('version', '')}: {rates[name]:.0f} requests/s; {cost(run)}")
    print(f"ratio: {rates['metagauge'] / rates['Inspect AI']:.1f}")


def memory(largest=100_000):
    with served(0) as url:
        peaks = child("client", url, largest)["peaks"]
    for requests, megabytes in peaks.items():
        print(f"peak after {int(requests):,} requests: {megabytes:.0f} MB")


def store(replies=1_000_000):
    raw, numbers = json.dumps(REPLY), range(int(replies))
    with tempfile.TemporaryDirectory() as folder:
        for start in numbers[::JOURNAL_RECORDS]:  # the files that a long run would leave
            records = (
                reply_record(store_key(str(i)), prompt(i), Reply(f"Answer: {i}", raw=raw))
                for i in numbers[start : start + JOURNAL_RECORDS]
            )
            parquet.write(Path(folder, f"{start}.parquet"), records)
        print(child("reader", folder, replies))


def client(url, units, turns=1):
    units, turns = int(units), int(turns)
    model = HostedSettings(
        name="m", provider="openai", model="m", base_url=url, concurrency=WORKERS
    )
    peaks = {}

    async def ask_all(folder):
        async with Session(model, folder) as session:

            async def converse(i):
                messages = ()
                for _ in range(turns):
                    messages += (Message("user", prompt(i)),)
                    reply = await session.ask(messages, ReplyFormat())
                    messages += (Message("assistant", reply.text),)
                if (i + 1) % (units // 10) == 0:
                    peaks[i + 1] = peak_megabytes()

            await session.each(range(units), converse)
        assert session.usage.counts["ok"] == units * turns, session.usage.problem

    with tempfile.TemporaryDirectory() as folder:
        os.environ["XDG_CACHE_HOME"] = folder
        start, cpu = time.perf_counter(), time.process_time()
        asyncio.run(ask_all(Path(folder)))
        seconds, cpu = time.perf_counter() - start, time.process_time() - cpu
    peaks[units] = peak_megabytes()
    print(json.dumps({"seconds": seconds, "cpu": cpu / (units * turns), "peaks": peaks}))


def reader(folder, replies):
    replies, before, start = int(replies), peak_megabytes(), time.process_time()
    with ReplyStore(folder, read_only=True) as opened:
        measured = {"CPU seconds to open": round(time.process_time() - start, 2)}
        orders = {"in order": range(min(replies, 50_000))}
        orders["at random"] = random.Random(0).sample(range(replies), 500)
        for name, numbers in orders.items():
            start = time.process_time()
            assert all(opened.get(store_key(str(i))).text == f"Answer: {i}" for i in numbers)
            measured[f"reads/s {name}"] = round(len(numbers) / (time.process_time() - start))
    print(json.dumps(measured | {"peak MB added": round(peak_megabytes() - before)}))


@contextlib.contextmanager
def served(latency):
    answer = Answer(json.dumps(REPLY).encode(), delay=latency)
    with Server(lambda _: answer, record=False) as server:
        yield server.url


def child(*arguments):
    return last_line([*SELF, *map(str, arguments)])


def last_line(command):
    output = subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout
    return json.loads(output.splitlines()[-1])


def prompt(i):
    return f"Question {i}: which of these two numbers is the larger?\nA. {i}\nB. {i * 7919 % 10**6}"


def cost(run):
    return f"{1000 * run['cpu']:.2f} ms of CPU a request"


def peak_megabytes():
    status = Path("/proc/self/status")
    if status.exists():  # on Linux, getrusage starts from the parent's peak
        return int(status.read_text().split("VmHWM:")[1].split()[0]) / 2**10
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 2**20


if __name__ == "__main__":
    commands = {f.__name__: f for f in (throughput, inspect, memory, store, client, reader)}
    if len(sys.argv) < 2 or sys.argv[1] not in commands:
        sys.exit(__doc__)
    commands[sys.argv[1]](*sys.argv[2:])
