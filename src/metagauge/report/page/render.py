"""Fill the templates."""

import base64
import hashlib
import platform
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from importlib.metadata import version
from pathlib import Path
from typing import Any

import yaml
from jinja2 import Environment, FileSystemLoader, StrictUndefined

from metagauge.core import layout, wording
from metagauge.core.caveat import Caveat
from metagauge.core.estimate import NOT_MEASURED, Estimate, counted
from metagauge.core.grouping import grouped
from metagauge.core.study import STUDIES
from metagauge.core.study_report import Measure
from metagauge.core.study_table import WithPValue
from metagauge.measures.outcomes import STATUSES
from metagauge.report.answers.caveats import Answer
from metagauge.report.answers.questions import plain_answers
from metagauge.report.page import headings, token_probabilities
from metagauge.report.page.beside_published import beside_published, shared_measures
from metagauge.report.page.headings import PageTable, in_general_terms, measured
from metagauge.report.page.links import Links, address
from metagauge.report.page.pictures import Picture
from metagauge.report.page.transcripts import PackedTrials
from metagauge.report.privacy import shareable_config
from metagauge.report.results import ReportInputs
from metagauge.report.tables import checks
from metagauge.report.tables.accounting import outcomes, usage
from metagauge.report.tables.published import comparisons, data_checks
from metagauge.report.tables.ranking import agreement, leaderboard, ranked_measures
from metagauge.report.tables.studies import breakdown_table, declared_tables, summary_table
from metagauge.report.tables.table import Cell, ResultTable, footnotes

TEMPLATES = Path(__file__).with_name("templates")
LIBRARIES = ("metagauge", "snakemake", "numpy", "scipy", "pandas", "pyarrow", "matplotlib")
Pictures = Mapping[str, Picture]
Blocks = Sequence[PackedTrials]
_DISAGREE = (
    "Published numbers that differ, by more than half a unit of their last digit, from what we"
    " recompute from their authors' data."
)


def run_report(results: ReportInputs, pictures: Pictures, blocks: Blocks) -> str:
    studies = [STUDIES[name] for name, p in results.published.items() if len(p.metrics)]
    sources = dict.fromkeys(source for study in studies for source in study.sources)
    links, compared = Links(results, blocks), comparisons(results)
    agrees = [column.key for column in compared.columns].index("agrees")
    differing = [row for row in compared.rows if row[agrees] == "no"]
    others = [row for row in compared.rows if row[agrees] != "no"]
    agreed = agreement(results)
    return _render(
        "run.html",
        results,
        pictures,
        blocks,
        root="",
        leaderboard=measured(results, links, leaderboard(results), ranked_measures(results)),
        agreement=in_general_terms(agreed),
        any_agreement=any(isinstance(c, Estimate) and c.defined for r in agreed.rows for c in r),
        beside=_beside(results, links),
        agreeing=[row[agrees] for row in compared.rows],
        disagreements=replace(compared, name="disagreements", caption=_DISAGREE, rows=differing),
        comparisons=replace(compared, rows=others),
        data_checks=data_checks(results),
        sources=sources,
        studies=STUDIES,
        scaling=_drawn(pictures, [layout.SCALING]),
    )


def model_report(results: ReportInputs, pictures: Pictures, blocks: Blocks) -> str:
    """`results` holds one model."""
    (model,) = results.config.models
    return _render("model.html", results, pictures, blocks, model=model, root="../../")


