"""Mistakes that only a later stage would meet, refused before anything is paid for."""

from metagauge.config.mistakes import suggestion
from metagauge.config.schema import Config
from metagauge.core.catalogue import GENERAL
from metagauge.core.study import STUDIES
from metagauge.errors import UserError
from metagauge.items.questions.description import describe_files


def preflight(config: Config) -> list[str]:
    """Returns a paragraph on how each question file was read."""
    figures = config.general.figures
    if "font" in figures.model_fields_set:
        from metagauge.plotting.fonts import families  # matplotlib is slow to import

        families(figures.font)
    for text in figures.scaling or ():
        _check_panel(config, text)
    return describe_files(config.studies.values(), config.general.seed)


def _check_panel(config: Config, text: str) -> None:
    """A study without a catalogue may give any metric. Slices are known only from the results."""
    name, _, where = text.partition(" ")
    study, _, metric = name.partition(".")
    declare = STUDIES[study].report if study in config.studies else None
    report = declare(config.studies[study]) if declare else None
    if report and report.catalogue and not report.metric(metric).definition:
        named = (*report.summary, *report.ranked, *report.scaling, *report.headline)
        known = dict.fromkeys((*(each.metric for each in named), *report.catalogue, *GENERAL))
        if metric not in known:
            nearest = suggestion(metric, known)
            raise UserError(f"figures.scaling: {study} has no metric `{metric}`. {nearest}")
    if where.strip() not in ("", "all") and "=" not in where:
        raise UserError(f"figures.scaling: in `{text}`, the slice should be `factor=value`.")
