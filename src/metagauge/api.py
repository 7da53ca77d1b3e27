"""`metagauge.run` and `metagauge.plan`: the workflow's stages, called in turn in one process."""

import json
import warnings
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from os import PathLike
from pathlib import Path
from string import ascii_uppercase
from typing import TYPE_CHECKING, Any

import pandas as pd

from metagauge.config.load import load_config, parse_config
from metagauge.config.mistakes import suggestion
from metagauge.config.schema import Config
from metagauge.core import layout
from metagauge.errors import UserError
from metagauge.pipeline import stages, tables
from metagauge.pipeline.levels import piloted
from metagauge.pipeline.methods import write_methods
from metagauge.pipeline.plan import plan_table
from metagauge.pipeline.preflight import preflight
from metagauge.pipeline.published import gather
from metagauge.pipeline.review import review
from metagauge.pipeline.run_summary import incomplete, missing_sources, notices
from metagauge.pipeline.stale import replacing_results
from metagauge.pipeline.stamp import stamp, stamp_python_run
from metagauge.pipeline.trial_files import read_trials

if TYPE_CHECKING:
    from matplotlib.figure import Figure

Place = str | PathLike[str]


class RunResults:
    """What `run` gives. Figures and the report are made when they are asked for."""

    metrics: pd.DataFrame
    """The metrics table, as in results/tables/metrics.csv."""
    trials: pd.DataFrame
    """A row a trial, with the question, reply, answer and key as text."""
    incomplete: list[str]
    """A sentence for each model and cause that left requests without a reply."""
    notes: list[str]

    def __init__(self, config: Config, folder: Path, made: str) -> None:
        self._config, self._folder, self._made = piloted(config), folder, made
        self.metrics = gather(config).frame()
        self.trials = _in_words(read_trials(config.paths(layout.TRIALS), transcripts=True))
        self.incomplete = incomplete(config)
        self.notes = [*notices(config), *review(config), *missing_sources(config)]

    def __repr__(self) -> str:
        return f"<metagauge results: {len(self.trials):,} trials, {len(self.metrics):,} metrics>"

    @property
    def figure_names(self) -> list[str]:
        return self._config.all_figure_names

    def figure(self, name: str) -> "Figure":
        if name not in self.figure_names:
            raise UserError(f"There is no figure `{name}`. {suggestion(name, self.figure_names)}")
        with self._at_home():
            return stages.draw(self._config, name)

    def report(self) -> Path:
        """Writes every figure and report, and returns the path of the whole run's."""
        with self._at_home():
            stages.present(self._config)
            return layout.path(layout.REPORT)

    @contextmanager
    def _at_home(self) -> Iterator[None]:
        """In the run's folder, and without leaving our style on the user's own plots."""
        import matplotlib as mpl

        with layout.working_in(self._folder), mpl.rc_context():
            if stamp() != self._made:  # a later run has replaced our files
                self._made = _measure(self._config, send=False)
            yield


def run(config: Mapping[str, Any] | Place = layout.CONFIG, folder: Place = ".") -> RunResults:
    """Ask what the folder's store lacks, compute the metrics and write tables and methods.

    `config` is a mapping as in config.yaml, or the path of such a file. A model that fails does
    not raise: its trials are `failed`, a warning says why, and the next call asks for the rest.
    """
    home = Path(folder).expanduser().absolute()
    with layout.working_in(home):
        parsed = _config(config)
        results = RunResults(parsed, home, _measure(parsed, send=True))
    for message in (*results.incomplete, *results.notes):
        warnings.warn(message, stacklevel=2)
    return results


def plan(config: Mapping[str, Any] | Place = layout.CONFIG, folder: Place = ".") -> pd.DataFrame:
    """The requests, tokens and cost that `run` has still to pay. Nothing is sent or written."""
    with layout.working_in(Path(folder).expanduser().absolute()):
        parsed = _config(config)
        files = preflight(parsed)
        table = plan_table(parsed)
    for paragraph in (*files, *parsed.notices()):
        print(paragraph, end="\n\n")
    return table


def _config(given: Mapping[str, Any] | Place) -> Config:
    if isinstance(given, Mapping):
        return parse_config(given, "config")
    inside = layout.path(Path(given))
    return load_config(inside if inside.exists() else Path(given))


def _measure(config: Config, send: bool) -> str:
    try:
        made = stamp_python_run()
    except OSError as error:
        raise UserError(f"{layout.path()} cannot be written to: {error.strerror}.") from None
    with replacing_results(config):
        stages.measure(config, send)
        tables.all_tables(piloted(config))
    write_methods(piloted(config))
    return made


def _in_words(trials: pd.DataFrame) -> pd.DataFrame:
    """The trial files name an option by its letter."""
    options = [
        dict(zip(ascii_uppercase, json.loads(text), strict=False)) for text in trials["options"]
    ]
    for name in ("answer", "key"):
        given = trials[name]
        trials[f"{name}_letter"] = given.where(trials["form"] != "short_answer")
        texts = [own.get(value, value) for own, value in zip(options, given, strict=True)]
        trials[name] = pd.Series(texts, dtype=given.dtype)
    return trials
