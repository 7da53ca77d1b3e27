"""A batched study gives the tables of a direct one, however often it is killed."""

import os
import shutil
import signal
import subprocess
import sys
from contextlib import contextmanager, suppress

import pandas as pd
import pytest
import yaml

import metagauge
from metagauge.config.load import parse_config
from metagauge.core import layout
from metagauge.core.study import STUDIES
from metagauge.models.providers.hosted.batches.client import Client
from metagauge.models.providers.hosted.batches.ledger import Ledger
from metagauge.models.store.replies import ReplyStore
from metagauge.pipeline.items import make_items
from metagauge.pipeline.retries import retry_count
from metagauge.pipeline.run_summary import RunSummary
from metagauge.pipeline.runner import run_protocol
from tests.batches.client import FORMS, PRICES, VENDORS, leave_pending, model, pending, settings
from tests.batches.replies import conversation, reply_body

GENERAL = {"size": "smoke", "published": False, "resamples": 50}
TWO_TURNS = {"studies": ["rescaling"], "rescaling": {"items": 6, "scales": ["0-100", "0-5"]}}


class KilledError(Exception):
    pass


def two_turns(server, form, **changes):
    subject = settings(server, form, confidence_turn="second", prices=PRICES, **changes)
    return GENERAL | TWO_TURNS | {"models": [subject]}


def trials_of(given, stores, items=None):
    config = parse_config(given, "config")
    (study,) = config.studies
    items = items or make_items(config, "m", study)
    return run_protocol(config, "m", study, items, True, stores)[0], items


def tables(folder):
    found = sorted((folder / "results/tables").glob("*.csv"))
    assert len(found) > 3
    return {path.name: path.read_text() for path in found if path.stem != "usage"}


def cost(folder):
    return pd.read_csv(folder / "results/tables/usage.csv")["cost"].iloc[0]


@contextmanager
def killed_at(number, stores, remains, monkeypatch):
    """Before and after each call, write and deletion is a step. At that one, what is on disk is
    copied to `remains`, which so gains nothing from the cleaning up that an exception allows."""
    steps = []

    def step(name):
        steps.append(name)
        if len(steps) == number:
            shutil.copytree(stores, remains)
            raise KilledError

    def watched(function):
        def call(*arguments, **named):
            step(function.__name__)
            result = function(*arguments, **named)
            step(function.__name__)
            return result

        return call

    async def once(*arguments, call=Client._once, **named):
        step("call")
        answer = await call(*arguments, **named)
        step("call")
        return answer

    def put(self, *arguments, call=ReplyStore.put):
        call(self, *arguments)
        if steps[-2:] != ["put", "put"]:
            step("put")

    with monkeypatch.context() as patch, suppress(KilledError):
        patch.setattr(Client, "_once", once)
        patch.setattr(ReplyStore, "put", put)
        for name in ("write", "remove", "tidy"):
            patch.setattr(Ledger, name, watched(getattr(Ledger, name)))
        yield steps


