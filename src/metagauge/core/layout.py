"""Where things are kept, relative to the study's folder. Open them through `path`."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from pathlib import Path
from typing import Any

CONFIG = Path("config.yaml")
STORES = Path("data/raw/responses")

PILOT = "data/processed/pilots/{model}.json"
ITEMS = "data/processed/items/{model}/{study}.parquet"
QUERY = "data/processed/queries/{model}/{study}.json"
TRIALS = "data/processed/trials/{model}/{study}"
USAGE = "data/processed/usage/{model}/{study}.json"
METRICS = "data/processed/metrics/{model}/{study}.parquet"
STATISTICS = "data/processed/statistics/{study}.parquet"
SOURCE = "data/processed/sources/{source}.json"
PUBLISHED = "data/processed/published/{study}"
VALIDATION = "data/processed/validation/{trials}.parquet"
CAPTION = "data/processed/captions/{figure}.rst"
STAMP = "data/processed/last-writer"
RETRIES = Path("data/processed/retries")
"""No rule declares this folder or the stores, since Snakemake deletes what rules declare."""

RECORDS = (ITEMS, QUERY, USAGE)
"""What a model was asked in a study, how that went and what it used."""
VALIDATION_TRIALS = (24, 100, 400, 1500)

TABLES = "results/tables"
RUN_TABLES = (
    *("leaderboard", "agreement", "published_against_recomputed", "data_checks"),
    *("outcomes", "usage", "findings", "order_effects", "versions"),
)
FIGURES = "results/figures"
MODEL = "results/models/{model}"
MODEL_FIGURES = "results/models/{model}/figures"
SCALING = "scaling_curves"
STUDY_SCALING = "scaling_{study}"
REPORT = "results/report.html"
MODEL_REPORT = "results/models/{model}/report.html"
PAPER = ("results/methods.md", "results/references.bib")
SUPPLEMENT = "results/supplement.zip"
LOGS = Path("logs")

_FOLDER: ContextVar[Path] = ContextVar("folder", default=Path())


def path(pattern: str | Path = "", /, **names: object) -> Path:
    """A place in the study's folder: the working directory, unless Python was given another."""
    return _FOLDER.get() / (str(pattern).format(**names) if names else pattern)


def output(pattern: str | Path, /, **names: object) -> Path:
    """As `path`, for a file that is about to be written."""
    file = path(pattern, **names)
    file.parent.mkdir(parents=True, exist_ok=True)
    return file


def record(pattern: str, since: float = 0, /, **names: object) -> dict[str, Any]:
    """A job's JSON summary, or nothing if it has not been written since that time."""
    file = path(pattern, **names)
    return json.loads(file.read_text()) if file.exists() and file.stat().st_mtime >= since else {}


@contextmanager
def working_in(folder: Path) -> Iterator[None]:
    """Unlike a change of directory, this leaves the user's own code and other threads alone."""
    token = _FOLDER.set(folder)
    try:
        yield
    finally:
        _FOLDER.reset(token)
