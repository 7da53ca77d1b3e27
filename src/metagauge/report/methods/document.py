"""Put the sections together."""

from collections.abc import Iterator
from importlib.metadata import version

from metagauge.report.methods.inputs import MethodsInputs
from metagauge.report.methods.markdown import bullets, plain
from metagauge.report.methods.models import models_section
from metagauge.report.methods.prompts import prompts_section
from metagauge.report.methods.references import bibliography
from metagauge.report.methods.scoring import exclusions_section, grading_section, statistics_section
from metagauge.report.methods.studies import levels_paragraph, published_section, study_section


def methods_and_references(run: MethodsInputs) -> tuple[str, str]:
    prose = _joined(_prose(run))
    references = bibliography(prose, (each.references for each in run.declared.values()))
    return f"{prose}\n\n{_joined(prompts_section(run))}\n", references


def _prose(run: MethodsInputs) -> Iterator[str]:
    yield "# Methods"
    yield (
        f"The measurements were made with metagauge {version('metagauge')} [@metagauge], with the"
        f" seed {run.config.general.seed}. Every reply was stored, and all numbers were computed"
        " from the stored replies."
    )
    if lacking := [*run.results.incomplete, *run.results.missing_sources.values()]:
        yield "**This run is not complete.**"
        yield bullets(map(plain, lacking))
    yield from models_section(run)
    yield levels_paragraph(run)
    for study in run.config.studies:
        yield from study_section(run, study)
    yield from published_section(run)
    yield from grading_section(run)
    yield from exclusions_section(run)
    yield from statistics_section(run)


def _joined(paragraphs: Iterator[str]) -> str:
    return "\n\n".join(filter(None, paragraphs))
