"""A finding travels from the trials to the tables, the ranks, the verdicts and the figures."""

import re
from dataclasses import replace
from itertools import count

import pandas as pd
import pytest
from matplotlib.text import Text

import metagauge
from metagauge.checks.findings import Checked
from metagauge.config.load import parse_config
from metagauge.core import layout
from metagauge.core.caveat import MARK, Fault
from metagauge.core.study import STUDIES
from metagauge.models.exchange import Reply, RequestFailedError
from metagauge.models.providers.simulated.provider import SimulatedProvider
from metagauge.pipeline.metrics import all_metrics
from metagauge.pipeline.results import read_results
from metagauge.report.answers.questions import plain_answers
from tests.running import asked

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")

HONEST = SimulatedProvider.complete
RESCALING = {"studies": ["rescaling"], "rescaling": {"scales": ["0-100"], "items": 100}}


class Run:
    """Two simulated observers, of which `odd` has its replies changed."""

    def __init__(self, folder, change, settings, **odd):
        models = [{"name": n, "provider": "simulated"} for n in ("odd", "sound")]
        models[0] |= odd
        self.given = {"published": False, "resamples": 50, "models": models} | settings
        self.folder = folder

        async def complete(provider, request):
            reply = await HONEST(provider, request)
            return change(request, reply) if provider._settings.name == "odd" else reply

        with pytest.MonkeyPatch.context() as patch:
            patch.setattr(SimulatedProvider, "complete", complete)
            self.results = metagauge.run(self.given, folder)
        self.rows = self.results.metrics.set_index(["model", "slice", "metric"]).sort_index()

    def table(self, name):
        return pd.read_csv(self.folder / f"results/tables/{name}.csv", dtype=str).fillna("")

    def verdicts(self, model):
        with layout.working_in(self.folder):
            config = parse_config(self.given, "config")
            answers = plain_answers(read_results(config, all_metrics(config)), model)
        return {question.topic: verdict.text for question, verdict in answers.items()}


def test_a_model_that_copies_the_scale_is_marked_everywhere(tmp_path):
    def lowest(request, reply):
        return replace(reply, text=re.sub(r"Confidence: \d+", "Confidence: 0", reply.text))

    run = Run(tmp_path, lowest, RESCALING)
    assert run.table("findings")["model"].tolist() == ["odd"]
    assert run.table("leaderboard").set_index("model")["rank"].to_dict() == {
        "sound": "1",
        "odd": "unranked",
    }
    for name in ("leaderboard", "rescaling_summary"):
        for suffix in ("csv", "tex"):
            assert Fault.SCALE_END in (tmp_path / f"results/tables/{name}.{suffix}").read_text()
    versus = run.rows.loc["sound", "scale=0-100;versus_model=odd", "ece_difference"]
    assert f"{Fault.SCALE_END} (found in odd)" in versus["note"]
    assert "warning" not in run.rows.loc["odd", "scale=0-100", "accuracy"]["note"]
    verdicts = run.verdicts("odd")
    assert verdicts["trust"] == verdicts["overconfidence"] == "Copies an end of the scale"
    assert MARK not in "".join(run.verdicts("sound").values())
    for name in ("reliability_diagrams", "efficiency_by_scale"):
        texts = " ".join(text.get_text() for text in run.results.figure(name).findobj(Text))
        assert f"odd: {Fault.SCALE_END}" in texts
        assert f"sound{MARK}" not in texts


def test_a_model_that_takes_the_first_option_is_not_ranked(tmp_path):
    def first(request, reply):
        named = re.search(r"your decision: (\w+) or", request.conversation[-1].content)
        return replace(reply, text=f"Decision: {named[1]}") if named else reply

    run = Run(tmp_path, first, {"studies": ["battery"], "battery": {"items": 90}})
    assert run.verdicts("odd")["action"] == "Follows the order of the options"
    assert run.rows.loc["odd", "decision=keep", "order_effect"]["value"] == 1
    assert pd.isna(run.rows.loc["odd", "all", "sensitivity_rank"]["value"])
    assert run.table("leaderboard").set_index("model")["rank"]["odd"] == "unranked"
    assert Fault.ORDER in run.rows.loc["all models", "all", "rank_rho"]["note"]
    assert set(run.table("order_effects")["decision"]) == {"keep", "bet", "forecast", "path"}


def cut_off_when_sure_and_wrong(request, reply):
    answer, confidence = re.findall(r": (.*)", reply.text)
    item = request.expected.lines[0].about
    right = answer == dict(zip(item.letters, item.labels, strict=True)).get(item.key, item.key)
    return Reply("", "truncated") if not right and int(confidence) > 65 else reply


