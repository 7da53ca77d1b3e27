"""What Snakemake does again after each kind of change, on a copy of the project."""

import os
import re
import shutil
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
CONFIG = """\
size: smoke
studies: [rescaling]
published: true
resamples: 50
rescaling: {scales: [0-100, 0-20]}
models:
  - {name: one, provider: simulated}
"""
ANOTHER = "  - {name: two.b, provider: simulated, model: noisy}\n"
SHOWING = {"figures_rescaling", "scaling_curves", "model_figures"}
SHOWING |= {"run_report", "model_report", "all"}


class Project:
    def __init__(self, folder):
        self.folder = folder

    def run(self, *arguments, **variables):
        paths = {"PYTHONPATH": self.folder / "src", "METAGAUGE_SOURCES": self.folder / "nothing"}
        return subprocess.run(
            [sys.executable, "-m", "snakemake", *arguments, "--cores", variables.pop("cores", "8")],
            cwd=self.folder,
            env=os.environ | {name: str(path) for name, path in paths.items()} | variables,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
        )

    def planned(self, *arguments, **variables):
        done = self.run(*arguments, "--dry-run", **variables)
        assert done.returncode == 0, done.stdout
        return done.stdout

    def rules(self, *arguments, **variables):
        return set(
            re.findall(r"^(?:local)?rule (\w+):", self.planned(*arguments, **variables), re.M)
        )

    @contextmanager
    def appended(self, file, text):
        path = self.folder / file
        before = path.read_text()
        path.write_text(before + text)
        try:
            yield
        finally:
            path.write_text(before)


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    project = Project(tmp_path_factory.mktemp("project"))
    for name in ("src", "workflow", "profiles"):
        shutil.copytree(ROOT / name, project.folder / name)
    shutil.copy(ROOT / "Snakefile", project.folder)
    (project.folder / "nothing").mkdir()
    (project.folder / "config.yaml").write_text(CONFIG)
    project.first = project.run()
    assert project.first.returncode == 0, project.first.stdout
    return project


def test_missing_public_data_is_named_and_blocks_nothing(project):
    assert re.search(r"Left out: .*atlas", project.first.stdout[-1500:], re.I)
    assert "atlas" in (project.folder / "results/report.html").read_text()
    assert (project.folder / "results/figures/discretization_histograms.pdf").exists()


def test_a_second_run_has_nothing_to_do(project):
    assert project.rules(cores="3", PYTHONHASHSEED="7") == set()


def test_public_data_that_turns_up_is_used(project, sources, tmp_path):
    retries = project.folder / "data/processed/retries"
    rules = project.rules(METAGAUGE_SOURCES=str(sources))
    shutil.rmtree(retries)
    assert {"source", "published_rescaling"} <= rules
    assert not {"ask", "trials", "metrics_rescaling"} & rules


@pytest.mark.parametrize(
    ("file", "text"),
    [
        ("src/metagauge/studies/rescaling/efficiency.py", "# edited\n"),
        ("src/metagauge/plotting/matplotlibrc", "# edited\n"),
        ("config.yaml", "figures: {width: 3.3, formats: [svg]}\n"),
    ],
)
def test_a_change_to_a_figure_redraws_and_recomputes_nothing(project, file, text):
    with project.appended(file, text):
        rules = project.rules()
    assert "figures_rescaling" in rules
    assert rules <= SHOWING


@pytest.mark.parametrize("file", ["replies/labels.py", "grading/items.py"])
def test_a_change_to_the_parser_parses_again_and_cannot_send(project, file):
    with project.appended(f"src/metagauge/{file}", "# edited\n"):
        rules = project.rules()
    assert {"trials", "metrics_rescaling"} <= rules
    assert not {"items", "ask"} & rules


def test_a_new_model_runs_its_own_branch_and_the_summaries(project):
    with project.appended("config.yaml", ANOTHER):
        plan = project.planned()
    assert set(re.findall(r"wildcards: model=([\w.]+)", plan)) == {"two.b"}
    assert "rule statistics_rescaling" in plan


def test_one_models_report_runs_only_its_branch(project):
    with project.appended("config.yaml", ANOTHER):
        plan = project.planned("results/models/two.b/report.html", "--forceall")
    assert "rule ask" in plan
    assert not re.search(r"/one/|statistics|published", plan)


def test_a_mistake_in_the_config_stops_all_before_any_job(project):
    with project.appended("config.yaml", "sed: 1\n"):
        done = project.run()
    assert done.returncode == 2
    assert "config.yaml: sed: unknown key. Did you mean `seed`?" in done.stdout
    assert "Traceback" not in done.stdout


def test_an_unresolved_key_stops_all_before_any_job(project):
    (project.folder / "bad.csv").write_text("question,answer\nWhich of these is wet?,B")
    done = project.run("--config", "studies=[rescaling,probe]", "rescaling={questions: bad.csv}")
    assert done.returncode == 2
    assert "bad.csv, row 2, column 'answer'" in done.stdout
    assert not re.search(r"Traceback|rule \w+:", done.stdout)


def test_the_linter_asks_only_for_environments(project):
    complaints = set(re.findall(r"^ +\* (.*)", project.run("--lint").stdout, re.M))
    assert complaints == {"Specify a conda environment or container for each rule.:"}
