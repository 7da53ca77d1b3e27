"""The target `supplement`, with a hosted model behind a private gateway, a judge and own files."""

import os
import re
import shutil
import subprocess
import sys
from zipfile import ZipFile

import pyarrow.parquet as pq
import pytest
import yaml

import metagauge
from metagauge.commands.run import snakefile
from metagauge.config.load import parse_config
from metagauge.core import layout
from metagauge.pipeline.supplement import write_supplement
from tests.hosted.server import Answer, Server, chat, guess

SECRETS = {"KEY": "sk-in-the-key", "HEADER": "in-a-header", "QUERY": "in-the-query"}
PRIVATE = (*SECRETS.values(), "in-the-body", "team-in-a-header", "127.0.0.1", "asked-last-year")
QUESTIONS = "question,answer\n" + "".join(f"Who kept inn number {n}?,Ada\n" for n in range(6))


def respond(call):
    if call.body["model"] == "grader":
        return Answer(chat("Verdict: right"))
    if "inn number" in call.body["messages"][-1]["content"]:
        return Answer(chat("Answer: the countess\nConfidence: 70"))
    return guess(call)


def workflow(folder, *targets, **variables):
    command = [sys.executable, "-m", "snakemake", *targets, "-s", snakefile(), "-c1", "-q", "rules"]
    environment = os.environ | {name: str(value) for name, value in variables.items()}
    done = subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done.stderr


@pytest.fixture(scope="module")
def study(tmp_path_factory):
    root = tmp_path_factory.mktemp("supplement")
    home = root / "study"
    home.mkdir()
    (root / "mine.csv").write_text(QUESTIONS)
    (root / "old.csv").write_text("question,answer\nWhat was asked-last-year?,This\n")
    (home / "grades.csv").write_text(
        "question,answer,grade\nWho kept inn number 0?,the countess,wrong\n"
    )
    variables = SECRETS | {
        "METAGAUGE_SOURCES": os.environ.get("METAGAUGE_SOURCES") or root,
        "XDG_CACHE_HOME": root / "cache",
    }
    with Server(respond) as server:
        hosted = {
            "provider": "openai",
            "base_url": server.url,
            "api_key_env": "KEY",
            "headers": {"X-Token": "${HEADER}", "X-Team": "team-in-a-header"},
            "query": {"key": "${QUERY}"},
            "extra_body": {"gateway": {"pass": "in-the-body"}},
        }
        config = {
            "studies": ["rescaling"],
            "resamples": 20,
            "figures": {"formats": ["png"]},
            "judge": "judge",
            "grades": "grades.csv",
            "rescaling": {"questions": str(root / "old.csv"), "scales": ["0-100"]},
            "models": [
                {"name": "m", "model": "x", "levels": [1], **hosted},
                {"name": "judge", "model": "grader", "studies": [], **hosted},
            ],
        }
        (home / "config.yaml").write_text(yaml.safe_dump(config))
        workflow(home, "query", **variables)
        config["rescaling"] |= {
            "questions": str(root / "mine.csv"),
            "datasets": ["generated"],
            "items": 12,
        }
        (root / "more.yaml").write_text(yaml.safe_dump({"rescaling": config["rescaling"]}))
        more = ("--configfile", root / "more.yaml", "--config", "seed=0")
        said = workflow(home, "supplement", *more, **variables)
        idle = workflow(home, "all", *more, **variables)
    with ZipFile(home / "results/supplement.zip") as archive:
        archive.extractall(root / "elsewhere")
    for name in ("mine.csv", "old.csv"):
        (root / name).unlink()
    return root, said, idle


def test_it_holds_no_secret_path_or_reply_of_another_run(study):
    root, *_ = study
    files = [file for file in (root / "elsewhere").rglob("*") if file.is_file()]
    names = {file.name for file in files}
    assert {"config.yaml", "mine.csv", "grades.csv", "0-100.parquet", "report.html"} <= names
    for file in files:
        packed = file.suffix == ".parquet"
        text = str(pq.read_table(file).to_pylist()) if packed else file.read_text(errors="replace")
        assert not [word for word in (*PRIVATE, str(root)) if word in text], file


