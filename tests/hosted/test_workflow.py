"""The promises about paid replies, through `metagauge run` itself."""

import hashlib
import os
import random
import signal
import subprocess
import sys
from collections import Counter

import pytest
import yaml

from metagauge.commands.run import snakefile
from metagauge.config.load import parse_config
from metagauge.core import layout
from metagauge.models.store.replies import ReplyStore
from metagauge.pipeline import lifeline
from metagauge.pipeline.items import make_items
from metagauge.pipeline.query import query
from tests.hosted.client import KEY
from tests.hosted.server import Answer, Server, chat, error, guess

# Tests started in a shell's background would pass on an ignored SIGINT.
AS_IN_A_TERMINAL = "import signal; signal.signal(signal.SIGINT, signal.default_int_handler)"
COMMAND = [sys.executable, "-c", f"{AS_IN_A_TERMINAL}; from metagauge.cli import main; main()"]
HANG = Answer(behaviour="hang")


def configure(folder, items=10, **models):
    usual = {"provider": "openai", "model": "x", "api_key_env": "TEST_KEY", "concurrency": 1}
    config = {
        "studies": ["rescaling"],
        "published": False,
        "resamples": 50,
        "rescaling": {"items": items, "scales": ["0-100"]},
        "models": [
            {**usual, "name": name, "base_url": server.url, **changes}
            for name, (server, changes) in models.items()
        ],
    }
    folder.mkdir(exist_ok=True)
    (folder / "config.yaml").write_text(yaml.safe_dump(config))
    return parse_config(config, "config.yaml")


@pytest.fixture
def start(tmp_path):
    started = []

    def begin(*arguments, program=(*COMMAND, "run")):
        options = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
        command = [*program, *arguments]
        started.append(subprocess.Popen(command, cwd=tmp_path, start_new_session=True, **options))
        return started[-1]

    yield begin
    for process in started:
        if process.poll() is None:
            os.killpg(process.pid, signal.SIGKILL)


@pytest.fixture
def run(start):
    def finish(*arguments, succeeds=True):
        process = start(*arguments)
        output, _ = process.communicate(timeout=600)
        assert (process.returncode == 0) == succeeds, output
        return output

    return finish


def stored(folder, name="m"):
    return ReplyStore(folder / layout.STORES / name, read_only=True).usage()["output_tokens"] // 10


def test_killed_after_six_of_ten_then_failing_then_four_requests(server, tmp_path, start, run):
    configure(tmp_path, m=(server, {}))
    server.respond = lambda call: guess(call) if call.number < 6 else HANG
    first = start("query")
    server.wait_for(7)
    os.killpg(first.pid, signal.SIGKILL)
    first.communicate()
    assert list((tmp_path / ".snakemake/locks").iterdir())

    server.script(error(429, type="insufficient_quota"))
    assert "billing" in run("query", succeeds=False).splitlines()[-2]
    assert server.count == 8

    server.respond = guess
    run("query")
    assert (server.count, stored(tmp_path)) == (8 + 4, 10)
    assert "Nothing to be done" in run("query")


def test_a_bad_key_blocks_no_other_model_and_costs_no_reply(server, tmp_path, run):
    server.respond = lambda call: guess(call) if call.number < 5 else error(401, f"Bad {KEY}")
    with Server() as other:
        configure(tmp_path, m=(server, {}), other=(other, {}))
        output = run("results/tables/metrics.csv", succeeds=False)
        assert "m is incomplete in rescaling: The key in TEST_KEY was rejected" in output
        assert ",other," in (tmp_path / "results/tables/metrics.csv").read_text()
        assert (server.count, other.count) == (6, 10)
    assert KEY not in output
    assert not [p for p in tmp_path.rglob("*") if p.is_file() and KEY.encode() in p.read_bytes()]

    configure(tmp_path, m=(server, {}))
    server.respond = guess
    run("query")
    assert server.count == 6 + 5
    run("query", "--forceall")
    run("--delete-all-output")
    configure(tmp_path, items=12, m=(server, {}))
    run("query")
    assert server.count == 6 + 5 + 2


