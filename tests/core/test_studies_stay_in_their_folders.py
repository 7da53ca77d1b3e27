import re
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace
from typing import get_args

import pytest

import metagauge
from metagauge.core.catalogue import GENERAL, Unit
from metagauge.core.study import DEFAULT_STUDIES
from metagauge.report.results import declared_report
from metagauge.workflow import fingerprint
from metagauge.workflow.rule_inputs import RuleInputs

PACKAGE = Path(metagauge.__file__).parent
ALLOWED = {"core/study.py": "DEFAULT_STUDIES = ", "items/bank.py": "RELEASED = "}


def names(study, file, line):
    if file.startswith(("studies/", "items/generators/", "items/close_calls/")):
        # Questions may speak of a mirror, and the Battery calls its two decisions probes.
        in_code = rf'studies\.{study}\b|"{study}["-]'
        return re.search(rf"{in_code}|\b({study.upper()}|{study.title()})\b", line)
    return re.search(rf"(?<![a-z]){study}(?![a-z])", line, re.IGNORECASE)


@pytest.mark.parametrize("study", DEFAULT_STUDIES)
def test_no_module_outside_a_studys_folder_names_it(study):
    naming = [
        f"{name}: {line.strip()}"
        for path in PACKAGE.rglob("*")
        for name in [path.relative_to(PACKAGE).as_posix()]
        if path.suffix in (".py", ".html", ".js") and not name.startswith(f"studies/{study}/")
        for line in path.read_text(encoding="utf-8").splitlines()
        if names(study, name, line) and not (name in ALLOWED and line.startswith(ALLOWED[name]))
    ]
    assert naming == []


@pytest.mark.parametrize("study", DEFAULT_STUDIES)
def test_a_studys_catalogue_is_complete_and_redefines_nothing(study):
    report = declared_report(study)
    assert not report.catalogue.keys() & GENERAL.keys()
    for metric in (*GENERAL.values(), *report.catalogue.values()):
        assert metric.definition and metric.unit in get_args(Unit)
        assert metric.better in ("higher", "lower", None)
    shown = [each.metric for each in (*report.summary, *report.ranked, *report.scaling)]
    assert all(report.metric(name).definition for name in (*shown, *report.breakdown))


def test_loading_a_study_loads_nothing_of_its_report():
    check = (
        "import sys; from metagauge.core.study import DEFAULT_STUDIES, STUDIES;"
        "[STUDIES[name] for name in DEFAULT_STUDIES];"
        "assert not {'numpy', 'metagauge.core.catalogue'} & {*sys.modules}"
    )
    subprocess.run([sys.executable, "-c", check], check=True)


def test_a_change_to_a_table_reruns_the_tables_and_no_query(monkeypatch):
    inputs = RuleInputs({"models": [{"name": "m", "provider": "simulated"}]}, None)

    def codes():
        fingerprint.fingerprint.cache_clear()
        branches = [SimpleNamespace(model="m", study=study) for study in DEFAULT_STUDIES]
        asking = [(inputs.items_code(each), inputs.query_code(each)) for each in branches]
        return asking, {inputs.code("tables", [study]) for study in DEFAULT_STUDIES}

    before, digest = codes(), fingerprint._digest
    edited = ("report.py", "catalogue.csv", "study_report.py", "metric_table.py")
    with monkeypatch.context() as patch:
        patch.setattr(fingerprint, "_digest", lambda f: "" if f.name in edited else digest(f))
        after = codes()
    fingerprint.fingerprint.cache_clear()
    assert after[0] == before[0]
    assert not after[1] & before[1]
