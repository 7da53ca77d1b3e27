"""Fill the templates."""

import base64
import hashlib
import platform
from collections.abc import Mapping, Sequence
from importlib.metadata import version
from pathlib import Path
from typing import Any

import yaml
from jinja2 import Environment, FileSystemLoader, StrictUndefined

from metagauge.core import layout, wording
from metagauge.core.estimate import NOT_MEASURED, Estimate, counted
from metagauge.core.study import STUDIES
from metagauge.report.answers.questions import QUESTIONS, plain_answers
from metagauge.report.page.pictures import Picture
from metagauge.report.page.transcripts import DETAILS, PackedTrials
from metagauge.report.privacy import shareable_config
from metagauge.report.results import ReportInputs
from metagauge.report.tables import checks
from metagauge.report.tables.accounting import outcomes, usage
from metagauge.report.tables.published import comparisons, data_checks
from metagauge.report.tables.ranking import agreement, leaderboard
from metagauge.report.tables.studies import breakdown_table, summary_table
from metagauge.report.tables.table import ResultTable, footnotes

TEMPLATES = Path(__file__).with_name("templates")
LIBRARIES = ("metagauge", "snakemake", "numpy", "scipy", "pandas", "pyarrow", "matplotlib")


def run_report(
    results: ReportInputs, pictures: Mapping[str, Picture], blocks: Sequence[PackedTrials]
) -> str:
    studies = [STUDIES[name] for name, p in results.published.items() if len(p.metrics)]
    sources = dict.fromkeys(source for study in studies for source in study.sources)
    return _render(
        "run.html",
        results,
        pictures,
        blocks,
        settings=shareable_config(results.config),
        leaderboard=leaderboard(results),
        agreement=agreement(results),
        comparisons=comparisons(results),
        data_checks=data_checks(results),
        sources=sources,
        scaling=pictures.get("scaling_curves"),
    )


def model_report(
    results: ReportInputs, pictures: Mapping[str, Picture], blocks: Sequence[PackedTrials]
) -> str:
    """`results` holds one model."""
    (model,) = results.config.models
    settings = shareable_config(results.config)
    del settings["published"], settings["figures"]  # they belong to the whole run
    return _render("model.html", results, pictures, blocks, settings=settings, model=model)


def _render(
    template: str,
    results: ReportInputs,
    pictures: Mapping[str, Picture],
    blocks: Sequence[PackedTrials],
    settings: Mapping[str, Any],
    **more: object,
) -> str:
    script = (TEMPLATES / "report.js").read_text(encoding="utf-8")
    page = _environment().get_template(template)
    return page.render(
        results=results,
        config=results.config,
        questions=QUESTIONS,
        answers={model: plain_answers(results, model) for model in results.config.models},
        sections=[_section(results, study, pictures) for study in results.config.studies],
        findings=checks.findings(results),
        order_effects=checks.order_effects(results),
        served=checks.versions(results),
        outcomes=outcomes(results),
        usage=usage(results),
        blocks=blocks,
        details=DETAILS,
        settings=yaml.safe_dump(
            dict(settings), sort_keys=False, allow_unicode=True, default_flow_style=None
        ),
        versions={"python": platform.python_version(), **{n: version(n) for n in LIBRARIES}},
        style=(TEMPLATES / "report.css").read_text(encoding="utf-8"),
        script=script,
        script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
        **more,
    )


def _section(
    results: ReportInputs, name: str, pictures: Mapping[str, Picture]
) -> dict[str, object]:
    study = STUDIES[name]
    own = [*study.figure_names(), layout.STUDY_SCALING.format(study=name)]
    return {
        "name": name,
        "title": study.title,
        "short": results.reports[name].short,
        "asks": results.reports[name].asks,
        "summary": summary_table(results, name),
        "breakdown": breakdown_table(results, name),
        "pictures": [pictures[each] for each in own if each in pictures],
        "published_pictures": [pictures[n] for n in study.figure_names(True) if n in pictures],
    }


def _environment() -> Environment:
    environment = Environment(
        loader=FileSystemLoader(TEMPLATES),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.tests["estimate"] = lambda cell: isinstance(cell, Estimate)
    environment.globals.update(
        figure=wording.figure,
        bounds=wording.bounds,
        counted=counted,
        footnotes=_footnotes,
        not_measured=NOT_MEASURED,
    )
    return environment


def _footnotes(table: ResultTable) -> dict[str, str]:
    """An undefined value has its reason in its own cell."""
    cells = (cell for row in table.rows for cell in row)
    return footnotes(cell for cell in cells if isinstance(cell, Estimate) and cell.defined)