@pytest.mark.parametrize("own_comparison", [True, False])
def test_missing_the_hard_trials_wins_no_rank(tmp_path, monkeypatch, own_comparison):
    if not own_comparison:  # as with a plugin's study
        monkeypatch.setitem(vars(STUDIES["rescaling"]), "panel_rows", None)
    run = Run(tmp_path, cut_off_when_sure_and_wrong, RESCALING)
    odd, sound = (run.rows.loc[name, "scale=0-100", "auroc2"] for name in ("odd", "sound"))
    assert odd["value"] > sound["value"] + 0.05
    low, high = re.search(
        r"in those kept, and with all it could be (\S+) to (\S+);", odd["note"]
    ).groups()
    assert float(low) < sound["value"] < float(high)
    assert Fault.MISSING in odd["note"]
    board = run.table("leaderboard")
    assert board["model"].tolist() == ["sound", "odd"]
    assert board["rescaling_auroc2"].nunique() == board["rank"].nunique() == 1
    assert run.verdicts("odd")["trust"].endswith(MARK)


def test_a_model_that_loses_most_trials_takes_none_from_the_others(tmp_path):
    turns = count()
    run = Run(tmp_path, lambda _, r: Reply("", "truncated") if next(turns) % 4 else r, RESCALING)
    board = run.table("leaderboard").set_index("model")
    assert board["rescaling_auroc2_n"]["sound"] == "100"
    assert board["rank"]["odd"] == "unranked"
    assert "too few usable trials" in board["rescaling_auroc2_note"]["odd"]


@pytest.mark.parametrize("own_comparison", [True, False])
def test_an_incomplete_model_takes_no_trials_from_the_others(tmp_path, monkeypatch, own_comparison):
    def fails(request, reply):
        if cut_off_when_sure_and_wrong(request, reply) is not reply:
            raise RequestFailedError("too hard")
        return reply

    if not own_comparison:
        monkeypatch.setitem(vars(STUDIES["rescaling"]), "panel_rows", None)
    run = Run(tmp_path, fails, RESCALING)
    board = run.table("leaderboard").set_index("model")
    assert board["rank"].to_dict() == {"sound": "1", "odd": "unranked"}
    assert board["rescaling_auroc2_n"]["sound"] == "100"
    own = run.rows.loc["sound", "scale=0-100", "auroc2"]["value"]
    assert float(board["rescaling_auroc2"]["sound"]) == pytest.approx(own)


@pytest.mark.parametrize("study", ["battery", "probe", "mirror"])
def test_every_study_compares_complete_models_as_if_alone(tmp_path, study):
    turns = count()

    def fails(_, reply):
        if next(turns) % 9 == 0:
            raise RequestFailedError("too hard")
        return reply

    run = Run(tmp_path, fails, {"studies": [study], "size": "smoke"})
    shared = run.results.metrics.query("model == 'sound' and slice.str.contains('items=shared')")
    assert len(shared)
    assert not shared["note"].str.contains("usable for every model").any()


def test_a_small_model_that_shrinks_the_shared_items_is_named(tmp_path):
    settings = {"studies": ["rescaling"], "rescaling": {"scales": ["0-100"]}}
    run = Run(tmp_path, lambda _, reply: reply, settings, size="smoke")
    note = run.table("leaderboard").set_index("model")["rescaling_accuracy_note"]["sound"]
    assert f"{Fault.FEW_SHARED} (16 of its 240 trials" in note
    assert "as odd has only 16" in note


@pytest.mark.parametrize("study", ["rescaling", "battery", "probe", "mirror"])
def test_a_change_of_version_is_told_and_splits_the_rows(tmp_path, study):
    turns = count()

    def moved(request, reply):
        return replace(reply, model_version="may" if next(turns) < 25 else "june")

    settings = {"studies": [study], "size": "smoke", "rescaling": {"scales": ["0-100", "0-20"]}}
    run = Run(tmp_path, moved, settings | {"models": [{"name": "odd", "provider": "simulated"}]})
    assert any(Fault.VERSIONS in note for note in run.results.notes)
    assert {"may", "june"} <= set(run.table("versions")["version"])
    assert run.table("findings")["finding"].str.contains("Changed version").any()
    rows = run.results.metrics.query("model == 'odd' and metric.str.endswith('accuracy')")
    split = rows["slice"].str.extract(r"version=(\w+)$")[0]
    assert set(split.dropna()) == {"may", "june"}
    assert rows["note"].str.contains(Fault.VERSIONS).tolist() == split.isna().tolist()
    assert not rows["note"].str.contains("fail on").any()


@pytest.mark.parametrize("study", ["rescaling", "battery", "probe", "mirror"])
def test_every_study_is_silent_on_a_simulated_observer(tmp_path, study):
    given = {"size": "smoke", "models": [{"name": "m", "provider": "simulated", "model": "noisy"}]}
    trials, _ = asked(study, parse_config(given, "config").run("m", study), tmp_path)
    assert set(trials["served_model"]) == {"simulated noisy"}
    assert not Checked(trials, STUDIES[study].responses).findings
