"""Models against the baseline, on trials whose true differences are known."""

import shutil
import subprocess
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from scipy.special import expit, ndtr
from statsmodels.stats.multitest import multipletests

import metagauge
from metagauge.config.load import parse_config
from metagauge.core.metric_table import MetricTable
from metagauge.core.study_table import TableInputs
from metagauge.plotting.saving import drawn_in_style
from metagauge.plotting.style import Style
from metagauge.report.tables.latex import latex_text
from metagauge.report.tables.studies import _laid_out
from metagauge.studies.analysis_data import CrossModelData, FigureInputs
from metagauge.studies.signals.differences import figure, table
from metagauge.studies.signals.differences.comparison import MEASURES, read_comparisons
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


def test_the_differences_and_their_tests_are_those_of_scipy_and_statsmodels():
    old, new = observer(1), observer(2, accuracy=0.68, d=1.1)
    compared = Compared({"old": old, "new": new.sample(frac=1, random_state=0)}, resamples=4000)
    found = {row.metric: row.estimate.value for row in compared.metrics}
    right = [each["correct"].to_numpy() for each in (new, old)]
    stated = [each["confidence"].to_numpy() / 100 for each in (new, old)]
    gained, lost = np.sum(right[0] > right[1]), np.sum(right[0] < right[1])
    assert found["accuracy_difference"] == pytest.approx((gained - lost) / 400)
    mcnemar = stats.binomtest(gained, gained + lost).pvalue
    assert found["accuracy_p"] == pytest.approx(mcnemar, abs=0.02)
    losses = [(p - y) ** 2 for p, y in zip(stated, right, strict=True)]
    assert found["brier_difference"] == pytest.approx(np.mean(losses[0] - losses[1]))
    assert found["brier_p"] == pytest.approx(stats.ttest_rel(*losses).pvalue, abs=0.02)
    areas = [
        stats.mannwhitneyu(p[y], p[~y]).statistic / (y.sum() * (~y).sum())
        for p, y in zip(stated, right, strict=True)
    ]
    assert found["auroc2_difference"] == pytest.approx(areas[0] - areas[1])
    holm = multipletests([found[f"{name}_p"] for name in MEASURES], method="holm")[1]
    assert [found[f"{name}_p_holm"] for name in MEASURES] == pytest.approx(holm)


def test_equal_models_are_seldom_told_apart_though_families_differ():
    pairs = (
        {"a": observer((n, 0), family_size=10), "b": observer((n, 1), family_size=10)}
        for n in range(20)
    )
    runs = [Compared(trials, resamples=200) for trials in pairs]
    plain = [row.estimate.value for run in runs for row in run.metrics if row.metric.endswith("_p")]
    assert len(plain) == 100
    assert np.mean(np.array(plain) < 0.05) <= 0.1
    assert 0.4 < np.mean(plain) < 0.65
    assert sum(run.table.findings["b"].tone != "open" for run in runs) <= 2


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
    assert said.startswith(
        "Better than old in accuracy; in AUROC2, AURC and Brier score for stated"
    )
    assert compared.said("poor").startswith("Worse than old in AUROC2")


def test_accuracy_leads_the_headline_where_it_differs():
    trials = {"old": observer(1), "new": observer(2, accuracy=0.5, d=3)}
    assert Compared(trials).said("new").startswith("Worse than old in accuracy")
    unproven = Compared(trials | {"new": observer(2, d=3)}).said("new")
    assert unproven.startswith("Accuracy is 6.8 points higher, which may be chance; better than")


def test_a_difference_without_a_test_has_its_own_mark():
    trials = {"old": observer(1, range(60)), "new": observer(2, range(60), accuracy=0.93)}
    drawn = Compared(trials, resamples=50).drawn(3.3)
    assert "not tested (no p-value)" in drawn.key
    assert "new (n = 60)" in [text.get_text() for axes in drawn.figure.axes for text in axes.texts]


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
    assert "Not compared with base: they share only 10 questions" in compared.said("few")
    assert "they share no questions" in compared.said("none")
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


def test_wordings_are_not_compared_where_no_confidence_is_asked_for():
    trials = {"a": observer(1), "b": observer(2)}
    compared = Compared(trials, methods=["token"], wordings=["standard", "brief"])
    assert "wording" not in compared.said("b")


def test_a_model_without_replies_is_not_blamed_on_its_questions():
    failed = observer(2).assign(status="failed", correct=None, confidence=None)
    said = Compared({"a": observer(1), "b": failed}).said("b")
    assert said.startswith("Not compared with a: no question has a graded answer from both.")
    assert "Some requests have no reply" in said
    assert "levels" not in said


def test_one_model_has_no_table_and_no_figure():
    compared = Compared({"a": observer(1)})
    assert not compared.table.rows
    assert compared.drawn(6.75).caption.startswith("Not drawn: it takes two models")


@pytest.fixture(scope="module")
def several():
    trials = {f"model-{n}": observer(n, range(120), d=1 + n) for n in range(3)}
    trials["model-2"] = trials["model-2"].assign(answer_probability=None)
    trials["apart"] = observer(3, range(120, 240))
    return Compared(trials, methods=["stated", "token", "agreement"], resamples=50)


def test_a_missing_signal_is_named(several):
    assert "token probability, which model-2 lacks" in several.said("model-2")
    assert "different signals" in several.of("model-2")["combined", "auroc2"].estimate.note
    assert ("entropy", "ece") not in several.of("model-1")


def test_the_figure_fits_a_column_and_names_the_model_that_it_leaves_out(several):
    drawn = several.drawn(3.3)
    assert unfit_for_print(drawn) == []
    assert "apart is not compared with model-0: they share no questions." in drawn.footnote


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs LaTeX")
def test_the_table_fits_a_column_of_three_inches(several, tmp_path):
    source = latex_text(_laid_out("t", several.table, SimpleNamespace(labels={})))
    assert [source.count(f"model-{n}, against") for n in (1, 2)] == [1, 1]
    brier = several.of("model-1")["stated", "brier"].estimate
    assert f"{abs(100 * brier.ci_low):.1f}, " in source
    (tmp_path / "paper.tex").write_text(
        r"\documentclass{article}\usepackage{booktabs}\setlength{\textwidth}{3in}"
        rf"\begin{{document}}{source}\end{{document}}"
    )
    command = ["pdflatex", "-interaction=nonstopmode", "paper.tex"]
    log = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=True).stdout
    assert "Overfull" not in log


@pytest.mark.parametrize("baseline", ["olde", "judge"])
def test_a_baseline_that_does_not_take_the_study_is_refused_at_once(baseline, tmp_path):
    config = config_of(["old", "new", "judge"], baseline=baseline)
    config["models"][2]["studies"] = []
    with pytest.raises(ValueError, match=rf"signals\.baseline: no model .* is `{baseline}`"):
        metagauge.plan(config, folder=tmp_path)
