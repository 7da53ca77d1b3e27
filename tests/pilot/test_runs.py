"""`levels: auto` from the config to the metrics, and the advice on too few errors."""

import json

import pandas as pd
import pytest

import metagauge
from metagauge.config.load import parse_config, parse_excerpt
from metagauge.errors import UserError
from metagauge.items.close_calls import tables
from metagauge.models.exchange import ModelStoppedError
from metagauge.models.providers.simulated.provider import SimulatedProvider
from metagauge.report.levels import labels

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")
SKILLS = {1: 6, 2: 1.4, 3: 0.2, 4: 0.1}


def configured(model=(), **rescaling):
    observer = {"name": "m", "provider": "simulated", "levels": "auto", "level_d_prime": SKILLS}
    return {
        "studies": ["rescaling"],
        "published": False,
        "resamples": 20,
        "rescaling": {"items": 40, "scales": [[0, 100]]} | rescaling,
        "models": [observer | dict(model)],
    }


@pytest.fixture
def sent(monkeypatch):
    """Every request. The model is out of reach once it has had `sent.limit`."""

    class Requests(list):
        limit = None

    requests, complete = Requests(), SimulatedProvider.complete

    async def counted(self, request):
        if len(requests) == requests.limit:
            raise ModelStoppedError("the server is down.")
        requests.append(request)
        return await complete(self, request)

    monkeypatch.setattr(SimulatedProvider, "complete", counted)
    return requests


def test_a_pilot_is_planned_resumed_and_bought_once(tmp_path, sent):
    config = configured()
    plan = metagauge.plan(config, tmp_path).set_index("study")
    assert plan.to_send_high.to_dict() == {"pilot": 192, "rescaling": 40}
    assert not sent and not list(tmp_path.iterdir())

    sent.limit = 60
    results = metagauge.run(config, tmp_path)
    assert "its pilot chose no level: the server is down." in results.incomplete[0]
    assert set(results.trials.status) == {"failed"}

    sent.limit = None
    results = metagauge.run(config, tmp_path)
    assert not results.incomplete and set(results.trials.level) == {2}
    assert len(sent) == 192 + 40
    piloted = {request.expected.lines[0].about.question for request in sent[:192]}
    assert len(piloted) == 192 and not piloted & set(results.trials.question)
    assert json.loads((tmp_path / "data/processed/pilots/m.json").read_text())["levels"] == [2]

    usage = pd.read_csv(tmp_path / "results/tables/usage.csv", index_col="study")
    assert usage.replies.to_dict() == {"pilot": 192, "rescaling": 40, "all": 232}
    assert set(usage.label) == {"m, level 2"}
    assert not metagauge.plan(config, tmp_path).to_send_high.any()
    metagauge.run(configured({"levels": [2]}), tmp_path)
    assert len(sent) == 192 + 40


def own_questions(folder, rows):
    lines = (f"What is {n} + 1?,{n + 1}" for n in range(rows))
    (folder / "own.csv").write_text("\n".join(("question,answer", *lines)))
    return {"questions": str(folder / "own.csv"), "items": None}


def test_no_pilot_is_bought_where_no_item_depends_on_the_level(tmp_path, sent):
    metagauge.run(configured(**own_questions(tmp_path, 5)), tmp_path)
    assert len(sent) == 5


def test_a_changed_table_stops_the_pilot_before_it_sends(tmp_path, sent, monkeypatch):
    monkeypatch.setattr(tables, "TABLES", [tables.WORDS._replace(sha256="")])
    with pytest.raises(UserError, match="pip install"):
        metagauge.run(configured(), tmp_path)
    assert not sent


def test_auto_survives_the_way_to_a_job_and_a_mistake_names_it():
    config = parse_config(configured(), "config")
    assert parse_excerpt(config.excerpt([], ["m"], ["rescaling"])).models["m"].auto_levels
    for wrong in ("automatic", 7):
        with pytest.raises(UserError, match="levels: should be `auto`, or a list"):
            parse_config(configured({"levels": wrong}), "config")


def advice(folder, levels, **rescaling):
    model = {"levels": levels, "d_prime": 6, "level_d_prime": {}}
    (note,) = (n for n in metagauge.run(configured(model, **rescaling), folder).notes if "few" in n)
    return note


def test_advice_on_too_few_errors_can_be_followed(tmp_path):
    assert advice(tmp_path, [1]).endswith(
        "10 errors would take at least 134 such items: set `items: 134` under `rescaling`."
        " For harder items, set this model's `levels` to [2]."
    )
    assert advice(tmp_path, [8]).endswith("set `items: 134` under `rescaling`.")
    assert advice(tmp_path, [1], **own_questions(tmp_path, 30)).endswith("own.csv.")


def test_models_at_different_levels_are_marked_and_not_tested_in_pairs(tmp_path):
    config = configured(items=160)
    config["models"] = [
        {"name": name, "provider": "simulated", "levels": [level], "d_prime": d_prime}
        for name, level, d_prime in (("small", 2, 1.3), ("large", 7, 1.3), ("bored", 1, 3.6))
    ]
    metrics = metagauge.run(config, tmp_path).metrics
    board = pd.read_csv(tmp_path / "results/tables/leaderboard.csv", index_col="model")
    assert board.label["large"] == "large, level 7"
    notes = board.rescaling_auroc2_note
    accuracy = board.rescaling_accuracy
    assert f"at matched accuracy: {accuracy['large']:.0%} at level 7" in notes["large"]
    assert f"accuracy not matched: {accuracy['bored']:.0%} at level 1" in notes["bored"]
    assert board["rank"].to_dict() == {"small": "1 to 2", "large": "1 to 2", "bored": "unranked"}
    paired = metrics[metrics.slice.str.contains("versus_model")]
    assert len(paired) and paired.value.isna().all()
    by_doubt = metrics[metrics.slice.str.contains("doubt=") & (metrics.metric == "accuracy")]
    assert set(by_doubt.model) == {"large"} and len(by_doubt) == 3 and by_doubt.n.sum() == 160


def test_mirror_gives_its_profile_by_level_and_by_doubt(tmp_path):
    config = configured({"levels": [6, 8]}) | {"studies": ["mirror"]}
    config["mirror"] = {"experiments": [1], "questions": 64}
    metrics = metagauge.run(config, tmp_path).metrics
    counts = metrics[metrics.metric == "natural_accuracy"].set_index("slice").n
    assert counts["level=6"] == counts["level=8"] == 32
    assert counts.filter(like="doubt=").sum() == 64


def test_only_the_models_off_the_usual_level_are_marked():
    levels = {"a": [1], "b": [1], "c": [1, 2]}
    models = [{"name": n, "provider": "simulated", "levels": each} for n, each in levels.items()]
    assert labels(parse_config({"models": models}, "config")) == {"c": "c, levels 1-2"}
