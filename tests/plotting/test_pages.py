"""What every figure shares: its pages, its axes, its font and its place in the config."""

import math
from functools import partial

import matplotlib as mpl
import pandas as pd
import pytest

import metagauge
from metagauge.config.load import parse_config
from metagauge.core import figure_files
from metagauge.core.caveat import Caveat, Fault
from metagauge.core.estimate import Estimate
from metagauge.core.metric_table import MetricTable, Row
from metagauge.core.slice import ALL, Slice
from metagauge.core.study_report import Measure, StudyReport
from metagauge.errors import UserError
from metagauge.plotting.distributions import TrialGroup, histograms, reliability_diagrams
from metagauge.plotting.marks import dot, fit, forest
from metagauge.plotting.pages import line_pages, paged
from metagauge.plotting.saving import drawn_in_style, save_figure
from metagauge.plotting.style import Style
from metagauge.report.scaling import Panel, all_panels, headline_panels, named_panel, with_a_curve
from tests.report.legibility import unfit_for_print

MODELS = {"models": [{"name": "m", "provider": "simulated"}]}
TRIALS = pd.DataFrame({"confidence": [95] * 7 + [100] * 3, "correct": [1, 1, 1, 0] + [1, 0] * 3})


@pytest.fixture(autouse=True)
def _own_style():
    with mpl.rc_context():
        yield


def listing(estimates, style, origin="queried"):
    names = [f"model {n}" for n in range(len(estimates))]
    table = MetricTable(Row("x", ALL, e, origin, n) for n, e in zip(names, estimates, strict=True))
    pages = line_pages(style, {"": names}, [""])
    for (axes,), keys in pages:
        fit(axes, "x", table.frame(), 0)
        forest(axes, table.along("model", keys), **dot("o", "black"))
    return paged((page.panels[0] for page in pages), "A list", table.frame(), "Made up.")


def texts_of(drawn):
    return [text.get_text() for axes in drawn.figure.axes for text in axes.texts]


def test_a_long_figure_continues_and_a_shorter_one_removes_the_old_pages(tmp_path):
    style, usual = Style(3.3, height=5), Estimate(1, 0.5, 1.5, 9)
    drawn = drawn_in_style(partial(listing, [usual] * 40, style), style)
    assert unfit_for_print(drawn, height=5) == []
    assert [page.get_suptitle() for page in drawn.pages] == ["A list", "A list (continued)"]
    names = [label.get_text() for page in drawn.pages for label in page.axes[0].get_yticklabels()]
    assert names == [f"model {n}" for n in range(40)]
    for count, files in ((40, ["f.png", "f-2.png"]), (2, ["f.png"])):
        save_figure(partial(listing, [usual] * count, style), tmp_path / "f", [], style)
        assert [file.name for file in figure_files.pages(tmp_path, "f", "png")] == files


@pytest.mark.parametrize("wild", [(1, -400, 900), (250, -400, 900), (1, 0.2, math.inf)])
def test_one_wild_interval_does_not_set_the_axis(wild):
    estimates = [Estimate(1, 0.5, 1.5, 9), Estimate(0.8, 0.2, 1.2, 9), Estimate(*wild, 9)]
    drawn = drawn_in_style(partial(listing, estimates, Style()), Style())
    low, high = drawn.figure.axes[0].get_xlim()
    assert -1 < low < 0 and 1.5 < high < 3
    assert "arrowhead" in drawn.caption


def test_an_undefined_value_is_a_word_and_only_other_origins_are_marked():
    estimates = [Estimate(1, math.nan, math.nan, 9), Estimate.undefined("no errors", 9)]
    for origin, title in (("queried", "A list"), ("simulated", "A list (simulated)")):
        drawn = drawn_in_style(partial(listing, estimates, Style(), origin), Style())
        assert texts_of(drawn) == ["n/a"]
        assert drawn.caption.startswith(f"{title}. Made up. n/a marks")
        assert "A pale point" in drawn.caption


@pytest.mark.parametrize(("models", "footnote"), [(1, Fault.ORDER), (30, "the caption gives")])
def test_a_warning_is_brief_in_print_and_whole_in_the_data(models, footnote):
    warned = Estimate(1, 0.5, 1.5, 9, Caveat(Fault.ORDER, "12 of 12").remark)

    def draw():
        rows = MetricTable(Row("x", ALL, warned, "queried", f"model {n}") for n in range(models))
        return listing([row.estimate for row in rows.select("x")], Style(3.3))

    drawn = drawn_in_style(draw, Style(3.3))
    assert footnote in drawn.footnote
    assert drawn.caption.count(Fault.ORDER) == 1
    assert "12 of 12" not in drawn.caption and "pale" not in drawn.caption
    assert drawn.data["warning"].str.contains("12 of 12").all()