@pytest.mark.parametrize("form", VENDORS)
def test_killed_at_each_step_the_trials_are_the_same(server, tmp_path, form, monkeypatch):
    direct, items = trials_of(two_turns(server, form, batch=False), tmp_path / "direct")
    needed, config = server.bought.copy(), two_turns(server, form)
    assert needed.total() == 18
    server.looks = 0
    with killed_at(0, None, None, monkeypatch) as steps:
        trials_of(config, tmp_path / "whole", items)
    assert set(steps) == {"call", "write", "put", "remove", "tidy"}

    for number in range(len(steps) // 2, len(steps) + 1):  # the life of the second turn's batch
        server.bought.clear()
        stores, remains = tmp_path / f"killed-{number}", tmp_path / f"remains-{number}"
        with killed_at(number, stores, remains, monkeypatch):
            trials_of(config, stores, items)
        assert remains.exists()
        assert trials_of(config, remains, items)[0] == direct, number
        assert server.bought == needed, number
        with ReplyStore(remains / "m", read_only=True) as store:
            assert store.usage()["batch_output_tokens"] == 180, number
        assert not Ledger(remains / "m").pending()


@pytest.mark.parametrize("form", FORMS)
def test_the_tables_are_the_same_at_half_the_cost(server, tmp_path, form):
    metagauge.run(two_turns(server, form, batch=False), tmp_path / "direct")
    direct = server.direct
    assert not metagauge.run(two_turns(server, form), tmp_path / "batched").incomplete
    assert ([batch.size for batch in server.batches], server.direct) == ([6, 12], direct)
    assert tables(tmp_path / "batched") == tables(tmp_path / "direct")
    assert cost(tmp_path / "batched") == pytest.approx(cost(tmp_path / "direct") / 2)


@pytest.mark.parametrize("study", STUDIES)
def test_every_study_takes_as_many_rounds_as_it_has_turns(server, tmp_path, study):
    config = GENERAL | {"studies": [study]}
    subject = settings(server, "anthropic", concurrency=16)
    batched, items = trials_of(config | {"models": [subject]}, tmp_path / "batched")
    bought = server.bought.copy()
    turns = max(len(messages) // 2 for _, _, messages in bought)
    # MIRROR's tasks begin only once its profile is known, and its calculator after that.
    assert turns <= len(server.batches) <= max(turns, 4 if study == "mirror" else 0)
    server.bought.clear()
    config["models"] = [subject | {"batch": False}]
    assert trials_of(config, tmp_path / "direct", items)[0] == batched
    assert server.bought == bought


def test_studies_wait_side_by_side(server, tmp_path):
    def end_once_both_have_ordered(step):
        server.held = len(server.batches) < 2 and len(server.steps) < 20

    server.after = end_once_both_have_ordered
    config = two_turns(server, "openai") | {"studies": ["rescaling", "probe"]}
    assert not metagauge.run(config, tmp_path).incomplete
    assert server.steps[: server.steps.index("results")].count("create") == 2


def test_a_resolver_is_asked_by_batch_for_a_model_that_is_not(server, tmp_path):
    subject = {"name": "m", "provider": "simulated"}
    resolver = settings(server, "gemini", name="helper", studies=[])
    config = GENERAL | {"studies": ["mirror"], "mirror": {"resolver": "helper", "experiments": [9]}}
    batched, items = trials_of(config | {"models": [subject, resolver]}, tmp_path / "batched")
    assert (len(server.batches), server.direct) == (1, 0)
    config["models"] = [subject, resolver | {"batch": False}]
    assert trials_of(config, tmp_path / "direct", items)[0] == batched
    assert server.direct == server.batches[0].size


def test_a_judge_is_asked_by_batch(server, tmp_path):
    def respond(form, body):
        asked = conversation(form, body)[-1]
        judged = "Verdict: right" if "France" in asked else "Verdict: wrong"
        text = judged if body["model"] == "judge" else "Answer: the big one\nConfidence: 4"
        return 200, reply_body(form, body, text)

    server.respond = respond
    questions = tmp_path / "capitals.csv"
    questions.write_text("question,answer\nCapital of France?,Paris\nCapital of Peru?,Lima\n")
    config = two_turns(server, "openai") | {"judge": "judge"}
    config["models"].append(settings(server, "anthropic", name="judge", model="judge", studies=[]))
    config["rescaling"] = {"questions": [str(questions)], "scales": ["0-5"]}
    trials, _ = trials_of(config, tmp_path)
    assert sorted((t.graded_by, t.correct) for t in trials) == [("judge", False), ("judge", True)]
    rounds = [(batch.vendor, batch.size) for batch in server.batches]
    assert (sorted(rounds), server.direct) == ([("anthropic", 2), ("openai", 2), ("openai", 2)], 0)


def test_a_batch_that_is_no_longer_needed_is_named_and_collected_later(server, tmp_path):
    server.held = True
    leave_pending(server, model(server, "openai"), tmp_path / layout.STORES)
    config = two_turns(server, "openai", batch=False)
    with pytest.warns(UserWarning, match=r"6 requests are pending in 1 batch \(batch_0\)"):
        metagauge.run(config, tmp_path)
    with layout.working_in(tmp_path):
        RunSummary(parse_config(config, "config")).after_success()
        assert retry_count("m", "rescaling") == 1
    server.held = False
    trials_of(config, tmp_path / layout.STORES)
    assert not pending(tmp_path / layout.STORES)


def test_a_workflow_that_is_killed_picks_its_batches_up(server, tmp_path):
    config = two_turns(server, "anthropic") | {"studies": ["rescaling", "probe"]}
    (tmp_path / "config.yaml").write_text(yaml.safe_dump(config))
    command = [sys.executable, "-c", "from metagauge.cli import main; main()", "run", "query"]
    command += ["--cores", "1"]

    def kill_before_the_second_id_arrives(step):
        if step == "create" and len(server.batches) == 2:
            os.killpg(first.pid, signal.SIGKILL)

    server.held, server.after = True, kill_before_the_second_id_arrives
    with subprocess.Popen(command, cwd=tmp_path, start_new_session=True) as first:
        try:
            assert first.wait(timeout=300) == -signal.SIGKILL
        finally:
            with suppress(ProcessLookupError):
                os.killpg(first.pid, signal.SIGKILL)
    ordered = Ledger(tmp_path / layout.STORES / "m").pending()
    assert [batch.id for batch in ordered] == ["msgbatch_0", None]

    server.held = False
    subprocess.run(command, cwd=tmp_path, check=True, timeout=600)
    assert (len(server.batches), server.direct, server.bought_twice) == (4, 0, [])
    assert not metagauge.run(config, tmp_path).incomplete
    assert len(server.batches) == 4
