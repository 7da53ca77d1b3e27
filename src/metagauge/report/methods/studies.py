"""A section for each study: its design, its items, and where it departs from its paper."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import pandas as pd

from metagauge.core.section import Size
from metagauge.core.study import STUDIES
from metagauge.core.wording import listed
from metagauge.report.methods.inputs import MethodsInputs
from metagauge.report.methods.markdown import bullets, code, counted, plain, settings_of, table
from metagauge.report.methods.references import entries

GENERATED = "generated"
SOURCE_KEYS = {
    "atlas": "cacioli2026atlas",
    "mmlu": "hendrycks2021",
    "gsm8k": "cobbe2021",
    "truthfulqa": "lin2022",
}
DATASET_NAMES = {"mmlu": "MMLU", "gsm8k": "GSM8K", "truthfulqa": "TruthfulQA"}
TABLES = {
    "first_names|name_eras": "US first names [@babynames]",
    "towns": "the populations of towns [@geonames]",
    "word_frequency|letter_runs": "word counts from film subtitles [@lison2016]",
}
"""By the kinds of close call that take their keys from it."""


def study_section(run: MethodsInputs, study: str) -> Iterator[str]:
    declared, trials = run.declared[study], run.trials[run.trials["study"] == study]
    yield f"## {plain(STUDIES[study].title)}"
    yield declared.design or plain(run.results.reports[study].asks)
    told = " ".join((declared.design, *declared.departures))
    if uncited := [f"@{key}" for key in entries(declared.references) if f"@{key}" not in told]:
        yield f"See [{'; '.join(uncited)}]."
    given = run.config.studies[study].model_dump(mode="json", exclude_none=True, by_alias=True)
    files = [Path(file) for file in run.config.user_files]
    if settings := settings_of(_by_name(given, {*files, *(file.parent for file in files)})):
        yield f"Settings: {settings}."
    yield _origins(run, study, trials)
    yield table(
        ("Model", "`size`", "`levels`", "Items", "Forms of item", "Trials"),
        (_row(run, str(model), study, own) for model, own in trials.groupby("model", sort=False)),
    )
    if declared.departures:
        yield "Departures from the published method:"
        yield bullets(declared.departures)


def published_section(run: MethodsInputs) -> Iterator[str]:
    studies = [STUDIES[name] for name, p in run.results.published.items() if len(p.metrics)]
    sources = dict.fromkeys(s for study in studies for s in study.sources if s.name in run.sources)
    if not sources:
        return
    yield "## Published data"
    yield (
        "These data were reanalysed with the same code, and are marked as published wherever they"
        " appear. Their models were asked other items than ours, so their scores cannot be"
        " compared with those of our models."
    )
    yield bullets(
        f"{plain(s.credit)}{_cited(s.name)}: <{s.page}>. Licence: {plain(s.licence)}."
        for s in sources
    )


def _by_name(value: Any, paths: set[Path]) -> Any:
    """A user's file is given by its name alone."""
    if isinstance(value, dict):
        return {key: _by_name(each, paths) for key, each in value.items()}
    if isinstance(value, list):
        return [_by_name(each, paths) for each in value]
    if isinstance(value, str) and (Path(value) in paths or Path(value).is_absolute()):
        return Path(value).name
    return value


def _cited(source: str) -> str:
    return f" [@{SOURCE_KEYS[source]}]" if source in SOURCE_KEYS else ""


def _origins(run: MethodsInputs, study: str, trials: pd.DataFrame) -> str:
    settings, items = run.config.studies[study], trials.drop_duplicates("item_id")
    public = {
        s for m in trials["model"].unique() for s in settings.item_sources(_size(run, m, study))
    }
    parts = []
    for name, count in items["dataset"].value_counts(sort=False).items():
        if name == GENERATED:
            parts.append(f"{count:,} generated from model-written templates, with computed keys")
        elif name in public & DATASET_NAMES.keys():
            parts.append(f"{count:,} from {DATASET_NAMES[str(name)]}{_cited(str(name))}")
        else:
            parts.append(f"{count:,} from {code(name)}")
    if not parts:
        return "No item was asked."
    only = f", all {parts[0].partition(' ')[2]}"
    text = f"There were {counted(len(items), 'distinct item')}"
    text += f"{only if len(parts) == 1 else ': ' + listed(parts)}."
    close = items[items["doubt"].fillna("") != ""]
    if len(close):
        kinds = close["family"] + " " + close["subcategory"]
        used = [name for pattern, name in TABLES.items() if kinds.str.contains(pattern).any()]
        text += (
            f" {len(close):,} are close calls, which ask about a quantity that can be estimated or"
            " recalled but not worked out, or about the source of noisy evidence."
        )
        text += f" Some take their keys from {listed(used)}." if used else ""
    return text


def _size(run: MethodsInputs, model: str, study: str) -> Size:
    return run.config.run(model, study).size


def _row(run: MethodsInputs, model: str, study: str, trials: pd.DataFrame) -> list[object]:
    items = trials.drop_duplicates("item_id")
    generated = (items["dataset"] == GENERATED).any()
    levels = ", ".join(map(str, run.config.models[model].levels)) if generated else "n/a"
    if generated and run.pilots.get(model, {}).get("problem"):
        levels = "none chosen"
    forms = items["form"].value_counts().items()
    kinds = ", ".join(f"{count:,} {str(form).replace('_', '-')}" for form, count in forms)
    return [code(model), _size(run, model, study), levels, len(items), kinds, len(trials)]
