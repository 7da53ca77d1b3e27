import re
import shutil
import subprocess

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from metagauge.core.caveat import Caveat, Fault
from metagauge.core.metric_table import MetricTable, Row
from metagauge.core.slice import Slice
from metagauge.core.study import DEFAULT_STUDIES
from metagauge.files.tex_text import _MACROS, tex
from metagauge.plotting.saving import save_figure
from metagauge.plotting.style import FigureResult, Style
from metagauge.report.results import declared_report
from metagauge.report.tables.accounting import outcomes, usage
from metagauge.report.tables.files import write_metrics, write_table
from metagauge.report.tables.published import comparisons, data_checks
from metagauge.report.tables.ranking import agreement, leaderboard
from metagauge.report.tables.studies import breakdown_table, summary_table
from metagauge.studies.analysis_data import Published, PublishedCheck
from tests.report.made_up import estimate, results, undefined

AWKWARD = [
    r"a_b & 50% #1 $x^2$ ~{y} \undefined \\",
    '[draft] <b>|x|</b> "quoted" --flag ?`',
    "*star\n\nnew paragraph",
    "Mistral-ß Gödel Łódź ΔΛλπο 8\u00d77B ≥ ﬁ µ",
    "通义千问 🙂 Яндекс \x00\x7f",
    "OneVeryLongWordThatHasNoPlaceToBreak",
    "vendor/" + "a_very_long_name-" * 6,
]

needs_tex = pytest.mark.skipif(not shutil.which("pdflatex"), reason="pdflatex is not on PATH")


@given(st.text())
def test_any_text_becomes_ascii_with_no_live_special_character(text):
    written = tex(text)
    assert written.isascii()
    bare = re.sub(r"\\[^A-Za-z]", "", written)
    assert not set(bare) & set("&%#_^~<>|\n")
    assert bare.count("{") == bare.count("}")
    assert bare.count("$") % 2 == 0


@needs_tex
def test_every_character_that_gets_a_macro_needs_no_package(tmp_path):
    (tmp_path / "all.tex").write_text("\n\n".join(f"a{tex(chr(code))}b" for code in _MACROS))
    assert "Missing character" not in compiled(tmp_path)


def compiled(folder, size="10pt", form=r"\input{%s}"):
    """On the page of `article`, whose line is under five inches."""
    inputs = "\n".join(form % path.name for path in sorted(folder.glob("*.tex")))
    (folder / "paper.ltx").write_text(
        rf"\documentclass[{size}]{{article}}\usepackage{{booktabs}}"
        rf"\begin{{document}}{inputs}\end{{document}}"
    )
    command = ["pdflatex", "-interaction=nonstopmode", "-halt-on-error", "paper.ltx"]
    done = subprocess.run(command, cwd=folder, capture_output=True, timeout=300, check=False)
    log = done.stdout.decode(errors="replace")
    assert done.returncode == 0, log[-2000:]
    return log


@needs_tex
@pytest.mark.parametrize("size", ["10pt", "12pt"])
def test_every_table_compiles_with_awkward_labels_and_fits_its_page(tmp_path, size):
    labels = {f"m_{place}": label for place, label in enumerate(AWKWARD)}
    rows = {
        **{("accuracy", f"scale=0-{top}"): estimate(0.5, 0.7) for top in (5, 10, 20, 100)},
        ("auroc2", "scale=0-100"): estimate(-0.5, 0.7, note=AWKWARD[0]),
        ("m_ratio", "scale=0-100"): undefined("only 3 errors, and meta-d' needs 10"),
    }
    metrics = MetricTable(
        Row("a_b", Slice(k=label), estimate(0, 1e-9, note=label), "imported", label, "s")
        for label in AWKWARD
        for _ in range(20)
    )
    published = Published(
        metrics,
        tuple(PublishedCheck(text, text, text, None, text) for text in AWKWARD),
        checks=tuple((text, text) for text in AWKWARD),
    )
    found = results(
        {(name, "rescaling"): rows for name in labels},
        settings={"figures": {"labels": labels}},
        published={"rescaling": published},
    )
    for build in (leaderboard, agreement, comparisons, data_checks, outcomes, usage):
        write_table(build(found), tmp_path)
    for build in (summary_table, breakdown_table):
        write_table(build(found, "rescaling"), tmp_path)
    write_metrics(metrics, "metrics", tmp_path)

    log = compiled(tmp_path, size)
    assert "Float too large" not in log
    assert "Overfull" not in log
    assert not any("resizebox" in path.read_text() for path in tmp_path.glob("*.tex"))
    assert r"50\% \#1" in (tmp_path / "leaderboard.tex").read_text()


@needs_tex
def test_each_studys_summary_is_one_block_on_a_narrow_line(tmp_path):
    warned = estimate(0.4, 0.6, note=Caveat(Fault.ORDER, "112 of 112").remark)
    numbers = {}
    for study in DEFAULT_STUDIES:
        report = declared_report(study)
        for name in ("smollm2-135m", "vendor-model-70b-instruct-2026-01-01"):
            numbers[name, study] = {
                (metric, str(where)): estimate(-11.4 if "delta" in metric else 20.5, 84.1)
                if report.metric(metric).unit == "points"
                else warned
                for metric, where in report.summary
            }
    found = results(numbers)
    for study in DEFAULT_STUDIES:
        write_table(summary_table(found, study), tmp_path)
        assert (tmp_path / f"{study}_summary.tex").read_text().count(r"\toprule") == 1
    assert r"\dagger" in (tmp_path / "battery_summary.tex").read_text()
    assert "Overfull" not in compiled(tmp_path)


@needs_tex
def test_a_figures_caption_compiles_whole(tmp_path):
    caption = f"With 95% intervals. {' '.join(AWKWARD[:4])} The end."
    page = Style().figure(1).add_subplot().figure
    drawn = FigureResult(page, pd.DataFrame({"origin": ["queried"]}), caption)
    save_figure(lambda: drawn, tmp_path / "figure", [], Style())
    compiled(tmp_path, form=r"\begin{figure}\caption[]{\input{%s}}\end{figure}")
    written = (tmp_path / "figure.tex").read_text()
    assert written.startswith(r"With 95\% intervals.") and written.endswith("The end.\n")
