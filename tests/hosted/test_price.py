"""The likely cost, the sample that narrows it, and the price of precision."""

import random
import re

import numpy as np
import pytest
import yaml
from typer.testing import CliRunner

import metagauge
from metagauge.cli import app
from metagauge.config.load import parse_config
from metagauge.core.study import STUDIES
from metagauge.errors import UserError
from metagauge.pipeline.plan import make_plan, plan_table
from metagauge.stats.discrimination import auroc2
from metagauge.stats.sample_size import assumed_counts, expected_width, trials_for_width
from tests.hosted.server import Answer, chat, error, guess
from tests.hosted.test_plan import PRICES, fill
from tests.hosted.test_workflow import configure


@pytest.fixture(autouse=True)
def _in_scratch(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def plan(*arguments):
    result = CliRunner().invoke(app, ["plan", *arguments], catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return " ".join(result.output.split())


def test_before_any_reply_a_likely_cost_comes_with_its_assumption(server, tmp_path):
    low = {"prices": PRICES, "reasoning_effort": "low"}
    config = configure(tmp_path, items=100, m=(server, low), b=(server, low | {"batch": True}))
    direct, batched = plan_table(config).itertuples()
    assert direct.cost_low < direct.cost_likely < direct.cost_high
    assert direct.cost_likely - direct.cost_low == pytest.approx(100 * 500 * 30 / 1e6)
    assert batched.cost_likely == pytest.approx(direct.cost_likely / 2)
    text = plan()
    assert f"likely {1.5 * direct.cost_likely:.2f}" in text
    assert "500 for m, b" in text
    assert "`metagauge plan --sample 20`" in text
    assert server.count == 0


def test_a_sample_narrows_the_cost_and_the_run_reuses_it(server, tmp_path):
    def respond(call):
        answer = guess(call)
        later = len(call.body["messages"]) > 2
        written = random.Random(call.content).randint(20, 80) if later else 700
        answer.body["usage"] = {
            "prompt_tokens": len(call.content) // 3,
            "completion_tokens": written,
        }
        return answer

    server.respond = respond
    changes = {"prices": PRICES, "confidence_turn": "second"}
    config = configure(tmp_path, items=100, m=(server, changes | {"batch": True}))
    assert "m: 20 requests sent" in plan("--sample", "20")
    config = configure(tmp_path, items=100, m=(server, changes))
    (before,) = make_plan(config)
    cost, sampled = before.cost(before.total), before.model.cost(before.spent())
    fill(config)
    assert server.count == len({call.content for call in server.calls}) == 200
    rest = before.model.cost(before.spent()) - sampled
    assert cost.low < rest < cost.high < 3 * cost.low
    assert cost.likely == pytest.approx(rest, rel=0.05)


def test_a_sample_holds_only_requests_that_each_study_goes_on_to_make(server, tmp_path):
    model = {"name": "m", "provider": "openai", "model": "x", "base_url": server.url}
    given = {"size": "smoke", "studies": list(STUDIES), "models": [model]}
    (tmp_path / "config.yaml").write_text(yaml.safe_dump(given))
    plan("--sample", "18")
    (after,) = make_plan(parse_config(given, "test"))
    assert server.count == 18 <= after.total.stored
    assert all(entry.stored for entry in after.entries)


def test_a_sample_keeps_to_the_budget_and_names_a_failure(server, tmp_path):
    configure(tmp_path, m=(server, {"prices": PRICES, "budget": 0.001}))
    with pytest.raises(UserError, match="raise `budget`"):
        plan("--sample", "9")
    assert server.count == 2
    configure(tmp_path, m=(server, {}))
    server.script(error(401))
    with pytest.raises(UserError, match="TEST_KEY was rejected"):
        plan("--sample", "9")


def test_the_config_is_changed_as_for_a_run(server, tmp_path):
    configure(tmp_path, m=(server, {}))
    (tmp_path / "more.yaml").write_text("rescaling: {items: 30, extra_scales: [0-5]}")
    assert "m rescaling 0 60 " in plan("--configfile", "more.yaml")
    changed = ["--config", "seed=2", "rescaling={items: 7}", "--configfile", "more.yaml"]
    assert "m rescaling 0 14 " in plan(*changed, "--width", "0.2")
    for wrong, words in [("--config=size", "KEY=VALUE"), ("--configfile=no.yaml", "no such file")]:
        with pytest.raises(UserError, match=words):
            plan(wrong)


def test_a_stated_width_is_priced_in_items_and_money(server, tmp_path):
    config = configure(tmp_path, items=100, m=(server, {"prices": PRICES}))
    (row,) = plan_table(config, width=0.15).itertuples()
    assert re.search(
        rf"100 items.* about {row.auroc2_width:.2f} wide, assuming 75%.* 0.15 takes about"
        rf" {row.items_for_width} items, with {row.cost_for_width:.2f} still",
        plan("--width", "0.15"),
    )
    (larger,) = plan_table(
        configure(tmp_path, items=row.items_for_width, m=(server, {"prices": PRICES}))
    ).itertuples()
    assert larger.auroc2_width == pytest.approx(0.15, abs=0.001)
    assert larger.cost_likely == pytest.approx(row.cost_for_width, rel=0.05)


def test_no_width_is_given_for_too_few_items_or_for_a_part_of_them(server, tmp_path, monkeypatch):
    monkeypatch.setenv("METAGAUGE_SOURCES", str(tmp_path))
    configure(tmp_path, items=3, m=(server, {}))
    assert "too few items (3) to measure AUROC2" in plan()
    partly = plan("--config", "rescaling={items: 40, datasets: [generated, mmlu]}")
    assert "NOT counted" in partly
    assert "AUROC2" not in partly


def test_the_width_foreseen_from_stored_answers_is_that_of_the_run(tmp_path):
    def config(items):
        models = [{"name": "m", "provider": "simulated", "model": "noisy"}]
        usual = {"studies": ["rescaling"], "published": False, "resamples": 500, "models": models}
        return usual | {"rescaling": {"items": items, "scales": ["0-100"]}}

    fill(parse_config(config(150), "test"))
    foreseen = metagauge.plan(config(500))["auroc2_width"].item()
    found = metagauge.run(config(500)).metrics.query("metric == 'auroc2'").iloc[0]
    assert foreseen == pytest.approx(found.ci_high - found.ci_low, rel=0.2)


@pytest.mark.parametrize(("accuracy", "truth"), [(0.75, 0.7), (0.9, 0.85), (0.5, 0.55)])
def test_the_width_is_the_spread_of_simulated_runs(accuracy, truth):
    shares = assumed_counts(accuracy, truth)
    trials = trials_for_width(shares, 0.05)
    runs = np.random.default_rng(0).multinomial(trials, shares.ravel(), 4000)
    values = auroc2(runs.T.reshape(2, 1, -1, 4000).astype(float))
    assert np.ptp(np.quantile(values, [0.025, 0.975])) == pytest.approx(0.05, rel=0.07)
    assert values.mean() == pytest.approx(truth, abs=0.01)
    assert expected_width(shares, trials - 1) > 0.05


def test_the_plan_and_the_table_say_when_a_cost_is_estimated(server, tmp_path):
    server.script(Answer(chat("Answer: A\nConfidence: 5")), Answer(chat("B") | {"usage": None}))
    configure(tmp_path, m=(server, {"prices": {"input": 0, "output": 1e4}, "max_tokens": 100}))
    metagauge.run()
    row = (tmp_path / "results/tables/usage.csv").read_text().splitlines()[1]
    assert row.endswith(",9.1,cost estimated: no token counts for 9 of the replies")
    assert "9.10 spent so far. That is an estimate on the safe side: 9 of" in plan()
