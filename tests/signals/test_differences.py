"""Models against the baseline, on trials whose true differences are known."""

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit, ndtr

import metagauge
from metagauge.config.load import parse_config
from metagauge.core.metric_table import MetricTable
from metagauge.core.study_table import TableInputs
from metagauge.plotting.saving import drawn_in_style
from metagauge.plotting.style import Style
from metagauge.studies.analysis_data import CrossModelData, FigureInputs
from metagauge.studies.signals.differences import figure, table
from metagauge.studies.signals.differences.comparison import read_comparisons
from metagauge.studies.signals.differences.rows import difference_rows
from tests.report.legibility import unfit_for_print


def observer(seed, items=range(400), accuracy=0.7, d=1.0, family_size=1, wording="standard"):
    """Every signal is calibrated, with an AUROC2 of `ndtr(d / sqrt(2))`, if families are of one."""
    rng, items = np.random.default_rng(seed), np.array(items)
    family = items // family_size
    luck = rng.normal(size=family.max() + 1)[family] * (family_size > 1)
    prior = np.log(accuracy / (1 - accuracy))
    right = rng.random(len(items)) < expit(prior + luck)

    def signal():
        return expit(prior + d * (rng.normal(size=len(items)) + d * (right - 0.5)))

    agreement = signal().round(1)
    return pd.DataFrame(
        {"item_id": items.astype(str), "family": family.astype(str), "correct": right}
        | {"condition": wording, "repeat": 0, "status": "ok", "scale_low": 0, "scale_high": 100}
        | {"confidence": (100 * signal()).round(), "answer_probability": signal()}
        | {"p_true": signal(), "agreement": agreement, "entropy": 1 - agreement}
    )


def config_of(names, resamples=400, **section):
    models = [{"name": name, "provider": "openai", "model": "any"} for name in names]
    given = {"studies": ["signals"], "resamples": resamples, "models": models}
    return given | {"signals": {"methods": ["stated"]} | section}


class Compared:
    def __init__(self, trials, **settings):
        self.config = parse_config(config_of(trials, **settings), "test")
        self.trials = pd.concat([own.assign(model=name) for name, own in trials.items()])
        analysis = self.config.analysis("signals")
        panel = CrossModelData(analysis, self.config.models, self.trials, MetricTable())
        self.metrics = MetricTable(difference_rows(panel))
        self.table = table.signal_differences(TableInputs(self.metrics, analysis.settings))

    def of(self, model):
        (comparison,) = read_comparisons(self.metrics, [model])
        return {(each.signal, each.metric): each for each in comparison.differences}

    def said(self, model):
        finding = self.table.findings[model]
        return " ".join((f"{finding.text}.", *finding.reasons))

    def drawn(self, width):
        inputs, style = FigureInputs(self.metrics, self.trials, self.config.models), Style(width)
        return drawn_in_style(lambda: figure.signal_differences(inputs, style), style)


def test_equal_models_are_seldom_told_apart_though_families_differ():
    runs = [
        Compared(
            {name: observer((run, n), family_size=10) for n, name in enumerate("ab")}, resamples=200
        )
        for run in range(40)
    ]
    plain = [row.estimate.value for run in runs for row in run.metrics if row.metric.endswith("_p")]
    assert len(plain) == 200
    assert 0.01 <= np.mean(np.array(plain) < 0.05) <= 0.085
    assert sum(run.table.findings["b"].tone != "open" for run in runs) <= 4


def test_known_differences_are_recovered_with_their_direction():
    items = range(2000)
    trials = {"new": observer(1, items, 0.8, d=2), "old": observer(2, items, 0.7, d=1)}
    compared = Compared(trials | {"poor": observer(3, items, d=0.3)}, baseline="old")
    new = compared.of("new")
    truths = {("", "accuracy"): 0.1, ("stated", "auroc2"): ndtr(2**0.5) - ndtr(0.5**0.5)}
    for key, truth in (truths | {("stated", "ece"): 0}).items():
        assert new[key].estimate.ci_low < truth < new[key].estimate.ci_high
    assert "Holm over 10 tests" in new["", "accuracy"].p.note
    said = compared.said("new")
    assert said.startswith("Better than old in accuracy, AUROC2, Brier score and AURC.")
    assert compared.said("poor").startswith("Worse than old in AUROC2")


def test_no_difference_shown_is_not_called_the_same_and_the_default_baseline_is_named():
    said = Compared({"a": observer(1), "b": observer(2)}).said("b")
    assert said.startswith("No difference from a is shown.")
    assert "does not make them the same" in said
    assert "the first model in the config is the baseline" in said


def test_models_that_share_few_questions_are_warned_of_or_not_compared():
    starts = {"base": 0, "some": 300, "few": 390, "none": 400}
    compared = Compared({name: observer(at, range(at, at + 400)) for name, at in starts.items()})
    assert "100 of 400 trials are usable" in compared.of("some")["stated", "ece"].estimate.note
    assert "is compared on few of its items" in compared.said("some")
    assert "Not compared with base. There are only 10 shared questions" in compared.said("few")
    assert "There are no shared questions" in compared.said("none")
    assert not any(row.estimate.defined for row in compared.metrics.select(model=["few", "none"]))


def test_a_conclusion_that_depends_on_the_wording_is_named():
    old = pd.concat([observer(1, wording=name) for name in ("standard", "brief")])
    new = pd.concat([observer(2), observer(2, d=3, wording="brief")])
    said = Compared({"old": old, "new": new}, wordings=["standard", "brief"]).said("new")
    assert said.startswith("No difference")
    assert "the conclusion changes in AUROC2" in said


def test_too_few_resamples_to_show_anything_are_named():
    said = Compared({"a": observer(1), "b": observer(2, d=3)}, resamples=50).said("b")
    assert "raise `resamples`" in said


def test_four_models_fit_one_page_and_a_missing_signal_is_named():
    trials = {f"model-{n}": observer(n, range(120), d=1 + n) for n in range(4)}
    trials["model-3"] = trials["model-3"].assign(answer_probability=None, p_true=None)
    compared = Compared(trials, methods=["stated", "token", "agreement", "p_true"], resamples=50)
    assert "token probability and P(True), which model-3 lacks" in compared.said("model-3")
    assert "different signals" in compared.of("model-3")["combined", "auroc2"].estimate.note
    assert ("entropy", "ece") not in compared.of("model-1")
    assert len(compared.table.rows) == 3 * 7
    for width in (6.75, 3.3):
        drawn = compared.drawn(width)
        assert width < 6 or not drawn.continued
        assert unfit_for_print(drawn) == []


@pytest.mark.parametrize("baseline", ["olde", "judge"])
def test_a_baseline_that_does_not_take_the_study_is_refused_at_once(baseline, tmp_path):
    config = config_of(["old", "new", "judge"], baseline=baseline)
    config["models"][2]["studies"] = []
    with pytest.raises(ValueError, match=rf"signals\.baseline: no model .* is `{baseline}`"):
        metagauge.plan(config, folder=tmp_path)