def _render(
    template: str, results: ReportInputs, pictures: Pictures, blocks: Blocks, **more: object
) -> str:
    settings = shareable_config(results.config)
    if "model" in more:
        del settings["published"], settings["figures"]  # they belong to the whole run
    script = (TEMPLATES / "report.js").read_text(encoding="utf-8")
    links, findings = Links(results, blocks), checks.findings(results)
    declared = [
        (given, headings.by_model(results, links, table), _drawn(pictures, [given.figure]))
        for given, table in declared_tables(results)
        if table.rows
    ]
    placed = {given.figure for given, _, _ in declared}
    others = {name: picture for name, picture in pictures.items() if name not in placed}
    answers = {model: plain_answers(results, model) for model in results.config.models}
    asked = next(iter(answers.values()))
    return (
        _environment()
        .get_template(template)
        .render(
            results=results,
            config=results.config,
            questions=[q for q in asked if any(own[q].measured for own in answers.values())],
            trials_behind=partial(_trials_behind, results, links),
            answers=answers,
            tokens=list(token_probabilities.token_findings(results, links)),
            token_pictures=_drawn(pictures, [token_probabilities.FIGURE]),
            not_drawn=[picture for picture in pictures.values() if not picture.images],
            declared=declared,
            sections=[_section(results, study, others, links) for study in results.config.studies],
            findings=findings,
            faults=_faults(findings),
            order_effects=headings.by_decision(results, links, checks.order_effects(results)),
            served=checks.versions(results),
            outcomes=headings.by_status(outcomes(results)),
            statuses=STATUSES,
            usage=usage(results),
            blocks=blocks,
            settings=yaml.safe_dump(
                settings, sort_keys=False, allow_unicode=True, default_flow_style=None
            ),
            versions={"python": platform.python_version(), **{n: version(n) for n in LIBRARIES}},
            style=(TEMPLATES / "report.css").read_text(encoding="utf-8"),
            script=script,
            script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
            **more,
        )
    )


def _section(results: ReportInputs, name: str, pictures: Pictures, links: Links) -> dict[str, Any]:
    study, report = STUDIES[name], results.reports[name]
    own = [*study.figure_names(), layout.STUDY_SCALING.format(study=name)]
    summary = [(name, measure) for measure in report.summary]
    parts = [(name, Measure(metric)) for metric in report.breakdown]
    return {
        "name": name,
        "title": study.title,
        "short": report.short,
        "asks": report.asks,
        "summary": measured(results, links, summary_table(results, name), summary),
        "breakdown": measured(results, links, breakdown_table(results, name), parts, report.by),
        "pictures": _drawn(pictures, [n for n in own if n != token_probabilities.FIGURE]),
        "published_pictures": _drawn(pictures, study.figure_names(True)),
    }


def _trials_behind(
    results: ReportInputs, links: Links, model: str, answer: Answer
) -> dict[str, str]:
    """A link for each study that the answer rests on, by its short name."""
    return {
        report.short: link
        for study, report in results.reports.items()
        if (own := {Measure(r.metric, r.slice) for r in answer.rows if r.study == study})
        and (link := links.to(model, study, *own))
    }


def _faults(findings: ResultTable) -> dict[Cell, dict[Cell, list[Cell]]]:
    """Each model's faults, with the studies that show them."""
    found = grouped((model, (fault, study)) for _, model, study, fault, *_ in findings.rows)
    return {model: grouped(pairs) for model, pairs in found.items()}


def _beside(results: ReportInputs, links: Links) -> dict[str, tuple[PageTable, ResultTable]]:
    found = {}
    for study in results.reports:
        if measures := shared_measures(results, study):
            beside, each = beside_published(results, study, measures)
            columns = [(study, measure) for measure in measures]
            found[study] = measured(results, links, beside, columns), each
    return found


def _drawn(pictures: Pictures, names: Iterable[str]) -> list[Picture]:
    return [pictures[name] for name in names if name in pictures and pictures[name].images]


def _environment() -> Environment:
    environment = Environment(
        loader=FileSystemLoader(TEMPLATES),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.tests["estimate"] = lambda cell: isinstance(cell, Estimate)
    environment.tests["tested"] = lambda cell: isinstance(cell, WithPValue) and cell.p >= 0
    environment.tests["in_warning"] = Caveat.parse
    environment.globals.update(
        p_value=wording.p_value,
        figure=wording.figure,
        bounds=wording.bounds,
        counted=counted,
        listed=wording.listed,
        address=address,
        on_page=lambda table: table if isinstance(table, PageTable) else PageTable(table),
        footnotes=_footnotes,
        not_measured=NOT_MEASURED,
    )
    return environment


def _footnotes(table: ResultTable) -> dict[str, str]:
    """An undefined value has its reason in its own cell."""
    cells = (cell for row in table.rows for cell in row)
    return footnotes(cell for cell in cells if isinstance(cell, Estimate) and cell.defined)
