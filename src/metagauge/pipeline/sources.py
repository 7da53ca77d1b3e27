"""Get public data where it can be had, and record why not where it cannot."""

import json

from metagauge.config.schema import Config
from metagauge.core import layout
from metagauge.core.study import STUDIES
from metagauge.errors import UserError
from metagauge.pipeline.retries import ask_for_retry, retry_count
from metagauge.sources.fetch import SourceUnavailableError, locate, obtain


def item_sources(config: Config, model: str, study: str) -> tuple[str, ...]:
    return config.studies[study].item_sources(config.run(model, study).size)


def needed_sources(config: Config) -> list[str]:
    names = {each.name for study in config.published_studies for each in STUDIES[study].sources}
    names.update(*(item_sources(config, *branch) for branch in config.branches))
    return sorted(names)


def try_source(name: str) -> str:
    """Get a source. Returns why it cannot be had, or nothing if it is there."""
    try:
        obtain(name)
    except SourceUnavailableError as error:
        return str(error)
    return ""


def record_source(name: str) -> None:
    problem, status = try_source(name), layout.output(layout.SOURCE, source=name)
    # A folder that was there and was refused is not news to the next run.
    status.write_text(json.dumps({"problem": problem, "located": locate(name) is not None}))


def source_problem(name: str) -> str:
    return str(layout.record(layout.SOURCE, source=name).get("problem", ""))


def source_attempt(name: str) -> int:
    """A rule parameter that changes once a source that was missing has turned up."""
    status = layout.record(layout.SOURCE, source=name)
    if status.get("problem") and not status["located"] and locate(name):
        ask_for_retry("_sources", name)
    return retry_count("_sources", name)


def fetch_all(config: Config) -> None:
    """Try every source again, as the `sources` target does. Any that fails is an error."""
    problems = {name: try_source(name) for name in needed_sources(config)}
    for name, problem in problems.items():
        if source_problem(name) and not problem:
            ask_for_retry("_sources", name)
    if any(problems.values()):
        raise UserError("\n".join(filter(None, problems.values())))
