"""What we wrote and no longer make is removed, and nothing else."""

import pytest
import yaml

from metagauge.config.load import parse_config
from metagauge.core import layout
from metagauge.pipeline.stale import MANIFEST, remove_stale, remove_stale_for_workflow

OF_BOTH = [
    "results/report.html",
    "results/tables/metrics.csv",
    "results/tables/rescaling_summary.tex",
    "results/figures/reliability_diagrams.png",
    "results/models/kept/figures/reliability_diagrams.png",
    "data/processed/trials/kept/rescaling/0-100.parquet",
    "data/processed/items/kept/rescaling.parquet",
]
OF_THE_MODEL = [
    "results/models/gone/report.html",
    "results/models/gone/figures/reliability_diagrams.png",
    "data/processed/items/gone/rescaling.parquet",
    "data/processed/trials/gone/rescaling/0-100.parquet",
    "data/processed/trials/gone/rescaling/.snakemake_timestamp",
]
OF_THE_STUDY = [
    "results/tables/probe.csv",
    "results/figures/probe_gaps.png",
    "results/models/kept/probe_answer_sheet.csv",
    "data/processed/statistics/probe.parquet",
    "data/processed/published/probe/tables/gaps.parquet",
]
OF_THE_FORMAT = [
    "results/figures/reliability_diagrams.svg",
    "results/figures/reliability_diagrams-2.svg",
    "results/models/kept/figures/reliability_diagrams.svg",
]
NOT_OURS = [
    "data/raw/responses/gone/replies.parquet",
    "results/unmatched_answers.csv",
    "results/unmatched_answers_2.csv",
    "results/figures/mine.svg",
    "results/tables/probe_by_hand.csv",
    "results/models/gone/notes.txt",
    "results/models/ideas/report.html",
    "data/processed/metrics/gone/mine.parquet",
]


def settings(models=("kept", "gone"), studies=("rescaling", "probe"), formats=("svg",), **more):
    listed = [{"name": name, "provider": "simulated"} for name in models]
    return {
        "models": listed,
        "studies": list(studies),
        "figures": {"formats": list(formats)},
    } | more


def config(**changes):
    return parse_config(settings(**changes), "config")


@pytest.fixture(params=["with a manifest", "as released"])
def gone(request, tmp_path):
    """Tells which of the files of an earlier run are no longer there."""
    files = [*OF_BOTH, *OF_THE_MODEL, *OF_THE_STUDY, *OF_THE_FORMAT, *NOT_OURS]
    with layout.working_in(tmp_path):
        remove_stale(config())
        for name in files:
            layout.output(name).write_text("x")
        if request.param == "as released":
            layout.path(MANIFEST).unlink()
        yield lambda: [name for name in files if not (tmp_path / name).exists()]


@pytest.mark.parametrize(
    ("changes", "stale"),
    [
        ({}, []),
        ({"models": ["kept"]}, OF_THE_MODEL),
        ({"studies": ["rescaling"]}, OF_THE_STUDY),
        ({"formats": ["pdf"]}, OF_THE_FORMAT),
    ],
)
def test_just_what_is_no_longer_made_goes(gone, changes, stale):
    remove_stale(config(**changes))
    assert gone() == stale


def test_emptied_folders_go_too(gone):
    remove_stale(config(models=["kept"]))
    assert not layout.path("data/processed/trials/gone").exists()
    assert not layout.path("results/models/gone/figures").exists()


def test_an_override_for_one_run_removes_nothing_that_the_config_file_makes(gone):
    layout.path(layout.CONFIG).write_text(yaml.safe_dump(settings(models=["kept"])))
    remove_stale_for_workflow(config(models=["kept"], studies=["rescaling"]))
    assert gone() == OF_THE_MODEL


def test_a_sheet_that_was_filled_in_where_it_lay_stays(gone):
    sheet = "results/models/gone/probe_answer_sheet.csv"
    layout.output(sheet).write_text("filled in")
    remove_stale(config(models=["kept"], probe={"sheets": sheet}))
    assert layout.path(sheet).read_text() == "filled in"


def test_a_damaged_manifest_reaches_no_store(gone):
    paths = [NOT_OURS[0], f"results/../{NOT_OURS[0]}", str(layout.path(NOT_OURS[0]))]
    layout.path(MANIFEST).write_text(str({"files": paths}).replace("'", '"'))
    remove_stale(config())
    assert gone() == []
