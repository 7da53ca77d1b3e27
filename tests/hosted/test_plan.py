import asyncio
import re
from pathlib import Path

import pytest

from metagauge.commands.plan import show_plan
from metagauge.config.load import load_config, parse_config
from metagauge.core.study import DEFAULT_STUDIES
from metagauge.pipeline import progress
from metagauge.pipeline.items import make_items
from metagauge.pipeline.plan import make_plan
from metagauge.pipeline.query import ask_model, query
from metagauge.pipeline.retries import retry_count
from tests.hosted.client import question
from tests.hosted.server import error, guess
from tests.hosted.test_session import EXPECTED
from tests.hosted.test_spending import using
from tests.hosted.test_workflow import configure

PRICES = {"input": 2, "output": 30}


@pytest.fixture(autouse=True)
def _in_scratch(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def fill(config, study="rescaling"):
    query(config, "m", study, make_items(config, "m", study))


def test_the_plan_counts_later_turns_and_sends_and_writes_nothing(server, tmp_path, capsys):
    configure(tmp_path, m=(server, {"confidence_turn": "second", "repeats": 3}))
    show_plan([])
    assert re.search(r"m +rescaling +0 +60 .* no prices", capsys.readouterr().out)
    assert server.count == 0
    assert [path.name for path in tmp_path.iterdir()] == ["config.yaml"]


def test_stored_replies_are_left_out_and_calibrate_the_cost(server, tmp_path, capsys):
    fill(configure(tmp_path, items=20, m=(server, {})))
    (model,) = make_plan(configure(tmp_path, items=60, m=(server, {"prices": PRICES})))
    (entry,) = model.entries
    assert (entry.stored, entry.to_send, entry.output_tokens) == (20, (40,) * 3, (400,) * 3)
    assert model.cost(entry).low == pytest.approx(40 * (100 * 2 + 10 * 30) / 1e6, rel=0.2)
    assert model.model.cost(model.spent()) == pytest.approx(0.01)
    fill(load_config())
    assert server.count == 60
    show_plan([])
    assert "Nothing to send" in capsys.readouterr().out


@pytest.mark.parametrize("study", DEFAULT_STUDIES)
def test_a_run_sends_what_the_plan_bounds(study):
    given = {
        "size": "smoke",
        "studies": [study],
        "models": [{"name": "m", "provider": "simulated"}],
    }
    config = parse_config(given, "test")
    (before,) = make_plan(config)[0].entries
    fill(config, study)
    (after,) = make_plan(config)[0].entries
    assert before.to_send.low <= after.stored <= before.to_send.high
    assert (before.stored, after.to_send) == (0, (0, 0, 0))


def test_a_long_query_writes_plain_lines_of_progress(server, tmp_path, monkeypatch, capsys):
    for name in ("QUIET_SECONDS", "TICK_SECONDS", "LINE_SECONDS"):
        monkeypatch.setattr(progress, name, 0.05)
    fill(configure(tmp_path, items=5, m=(server, {})))
    capsys.readouterr()
    server.respond = lambda call: guess(call, 0.08)
    fill(configure(tmp_path, items=15, m=(server, {"prices": PRICES})))
    *lines, last = capsys.readouterr().err.splitlines()
    assert re.fullmatch(r"m, rescaling: \d+/10, [\d.]+/s, [\d.]+ spent, [\d:]+ left", lines[-1])
    assert re.fullmatch(r"m, rescaling: 10 replies in [\d:]+, 0.0050 spent", last)


def test_models_on_one_account_share_its_lowest_limit(server, tmp_path):
    config = configure(
        tmp_path,
        a=(server, {"requests_per_minute": 30}),
        b=(server, {}),
        c=(server, {"api_key_env": "ANOTHER_KEY"}),
    )
    assert [model.requests_per_minute for model in config.models.values()] == [30, 30, None]
    assert '"requests_per_minute": 30' in config.excerpt([], ["b"], [])


def test_the_papers_panels_are_a_valid_config():
    config = load_config(Path(__file__).parents[2] / "examples/paper_panels.yaml")
    assert {model.provider for model in config.models.values()} == {"openai", "anthropic", "gemini"}


@pytest.mark.parametrize("study", DEFAULT_STUDIES)
def test_every_study_resumes_after_failures_and_buys_nothing_twice(server, tmp_path, study):
    model = {"name": "m", "provider": "openai", "model": "x", "base_url": server.url}
    config = parse_config({"size": "smoke", "studies": [study], "models": [model]}, "test")
    server.respond = lambda call: guess(call) if call.number % 5 else error(400)
    fill(config, study)
    assert retry_count("m", study) == 1
    bought = [call.content for call in server.calls if call.number % 5]
    server.respond, server.calls = guess, []
    fill(config, study)
    assert retry_count("m", study) == 1
    assert not set(bought) & {call.content for call in server.calls}
    assert make_plan(config)[0].total.to_send == (0, 0, 0)


@pytest.mark.parametrize(("cap", "likely"), [(64_000, 32_000), (20_000, 20_000), (None, 16_000)])
def test_a_repair_is_priced_by_where_the_reply_was_cut_off(server, tmp_path, capsys, cap, likely):
    server.respond = lambda call: using(16_000, finish="length") if call.number < 3 else guess(call)
    fill(configure(tmp_path, items=20, m=(server, {})))
    repair = {"prices": PRICES, "redo_unusable": True, "redo_max_tokens": cap}
    (entry,) = make_plan(configure(tmp_path, items=25, m=(server, repair)))[0].entries
    assert entry.output_tokens == (8 * 10, 5 * 10 + 3 * (cap or 16_000), 5 * 10 + 3 * likely)
    show_plan([])
    assert "truncated replies to ask again: 3." in capsys.readouterr().out


def test_the_last_line_counts_the_replies_that_arrive_after_an_interrupt(server, tmp_path, capsys):
    settings = configure(tmp_path, m=(server, {"prices": PRICES})).models["m"]
    server.respond = lambda call: guess(call, 0.2)

    async def interrupted(session):
        asking = asyncio.create_task(session.ask(question(0), EXPECTED))
        while not server.count:
            await asyncio.sleep(0.002)
        asking.cancel()
        raise asyncio.CancelledError

    with pytest.raises(asyncio.CancelledError):
        asyncio.run(ask_model(settings, {}, "m", interrupted))
    assert re.search(r"m: 1 replies in [\d:]+, 0.0005 spent", capsys.readouterr().err)