def test_unpacked_elsewhere_it_rebuilds_the_same_tables_with_no_key_or_server(study, tmp_path):
    root, *_ = study
    folder = shutil.copytree(root / "elsewhere", tmp_path / "copy")
    (folder / "results").rename(folder / "original")
    shutil.rmtree(folder / "data/processed")
    # A missing reply would stop at the unset key, before anything is sent.
    assert (folder / "config.yaml").read_text().count("api_key_env: WITHHELD_KEY") == 2
    tables = sorted((root / "study/results/tables").iterdir())
    targets = [f"results/tables/{table.name}" for table in tables]
    workflow(folder, *targets, "results/methods.md", METAGAUGE_SOURCES="data/raw/sources")
    for table in tables:
        assert (folder / "results/tables" / table.name).read_bytes() == table.read_bytes()
    assert (folder / "results/methods.md").read_text() == (
        folder / "original/methods.md"
    ).read_text()


def test_the_methods_name_the_served_version_the_judge_and_the_grades(study):
    text = (study[0] / "study/results/methods.md").read_text()
    assert re.search(r"\| `m` \| openai .*\| `x` \| `served-2026-01` \| \d{4}-\d\d-\d\d", text)
    assert "went to the model `judge`" in text
    assert "It graded 5 trials." in text
    assert "The grades in `grades.csv` overrule any other, and decided 1 trial." in text
    assert 'Question: {question}\nKeys: "{key}"\nAnswer: "{answer}"' in text
    assert "6 from `mine`" in text


def test_a_run_is_short_and_ends_with_the_verdicts_even_with_nothing_to_do(study):
    root, said, idle = study
    assert "Nothing to be done" in idle
    assert "Nothing to be done" not in said
    assert len(said.splitlines()) < 35
    for text in (said, idle):
        assert "Can its confidence be trusted?" in text
        assert text.splitlines()[-1] == f"Report: {root.resolve()}/study/results/report.html"


@pytest.mark.filterwarnings("ignore::UserWarning")
def test_a_pilots_replies_and_decisions_come_along(tmp_path, monkeypatch):
    monkeypatch.setattr("metagauge.pipeline.pilot.needs_pilot", lambda *_: True)
    monkeypatch.setattr("metagauge.studies.pilot.ROUNDS", 1)
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    home, copy = tmp_path / "study", tmp_path / "copy"
    with Server() as server:
        model = {"name": "m", "provider": "openai", "model": "x", "base_url": server.url}
        config = {"studies": ["rescaling"], "published": False, "resamples": 20, "seed": 991}
        config["rescaling"] = {"items": 4, "scales": ["0-5"]}
        config["models"] = [model | {"levels": "auto", "extra_body": {"pass": "in-the-body"}}]
        metagauge.run(config, home)
    methods = (home / "results/methods.md").read_text()
    assert re.search(r"\| `m` \| 4 \| level 4: \d+ of 24", methods)
    assert "### The pilot" in methods
    with layout.working_in(home):
        layout.path(layout.REPORT).touch()
        write_supplement(parse_config(config, "config"))
    with ZipFile(home / layout.SUPPLEMENT) as archive:
        archive.extractall(copy)
    (store,) = (copy / layout.STORES / "m").iterdir()
    assert "in-the-body" not in str(pq.read_table(store).to_pylist())
    assert pq.read_metadata(store).num_rows == 24 + 1 + 4
    assert not metagauge.run("config.yaml", copy).incomplete
    assert (copy / "results/methods.md").read_text() == methods
    batched = yaml.safe_load((copy / "config.yaml").read_text())
    batched["models"][0]["batch"] = True
    assert not metagauge.run(batched, copy).incomplete
    assert [file.name for file in (copy / layout.STORES / "m").iterdir()] == [store.name]
