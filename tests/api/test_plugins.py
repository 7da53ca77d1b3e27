"""Plugins as an installer leaves them: the example study, and the docs' dataset and provider."""

import os
import re
import shutil
import subprocess
import sys
import tomllib
from pathlib import Path

import pandas as pd
import pytest
import yaml

import metagauge
from metagauge.commands.run import snakefile
from metagauge.core import registry
from metagauge.errors import UserError

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")

ROOT = Path(__file__).parents[2]
EXAMPLE = ROOT / "examples/plugin"
CONFIG = yaml.safe_load((EXAMPLE / "config.yaml").read_text()) | {"resamples": 50}
SMALL = {"studies": ["rescaling"], "published": False, "resamples": 20, "size": "smoke"}
SIMULATED = [{"name": "m", "provider": "simulated"}]


def install(site, package, groups):
    info = site / f"{package}-1.dist-info"
    info.mkdir()
    (info / "METADATA").write_text(f"Name: {package}\nVersion: 1\n")
    (info / "entry_points.txt").write_text(
        "".join(
            f"[{group}]\n" + "".join(f"{name} = {value}\n" for name, value in entries.items())
            for group, entries in groups.items()
        )
    )


@pytest.fixture
def site(tmp_path, monkeypatch):
    site = tmp_path / "site"
    shutil.copytree(EXAMPLE / "metagauge_penalties", site / "metagauge_penalties")
    page = (ROOT / "docs/extending.md").read_text()
    (site / "my_package.py").write_text("\n".join(re.findall(r"```python\n(.*?)```", page, re.S)))
    (declared,) = re.findall(r"```toml\n(.*?)```", page, re.S)
    install(site, "examples", tomllib.loads(declared)["project"]["entry-points"])
    (site / "rotten.py").write_text("import a_missing_library")
    groups = ("studies", "datasets", "providers")
    entries = {"rotten": "rotten:IT", "rescaling": "rotten:IT"}
    install(site, "rotten", {f"metagauge.{group}": entries for group in groups})
    monkeypatch.syspath_prepend(site)
    monkeypatch.chdir(tmp_path)
    registry._installed.cache_clear()
    yield site
    registry._installed.cache_clear()


def test_the_example_study_reaches_the_tables_the_leaderboard_and_the_report(site):
    results = metagauge.run(CONFIG)
    values = results.metrics.set_index(["model", "slice", "metric"])["value"]
    assert values["selective", "penalty=3", "selectivity"] > 0.2
    assert values["never-passes", "penalty=3", "selectivity"] == 0
    assert values["selective", "all", "ok_rate"] == 1
    assert results.trials["submitted"].dtype == "boolean"
    for table in ("leaderboard", "penalties_summary", "penalties_breakdown"):
        assert "selectivity" in "".join(pd.read_csv(f"results/tables/{table}.csv").columns)
    page = results.report().read_text(encoding="utf-8")
    assert "The share of answers submitted, with" in page
    assert "not measured" not in re.search(r'id="table-outcomes".*?</table>', page, re.S)[0]


def test_the_example_study_has_its_decision_checked(site):
    def first(messages):
        named = re.search(r"and (SUBMIT|PASS) or", messages[-1]["content"])
        if not named:
            return f"Answer: {'AB'[len(str(messages)) % 2]}\nConfidence: 60"
        return f"Decision: {named[1]}" if len(str(messages)) % 5 else "Hm."

    models = [{"name": "m", "provider": "python", "function": first}]
    section = {"items": 60, "penalties": [3]}
    metrics = metagauge.run(CONFIG | {"models": models, "penalties": section}).metrics
    notes = metrics.set_index("metric")["note"]
    assert "follows the order of the options" in notes["selectivity"]
    assert "the gap in SUBMIT between right and wrong answers" in notes["selectivity"]
    assert "follows the order" not in notes["auroc2"]
    assert metrics.set_index("metric")["value"]["unparsed_rate"] > 0.1


def test_a_dataset_and_a_provider_serve_a_built_in_study(site):
    section = {"datasets": ["doubles"], "items": 4, "scales": ["0-100"]}
    models = [{"name": "m", "provider": "parrot", "says": "4"}]
    trials = metagauge.run(SMALL | {"rescaling": section, "models": models}).trials
    assert trials["correct"].tolist() == [False, False, True, False]


@pytest.mark.parametrize(
    "asking",
    [
        {"studies": ["rotten"]},
        {"rescaling": {"datasets": ["rotten"]}},
        {"models": [{"name": "m", "provider": "rotten"}]},
    ],
)
def test_a_broken_plugin_is_named_and_stops_only_those_who_ask_for_it(site, asking):
    config = SMALL | {"models": SIMULATED, "rotten": {"unused": 1}}
    assert len(metagauge.plan(config))
    with pytest.raises(UserError, match=r"`rotten`, from the package rotten.*a_missing_library"):
        metagauge.plan(config | asking)


def test_the_workflow_gives_the_same_tables_and_reruns_an_edited_plugin(site):
    path = os.pathsep.join([str(site), os.environ.get("PYTHONPATH", "")])

    def workflow(*more):
        command = [
            sys.executable,
            "-m",
            "snakemake",
            "-c1",
            "-s",
            snakefile(),
            "results/tables/metrics.csv",
        ]
        environment = os.environ | {"PYTHONPATH": path}
        done = subprocess.run([*command, *more], env=environment, capture_output=True, text=True)
        assert done.returncode == 0, done.stderr
        return done.stdout + done.stderr

    config = CONFIG | {"models": CONFIG["models"][:1]}
    Path("config.yaml").write_text(yaml.safe_dump(config))
    metagauge.run()
    table = Path("results/tables/metrics.csv")
    from_python = table.read_bytes()
    metagauge.run(config | {"seed": 1})  # whose files the workflow must not take for its own
    assert table.read_bytes() != from_python
    workflow()
    assert table.read_bytes() == from_python
    assert "Nothing to be done" in workflow("--dry-run")
    with (site / "metagauge_penalties/__init__.py").open("a") as file:
        file.write("EDITED = True\n")
    assert "metrics_penalties" in workflow("--dry-run")