def test_histograms_label_their_peaks_and_split_right_from_wrong():
    drawn = histograms([TrialGroup("m", "queried", (0, 100), TRIALS)], Style())
    assert {"70% say 95", "30% say 100"} <= set(texts_of(drawn))
    assert drawn.data[["confidence", "right", "wrong"]].to_numpy().tolist() == [
        [95, 5, 2],
        [100, 1, 2],
    ]


def test_reliability_diagrams_give_the_ece_and_the_counts():
    group = TrialGroup("m", "queried", (0, 100), TRIALS, ece=Estimate(0.365, 0.1, 0.6, 10))
    drawn = reliability_diagrams([group], Style())
    assert "ECE 0.36 [0.10, 0.60]" in drawn.figure.axes[0].get_title()
    assert "10" in texts_of(drawn)


def test_the_font_and_its_size_reach_the_pdf(tmp_path):
    style = Style(font="dejavu serif", font_size=9, labels={"model 0": "Модель"})
    draw = partial(listing, [Estimate(1, 0.5, 1.5, 9)], style)
    assert drawn_in_style(draw, style).figure.axes[0].title.get_fontsize() == 9
    save_figure(draw, tmp_path / "f", ["pdf"], style)
    written = (tmp_path / "f.pdf").read_bytes()
    assert b"DejaVuSerif" in written
    assert not any(other in written for other in (b"DejaVuSans", b"LastResort", b"/Type3"))


def test_config_picks_the_figures():
    config = parse_config(MODELS | {"figures": {"draw": ["probe_*", "scaling_curves"]}}, "test")
    assert config.all_figure_names == ["probe_profiles", "probe_gaps", "scaling_curves"]
    assert config.model_figure_names("battery") == []
    assert parse_config(MODELS | {"figures": {"draw": []}}, "test").all_figure_names == []


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ({"draw": ["scaling_curve"]}, "Did you mean `scaling_curves`"),
        ({"scaling": ["auroc2"]}, "a study and its metric"),
        ({"width": 3.3, "font_size": 12}, "9 at most"),
        ({"font": "DejaVu Serf"}, r"figures\.font: `DejaVu Serf`.*DejaVu Serif"),
        ({"scaling": ["probe.t4_cr", "rescaling.auroc"]}, "`auroc`. Did you mean `auroc2`"),
        ({"scaling": ["rescaling.ece 0-20"]}, "factor=value"),
    ],
)
@pytest.mark.parametrize("start", [metagauge.plan, metagauge.run])
def test_mistakes_in_the_config_are_named_before_any_request(given, message, start, tmp_path):
    with pytest.raises(UserError, match=message):
        start(MODELS | {"figures": given}, tmp_path)
    assert not (tmp_path / "data/raw").exists()


def test_only_a_family_of_two_sizes_makes_a_curve():
    sizes = {("", "a1"): ("A", 1e9), ("", "a2"): ("A", 2e9), ("", "b"): ("B", 3e9)}
    taken = {"ours": ("a1", "a2"), "theirs": ("a2", "b")}
    metrics = MetricTable(
        Row("ece", Slice(), Estimate(1, 0, 2, 9), "", model, study)
        for study, models in taken.items()
        for model in models
    )
    panels = [Panel(study, Measure("ece")) for study in taken]
    assert with_a_curve(panels, metrics, sizes) == panels[:1]


def test_the_panels_against_size():
    names, main, other = ("accuracy", "auroc2", "ece", "brier", "entropy"), Slice(k=1), Slice(k=2)
    found = Estimate(1, 0, 2, 9)
    metrics = MetricTable((Row(n, w, found) for n in names for w in (other, main)), "s")
    measures = [Measure(name, main) for name in names]
    reports = {"s": StudyReport(scaling=measures, headline=measures[-1:])}
    offered = all_panels(metrics, reports)
    headline = [panel.measure.metric for panel in headline_panels(offered, reports)]
    assert headline == ["entropy", "accuracy", "auroc2", "ece"]
    assert named_panel("s.ece", metrics, offered) == Panel("s", Measure("ece", main))
    assert named_panel("s.ece k=2", metrics, offered) == Panel("s", Measure("ece", other))
    for text, message in (("s.auroc", r"Did you mean `s\.auroc2`"), ("s.ece k=3", "no slice")):
        with pytest.raises(UserError, match=message):
            named_panel(text, metrics, offered)
