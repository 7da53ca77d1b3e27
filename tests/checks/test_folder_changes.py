"""Through Snakemake and through Python: corrected files are read, and stale results go."""

import os
import re
import subprocess
import sys

import pandas as pd
import pytest
import yaml

import metagauge
from metagauge.commands.run import snakefile

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")

QUESTIONS = "question,answer\n" + "".join(f"What is {n} doubled?,{2 * n}\n" for n in range(1, 7))
FILES = {
    "questions.csv": QUESTIONS,
    "grades.csv": "question,answer,grade\nWho?,me,right\n",
    "benchmarks.csv": "model,score\none,1\ntwo,2\n",
}


def config(*models):
    return {
        "size": "smoke",
        "studies": ["rescaling"],
        "published": False,
        "resamples": 20,
        "rescaling": {"questions": "questions.csv", "scales": ["0-100"]},
        "models": [{"name": name, "provider": "simulated"} for name in models],
    }


def write_config(folder, *models):
    more = {"grades": "grades.csv", "probe": {"benchmarks": "benchmarks.csv", "tasks": ["T2-EV"]}}
    both = config(*models) | more | {"studies": ["rescaling", "probe"]}
    (folder / "config.yaml").write_text(yaml.safe_dump(both))


def snakemake(folder, *arguments):
    command = [sys.executable, "-m", "snakemake", "results/tables/metrics.csv", *arguments]
    command += ["--snakefile", str(snakefile()), "--cores", "1"]
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done.stdout + done.stderr


def backdate(file, text):
    file.write_text(text)
    os.utime(file, (1e9, 1e9))


def test_the_workflow_counts_files_by_content_and_removes_a_dropped_model(tmp_path):
    for name, text in FILES.items():
        backdate(tmp_path / name, text)
    write_config(tmp_path, "one", "two")
    snakemake(tmp_path)

    def planned():
        return set(re.findall(r"^(?:local)?rule (\w+):", snakemake(tmp_path, "--dry-run"), re.M))

    backdate(tmp_path / "benchmarks.csv", "model,score\none,2\ntwo,1\n")
    assert planned() == {"statistics_probe", "tables"}
    backdate(tmp_path / "grades.csv", FILES["grades.csv"].replace("right", "wrong"))
    write_config(tmp_path, "one")
    assert planned() & {"trials", "items", "query"} == {"trials"}
    trials = tmp_path / "data/processed/trials"
    assert (trials / "two").exists()

    backdate(tmp_path / "questions.csv", QUESTIONS.replace("6 doubled?,12", "6 doubled?,13"))
    snakemake(tmp_path)
    assert "13" in set(pd.read_parquet(trials / "one/rescaling")["key"])
    assert not (trials / "two").exists()
    assert not (tmp_path / "results/models/two").exists()
    assert any((tmp_path / "data/raw/responses/two").iterdir())


def test_python_leaves_no_report_or_figure_of_other_numbers(tmp_path):
    (tmp_path / "questions.csv").write_text(QUESTIONS)
    metagauge.run(config("one", "two"), tmp_path)
    names = ("report.html", "figures/reliability_diagrams.png", "models/one/report.html")
    ours, mine = [tmp_path / "results" / name for name in names], tmp_path / "results/mine.png"
    for file in (*ours, mine):
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text("drawn")
    metagauge.run(config("one", "two"), tmp_path)
    assert all(file.exists() for file in ours)

    metagauge.run(config("one"), tmp_path)
    assert not any(file.exists() for file in ours)
    assert mine.exists()
    assert not (tmp_path / "data/processed/trials/two").exists()
