"""Every figure stays legible with few models and with many, on a page and in a column."""

from functools import partial
from itertools import cycle

import pandas as pd
import pytest

from metagauge.config.load import parse_config
from metagauge.core.metric_table import MetricTable
from metagauge.core.study import DEFAULT_STUDIES, STUDIES
from metagauge.pipeline.items import make_items
from metagauge.pipeline.runner import run_protocol
from metagauge.pipeline.trial_files import trials_frame
from metagauge.plotting.saving import drawn_in_style
from metagauge.plotting.style import Style
from metagauge.report.results import ReportInputs
from metagauge.report.scaling import all_panels, headline_panels, scaling_curves
from metagauge.studies.analysis_data import CrossModelData, FigureInputs
from tests.exported import read_back, table, uncatalogued
from tests.report.legibility import faults, unfit_for_print

pytestmark = pytest.mark.filterwarnings("error:constrained_layout")

KINDS = ("ideal", "always-confident", "noisy")
NAMES = [f"vendor-model-{size}b-instruct" for size in range(1, 34)]
CONFIG = parse_config(
    {
        "size": "smoke",
        "resamples": 20,
        "models": [
            {"name": name, "provider": "simulated", "model": kind, "seed": place}
            | {"family": f"Family {place // 5}", "parameters": 1e9 * (place + 1)}
            for place, (name, kind) in enumerate(zip(NAMES, cycle(KINDS)))
        ],
    },
    "test",
)
LAYOUTS = [(1, 6.75), (1, 3.3), (3, 6.75), (3, 3.3), (33, 6.75)]


@pytest.fixture(scope="module")
def measured(tmp_path_factory):
    """Each study's trials and metrics for the first three models. The others are their copies."""
    found = {}
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(tmp_path_factory.mktemp("stores"))
        for name, study in ((name, STUDIES[name]) for name in DEFAULT_STUDIES):
            found[name] = []
            for model in NAMES[: len(KINDS)]:
                rows, _ = run_protocol(
                    CONFIG, model, name, make_items(CONFIG, model, name), send=True
                )
                trials = trials_frame(rows, name, "simulated", model, "same")
                rows = study.model_rows(trials, CONFIG.run(model, name))
                found[name].append((trials, table(rows, name, "simulated", model)))
    return found


def findings_of(measured, study, count):
    models = {name: CONFIG.models[name] for name in NAMES[:count]}
    copies = [
        [frame.assign(model=name) for frame in frames]
        for name, frames in zip(models, cycle(measured[study]))
    ]
    trials, metrics = (pd.concat(frames, ignore_index=True) for frames in zip(*copies, strict=True))
    metrics = read_back(metrics)
    if study == "battery":  # the only study whose figures show rows that span models
        panel = CrossModelData(CONFIG.analysis(study), models, trials, metrics)
        across = STUDIES[study].panel_rows(panel)
        metrics = MetricTable([*metrics, *across], study)
    return FigureInputs(metrics, trials, models)


@pytest.mark.parametrize("study", DEFAULT_STUDIES)
def test_every_metric_is_in_the_catalogue(measured, study):
    inputs = findings_of(measured, study, 5)
    panel = CrossModelData(CONFIG.analysis(study), inputs.models, inputs.trials, inputs.metrics)
    assert uncatalogued(study, [*inputs.metrics, *STUDIES[study].panel_rows(panel)]) == set()


def test_the_check_finds_text_that_overlaps_or_is_cut_off():
    figure = Style().figure(1)
    for x, text in ((0.1, "first"), (0.11, "second"), (0.5, "clear"), (0.99, "outside")):
        figure.text(x, 0.5, text)
    assert faults(figure) == ["cut off: 'outside'", "'first' overlaps 'second'"]


@pytest.mark.parametrize(("count", "width"), LAYOUTS)
@pytest.mark.parametrize("study", DEFAULT_STUDIES)
def test_a_studys_figures(measured, study, count, width):
    findings, style = findings_of(measured, study, count), Style(width, tuple(NAMES))
    drawers = {name: spec.draw for name, spec in STUDIES[study].figures.items()}
    found = {
        name: unfit_for_print(drawn_in_style(partial(drawers[name], findings, style), style))[:3]
        for name in STUDIES[study].figure_names()
    }
    assert not any(found.values()), found


@pytest.mark.parametrize(("count", "width"), [(1, 6.75), (3, 3.3), (33, 6.75)])
def test_scaling_curves(measured, count, width):
    metrics = MetricTable(
        row for study in DEFAULT_STUDIES for row in findings_of(measured, study, count).metrics
    )
    models = [CONFIG.models[name] for name in NAMES[:count]]
    sizes = {("simulated", model.name): (model.family, model.parameters) for model in models}
    metrics, style = metrics.select(model=NAMES), Style(width)
    reports = ReportInputs(CONFIG, metrics).reports
    offered = all_panels(metrics, reports)
    headline = headline_panels(offered, reports)
    assert len(headline) == 6
    for panels in [headline, offered] if count == 3 else [headline]:
        draw = partial(scaling_curves, metrics, reports, sizes, style, panels)
        assert unfit_for_print(drawn_in_style(draw, style)) == []
