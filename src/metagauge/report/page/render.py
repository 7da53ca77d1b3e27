"""Fill the templates."""

import base64
import hashlib
import platform
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from importlib.metadata import version
from pathlib import Path
from typing import Any

import yaml
from jinja2 import Environment, FileSystemLoader, StrictUndefined

from metagauge.core.study import STUDIES
from metagauge.report import wording
from metagauge.report.answers.questions import QUESTIONS, plain_answers
from metagauge.report.page.pictures import Picture
from metagauge.report.page.transcripts import DETAILS, Block
from metagauge.report.privacy import shareable_config
from metagauge.report.results import NOT_MEASURED, Results
from metagauge.report.tables.accounting import outcomes, usage
from metagauge.report.tables.outlines import outline
from metagauge.report.tables.published import comparisons, data_checks
from metagauge.report.tables.ranking import agreement, leaderboard
from metagauge.report.tables.studies import breakdown_table, summary_table
from metagauge.report.tables.table import Table, footnotes, remarks
from metagauge.sources.catalog import SOURCES
from metagauge.stats.estimate import Estimate, counted

TEMPLATES = Path(__file__).with_name("templates")
LIBRARIES = ("metagauge", "snakemake", "numpy", "scipy", "pandas", "pyarrow", "matplotlib")


@dataclass(frozen=True)
class StudySection:
    name: str
    title: str
    short: str
    asks: str
    summary: Table
    breakdown: Table
    pictures: Sequence[Picture]
    published_pictures: Sequence[Picture]


def run_report(results: Results, pictures: Mapping[str, Picture], blocks: Sequence[Block]) -> str:
    studies = [STUDIES[name] for name, p in results.published.items() if len(p.metrics)]
    sources = dict.fromkeys(name for study in studies for name in study.sources)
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
        sources=[SOURCES[name] for name in sources],
        scaling=pictures.get("scaling_curves"),
    )


def model_report(results: Results, pictures: Mapping[str, Picture], blocks: Sequence[Block]) -> str:
    """`results` holds one model."""
    (model,) = results.config.models
    settings = shareable_config(results.config)
    del settings["published"], settings["figures"]  # they belong to the whole run
    return _render("model.html", results, pictures, blocks, settings=settings, model=model)


def _render(
    template: str,
    results: Results,
    pictures: Mapping[str, Picture],
    blocks: Sequence[Block],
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


def _section(results: Results, name: str, pictures: Mapping[str, Picture]) -> StudySection:
    study = STUDIES[name]

    def among(names: Iterable[str]) -> list[Picture]:
        return [pictures[each] for each in names if each in pictures]

    return StudySection(
        name,
        study.title,
        outline(name).short,
        outline(name).asks,
        summary_table(results, name),
        breakdown_table(results, name),
        among(study.figure_names()),
        among(study.figure_names(published=True)),
    )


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
        remarks=remarks,
        footnotes=_footnotes,
        not_measured=NOT_MEASURED,
    )
    return environment


def _footnotes(table: Table) -> dict[str, str]:
    """An undefined value has its reason in its own cell."""
    cells = (cell for row in table.rows for cell in row)
    return footnotes(cell for cell in cells if isinstance(cell, Estimate) and cell.defined)
