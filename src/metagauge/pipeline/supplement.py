"""One archive from which anyone can rebuild a run's tables, with no key and no network."""

import json
import tempfile
from collections.abc import Iterator, Mapping
from importlib.metadata import version
from pathlib import Path
from typing import Any
from zipfile import ZIP_DEFLATED, ZipFile

import yaml

from metagauge.config.schema import Config, General
from metagauge.core import layout
from metagauge.models.store import parquet
from metagauge.pipeline.sources import needed_sources, source_problem
from metagauge.pipeline.used_replies import used_records
from metagauge.report.privacy import portable_settings
from metagauge.sources.catalog import source_named
from metagauge.sources.fetch import DOWNLOADS, VARIABLE, obtain

README = """\
# Supplement

Made with metagauge {version}.

| Path | Holds |
|---|---|
| `config.yaml` | The run's config, without private addresses, headers or text in `extra_body` |
| `data/raw/responses/` | Every reply that the results rest on, with its request |
| `data/processed/trials/` | A row for each trial |
| `results/` | The tables, figures and report. Start with `report.html` and `methods.md`. |

To rebuild the results, install that version and run these commands in this folder. They need no key
and no network.

    mv results original-results
    {variable}={sources} metagauge run
    diff -r original-results/tables results/tables
"""


def write_supplement(config: Config) -> None:
    sources = [name for name in needed_sources(config) if not source_problem(name)]
    places = _places(config)
    target = layout.output(layout.SUPPLEMENT)
    with (
        tempfile.TemporaryDirectory() as scratch,
        ZipFile(target, "w", ZIP_DEFLATED, strict_timestamps=False) as archive,
    ):
        archive.writestr("README.md", _readme(sources))
        archive.writestr(str(layout.CONFIG), _config_text(config, places))
        for model, records in used_records(config).items():
            file = Path(scratch, f"supplement{parquet.SUFFIX}")
            parquet.write(file, records.values())
            archive.write(file, layout.STORES / model / file.name)
        files = {place: Path(name) for name, place in places.items() if Path(name).is_file()}
        files |= {str(file.relative_to(layout.path())): file for file in _made(config)}
        for name in sources:
            folder = obtain(name)
            files |= {f"{DOWNLOADS}/{name}/{p}": folder / p for p in source_named(name).files}
        for place, file in files.items():
            archive.write(file, place)


def _places(config: Config) -> dict[str, str]:
    """Where each of the user's files and their folders go. A file keeps its name."""
    places: dict[str, str] = {}
    folders: dict[Path, str] = {}
    for file in map(Path, config.user_files):
        folder = folders.setdefault(file.parent, f"inputs/{len(folders) + 1}")
        places |= {str(file): f"{folder}/{file.name}", str(file.parent): folder}
    return places


def _config_text(config: Config, places: Mapping[str, str]) -> str:
    given = json.loads(config.excerpt(General.model_fields, config.models, config.studies))
    given |= {name: _moved(given[name], places) for name in ("grades", *config.studies)}
    given["models"] = [
        portable_settings(config.every_model[entry["name"]])
        | {key: entry[key] for key in entry.keys() & {"studies"}}
        for entry in given.pop("models")
    ]
    held = {key: value for key, value in given.items() if value not in (None, [], {})}
    return yaml.safe_dump(held, sort_keys=False, allow_unicode=True)


def _moved(value: Any, places: Mapping[str, str], key: str = "") -> Any:
    """A setting that is the path of a file or of its folder. Names and columns stay."""
    if isinstance(value, dict) and key != "columns":
        return {name: _moved(each, places, name) for name, each in value.items()}
    if isinstance(value, list) and key != "datasets":
        return [_moved(each, places) for each in value]
    if value and isinstance(value, str) and key != "name":
        return places.get(str(Path(value)), value)
    return value


def _made(config: Config) -> Iterator[Path]:
    """The trials and the results, without the folders of models that are no longer configured."""
    folders = [*config.paths(layout.TRIALS), *config.paths(layout.MODEL)]
    folders += map(layout.path, (layout.TABLES, layout.FIGURES))
    files = (file for folder in folders for file in sorted(folder.rglob("[!.]*")))
    yield from filter(Path.is_file, files)
    yield from map(layout.path, (layout.REPORT, *layout.PAPER))


def _readme(sources: list[str]) -> str:
    text = README.format(version=version("metagauge"), variable=VARIABLE, sources=DOWNLOADS)
    if sources:
        text += f"\n`{DOWNLOADS}/` holds unchanged files from these public sources.\n\n"
    for source in map(source_named, sources):
        text += f"- `{source.name}`: {source.credit}. {source.licence}. <{source.page}>\n"
    return text