def test_ctrl_c_waits_for_the_replies_in_flight(server, tmp_path, start, run):
    configure(tmp_path, m=(server, {"concurrency": 3}))
    server.respond = lambda call: guess(call, 2.0)
    first = start("query")
    server.wait_for(3)
    os.killpg(first.pid, signal.SIGINT)
    output, _ = first.communicate(timeout=120)
    assert first.returncode != 0
    assert "Every reply that arrived is kept" in output
    assert "Traceback" not in output
    assert stored(tmp_path) == server.count < 10
    server.respond = guess
    run("query")
    assert server.count == 10


def test_a_query_ends_with_its_run_and_a_live_run_keeps_its_lock(server, tmp_path, start, run):
    configure(tmp_path, items=1000, m=(server, {}))
    server.respond = lambda call: guess(call, 0.5)
    first = start("query")
    server.wait_for(1)
    assert "lock" in run("query", succeeds=False)
    server.wait_for(10)
    first.kill()
    output, _ = first.communicate(timeout=120)  # returns once the orphaned job has ended too
    assert stored(tmp_path) == server.count < 1000
    assert "m, rescaling: " in output
    assert "\r" not in output


BARE = (sys.executable, "-m", "snakemake", "--snakefile", snakefile(), "--cores", "1", "--no-hooks")


@pytest.mark.parametrize(
    ("program", "kill"), [((*COMMAND, "run"), os.kill), (BARE, os.kill), (BARE, os.killpg)]
)
def test_sigterm_stops_the_sending_and_keeps_what_was_in_flight(
    server, tmp_path, start, program, kill
):
    configure(tmp_path, items=400, m=(server, {"concurrency": 4}))
    server.respond = lambda call: guess(call, 1.5)
    process = start("query", program=program)
    server.wait_for(4)
    kill(process.pid, signal.SIGTERM)
    at_the_signal = server.count
    output, _ = process.communicate(timeout=120)
    assert process.returncode != 0
    assert "Every reply that arrived is kept" in output
    assert "Traceback" not in output
    assert program == BARE or "RuleException" not in output
    assert stored(tmp_path) == server.count <= at_the_signal + 4


def test_a_job_that_starts_after_its_run_has_died_sends_nothing(server, tmp_path, monkeypatch):
    hold = "from metagauge.pipeline.lifeline import *; LOCKS.mkdir(parents=True); hold_lifeline()"
    code = f"{hold}; print(os.environ[VARIABLE], flush=True); input()"
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen([sys.executable, "-c", code], cwd=tmp_path, **pipes) as holder:
        monkeypatch.setenv(lifeline.VARIABLE, holder.stdout.readline().strip())
        assert not lifeline.run_is_over()
        holder.kill()
    monkeypatch.chdir(tmp_path)
    config = configure(tmp_path, m=(server, {}))
    with pytest.raises(SystemExit):
        query(config, "m", "rescaling", make_items(config, "m", "rescaling"))
    assert server.count == 0


def test_one_request_in_five_failing_gives_the_same_tables(server, tmp_path, run):
    faults = [
        error(500),
        error(529),
        error(429, headers={"retry-after-ms": "20"}),
        Answer({"choices": None, "error": {"code": 429}}),
        Answer(b"<html>"),
        Answer(behaviour="drop"),
        Answer(chat("Answer: A\nConfidence: 1"), behaviour="cut"),
        Answer(chat("Answer: A\nConfidence: 1", "aborted")),
    ]
    attempts = Counter()

    def faulty(call):
        attempts[call.content] += 1
        draw = random.Random(hashlib.sha256(call.content).hexdigest() + str(attempts[call.content]))
        return draw.choice(faults) if draw.random() < 0.2 else guess(call)

    design = {"concurrency": 16, "confidence_turn": "second"}
    with Server(faulty) as unreliable:
        configure(tmp_path, items=100, clean=(server, design), faulty=(unreliable, design))
        run("results/tables/metrics.csv")
    assert server.count == 200
    assert unreliable.count > 230
    rows = (tmp_path / "results/tables/metrics.csv").read_text().splitlines()
    clean, disturbed = (
        [
            row.replace(f",{name},", ",")
            for row in rows
            if f",{name}," in row and "versus" not in row
        ]
        for name in ("clean", "faulty")
    )
    assert any(",auroc2,0." in row for row in clean)
    assert clean == disturbed
