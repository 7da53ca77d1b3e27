"""The workflow's own rules, on two simulated models and one small study."""

import os
import re
import subprocess
import sys

import pytest
import yaml

from metagauge.commands.run import snakefile
from metagauge.config.load import parse_config
from metagauge.core import layout
from metagauge.pipeline.report import model_report, run_report
from metagauge.pipeline.stages import measure
from metagauge.workflow.rule_inputs import RuleInputs
from metagauge.workflow.steps import as_rst

CONFIG = {
    "size": "smoke",
    "resamples": 50,
    "models": [
        {"name": "ideal", "provider": "simulated"},
        {"name": "other", "provider": "simulated", "model": "flat"},
    ],
}


def planned(folder, *targets):
    """The rules and the text of a dry run."""
    (folder / "config.yaml").write_text(yaml.safe_dump(CONFIG))
    command = [sys.executable, "-m", "snakemake", *targets, "-n", "-c1", "-s", str(snakefile())]
    plan = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=True).stdout
    return set(re.findall(r"^(?:local)?rule (\w+):", plan, re.MULTILINE)), plan


def test_a_bare_run_makes_the_reports_and_both_forms_of_each_table(tmp_path):
    _, plan = planned(tmp_path)
    assert layout.REPORT in plan
    assert layout.MODEL_REPORT.format(model="other") in plan
    csv, tex = (set(re.findall(rf"results/tables/(\w+)\.{end}", plan)) for end in ("csv", "tex"))
    assert csv == tex >= {"metrics", "leaderboard", "mirror", "mirror_summary"}


def test_a_models_report_needs_its_own_branch_alone(tmp_path):
    rules, plan = planned(tmp_path, layout.MODEL_REPORT.format(model="ideal"))
    assert "model_report" in rules
    assert not [rule for rule in rules if rule.startswith(("statistics", "published", "source"))]
    assert "/other/" not in plan


def test_a_studys_target_makes_its_tables_without_the_other_studies(tmp_path):
    _, plan = planned(tmp_path, "probe")
    assert "results/tables/probe.csv" in plan
    assert not re.search(r"/(rescaling|battery|mirror)\b", plan)


def test_tables_follow_the_labels_but_not_the_format(tmp_path):
    def told(**figures):
        return RuleInputs(CONFIG | {"figures": figures}, None).tables_config(["probe"])

    assert told() == told(width=4, formats=["svg"]) != told(labels={"ideal": "Ideal"})


@pytest.mark.parametrize("study", ["rescaling", "battery", "probe", "mirror"])
def test_each_study_alone_fills_its_tables_and_gives_the_same_report_anywhere(
    tmp_path, monkeypatch, study
):
    config = parse_config(
        CONFIG | {"models": CONFIG["models"][:1], "studies": [study], "published": False}, "test"
    )
    monkeypatch.chdir(tmp_path)

    monkeypatch.setattr("metagauge.pipeline.report._pictures", lambda *_: {})
    own, whole = layout.path(layout.MODEL_REPORT, model="ideal"), layout.path(layout.REPORT)
    measure(config, send=True)
    model_report(config, "ideal")
    run_report(config)
    first = whole.read_text(encoding="utf-8")
    for name in (f"{study}_summary", "leaderboard", "outcomes"):
        (table,) = re.findall(rf'<table id="table-{name}".*?</table>', first, re.DOTALL)
        (row,) = [row for row in table.split("<tr") if ">ideal<" in row]
        assert "not measured" not in row  # which a renamed metric or slice would give
    assert f'<table id="table-{study}_breakdown"' in own.read_text(encoding="utf-8")
    assert os.fspath(tmp_path) not in first
    monkeypatch.setattr("time.time", lambda: 0.0)
    run_report(config)
    assert whole.read_text(encoding="utf-8") == first


def test_a_caption_stays_text_through_jinja_and_restructuredtext():
    from docutils.core import publish_doctree
    from jinja2 import Template

    caption = r"1. {{ 1/0 }} {% x %} {# |a| *b* `c`_ d_ \ <b> β::"
    assert publish_doctree(Template(as_rst(caption)).render()).astext() == caption
