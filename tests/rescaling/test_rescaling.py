"""The study on observers whose behaviour is known."""

import numpy as np
import pandas as pd
import pytest

from metagauge.config.load import parse_config
from metagauge.core.metric_table import MetricTable
from metagauge.pipeline.items import make_items, write_items
from metagauge.pipeline.runner import run_protocol
from metagauge.pipeline.trial_files import trials_frame
from metagauge.pipeline.trials import make_trials
from metagauge.plotting.saving import save_figure
from metagauge.plotting.style import Style
from metagauge.studies.analysis_data import CrossModelData, FigureInputs
from metagauge.studies.rescaling.metrics import model_rows, panel_rows
from metagauge.studies.rescaling.study import STUDY
from tests.exported import exported, read_back, table


@pytest.fixture(autouse=True)
def in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def configured(*models, **section):
    entries = [{"name": f"m{n}", "provider": "simulated"} | m for n, m in enumerate(models)]
    section = {"scales": ["0-100", "0-20"], "items": 240} | section
    given = {"studies": ["rescaling"], "resamples": 200, "rescaling": section, "models": entries}
    return parse_config(given, "test")


def trials_of(config, model="m0", send=True):
    rows, tally = run_protocol(
        config, model, "rescaling", make_items(config, model, "rescaling"), send
    )
    return trials_frame(rows, "rescaling", "simulated", model, "same"), tally


def measured(config, send=True):
    rows = model_rows(trials_of(config, send=send)[0], config.run("m0", "rescaling"))
    return {(row.metric, str(row.slice)): row.estimate for row in rows}


def test_an_ideal_observer_is_efficient_and_calibrated():
    found = measured(configured({"model": "ideal"}, items=1600))
    for metric, truth in {"m_ratio": 1, "d_prime": 1.5, "overconfidence": 0}.items():
        estimate = found[metric, "scale=0-100"]
        assert abs(estimate.value - truth) < 0.75 * (estimate.ci_high - estimate.ci_low)
    assert found["auroc2_p_holm", "scale=0-20;versus=0-100"].n == 1600
    assert abs(found["auroc2_difference", "scale=0-100;rounded_onto=0-20"].value) < 0.01


def test_each_observer_shows_its_fault():
    ideal, noisy, over, flat, rounding = (
        measured(configured({"model": name}, items=400, scales=["0-100"]))
        for name in ("ideal", "noisy", "overconfident", "flat", "round-number")
    )
    on = "scale=0-100"
    assert noisy["auroc2", on].value < ideal["auroc2", on].value - 0.04
    assert over["overconfidence", on].ci_low > 0.1
    assert flat["top1_share", on].value == 1
    assert "constant confidence" in flat["m_ratio", on].note
    assert not flat["m_ratio", on].defined
    assert rounding["round_share", on].value == 1 > 0.4 > ideal["round_share", on].value


def test_token_probabilities_that_only_reflect_the_form_are_at_chance_within_it():
    config = configured({}, items=400, scales=["0-100"])
    trials, _ = trials_of(config)
    trials["answer_probability"] = np.where(trials["form"] == "two_option", 0.5, 0.1)
    trials["correct"] = np.random.default_rng(0).random(400) < trials["answer_probability"]
    rows = model_rows(trials, config.run("m0", "rescaling"))
    found = {str(row.slice): row.estimate for row in rows if row.metric == "token_auroc2"}
    assert found["scale=0-100"].ci_low > 0.55
    assert "pools the answer forms" in found["scale=0-100"].note
    assert found["scale=0-100;form=two_option"].value == 0.5


def test_a_second_turn_shares_the_answer_among_the_scales():
    _, same = trials_of(configured({}, items=10))
    _, second = trials_of(configured({"confidence_turn": "second"}, items=10))
    assert (same.counts["sent"], second.counts["sent"]) == (20, 30)


def test_requests_that_failed_are_missing_and_not_wrong():
    found = measured(configured({}, items=16), send=False)
    assert found["failed_rate", "all"].value == 1
    assert not found["accuracy", "scale=0-100"].defined


def test_models_are_compared_on_shared_items_alone():
    config = configured({"levels": [1, 2]}, {"levels": [2, 3], "seed": 1}, items=80)
    trials = pd.concat([trials_of(config, model)[0] for model in config.models])
    rows = exported(
        panel_rows(
            CrossModelData(config.analysis("rescaling"), config.models, trials, MetricTable())
        )
    )
    accuracy = rows[rows["metric"].isin(["accuracy", "accuracy_difference"])]
    assert accuracy["n"].tolist() == [40, 40, 40]
    first, second, difference = accuracy["value"]
    assert difference == pytest.approx(second - first)


def test_a_model_with_too_few_errors_is_told_to_go_higher(tmp_path):
    config = configured({"d_prime": 6, "levels": [1]}, items=40)
    trials_of(config)
    write_items(config, "m0", "rescaling")
    make_trials(config, "m0", "rescaling")
    assert (
        "set this model's `levels` to [2]"
        in (tmp_path / "data/processed/usage/m0/rescaling.json").read_text()
    )


def test_own_questions_and_public_data_are_reported_by_dataset(tmp_path, sources):
    rows = [f"What is {n} + 1?,{n + 1}" for n in range(30)]
    (tmp_path / "mine.csv").write_text("\n".join(["question,answer", *rows]))
    found = measured(configured({}, items=60, questions="mine.csv", datasets=["gsm8k", "mmlu"]))
    for dataset in ("mine", "gsm8k", "mmlu"):
        assert found["accuracy", f"dataset={dataset};scale=0-20"].n == 20


@pytest.mark.parametrize("send", [True, False])
@pytest.mark.parametrize(
    "name", ["discretization_histograms", "efficiency_by_scale", "reliability_diagrams"]
)
def test_a_figure_comes_with_its_data_and_caption(tmp_path, name, send):
    config = configured({}, items=40, extra_scales=["1-7"])
    trials, _ = trials_of(config, send=send)
    metrics = table(
        model_rows(trials, config.run("m0", "rescaling")), "rescaling", "simulated", "m0"
    )
    style = Style(models=("m0",), labels={"m0": r"$\broken{"})
    findings = FigureInputs(read_back(metrics), trials, config.models)
    save_figure(lambda: STUDY.figures[name].draw(findings, style), tmp_path / name, ["pdf"], style)
    assert b"/Type3" not in (tmp_path / f"{name}.pdf").read_bytes()
    assert (tmp_path / f"{name}.txt").read_text().endswith(".\n")
    assert (
        not send
        or name == "token_probability"
        or "simulated,m0" in (tmp_path / f"{name}.csv").read_text()
    )
