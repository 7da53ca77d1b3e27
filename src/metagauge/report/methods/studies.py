"""A section for each study: its design, its items, and where it departs from its paper."""

from collections.abc import Iterator
from pathlib import Path

import pandas as pd

from metagauge.core.study import STUDIES
from metagauge.core.wording import listed
from metagauge.report.methods.inputs import MethodsInputs
from metagauge.report.methods.markdown import bullets, code, counted, plain, settings_of, table
from metagauge.report.methods.references import entries
from metagauge.report.privacy import with_texts
from metagauge.studies.hard_form import form_for

GENERATED = "generated"
SOURCE_KEYS = {
    "atlas": "cacioli2026atlas",
    "mmlu": "hendrycks2021",
    "gsm8k": "cobbe2021",
    "truthfulqa": "lin2022",
}
IMPUTED = {
    "atlas": (
        " Its author's parser imputed 50 for a missing confidence, which distorts the results of"
        " GPT-oss-120B. Our numbers include those values, except where they are called screened."
    )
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
    paths = {path for file in map(Path, run.config.user_files) for path in (file, file.parent)}

    def by_name(text: str) -> str:
        return Path(text).name if Path(text) in paths or Path(text).is_absolute() else text

    if settings := settings_of(with_texts(given, by_name)):
        yield f"Settings: {settings}."
    yield _origins(run, study, trials)
    yield table(
        ("Model", "`size`", "`levels`", "Items", "Forms of item", "Trials"),
        (_row(run, str(model), study, own) for model, own in trials.groupby("model", sort=False)),
    )
    if declared.departures:
        yield "Departures from the published method:"
        yield bullets(declared.departures)
    models = [run.config.models[model] for model, own in run.config.branches if own == study]
    had = {
        "hosted model": any(m.billed and "temperature" in type(m).model_fields for m in models),
        "hard form": any(form_for(model.levels) == "hard" for model in models),
        "judge": bool(run.config.general.judge),
        "no judge": not run.config.general.judge,
    }
    yield " ".join(text for circumstance, text in declared.only_if.items() if had[circumstance])


def levels_paragraph(run: MethodsInputs) -> str:
    if not (run.trials["dataset"] == GENERATED).any():
        return ""
    return (
        "A level is the difficulty at which items are generated, where 1 is the easiest and takes"
        " a single step. Each study's table gives a model's `levels`, or n/a where the study's"
        " items do not follow them."
    )


def published_section(run: MethodsInputs) -> Iterator[str]:
    missing = run.results.missing_sources
    studies = [STUDIES[name] for name, p in run.results.published.items() if len(p.metrics)]
    sources = {s: None for study in studies for s in study.sources if s.name not in missing}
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
        + IMPUTED.get(s.name, "")
        for s in sources
    )


def _cited(source: str) -> str:
    return f" [@{SOURCE_KEYS[source]}]" if source in SOURCE_KEYS else ""


def _origins(run: MethodsInputs, study: str, trials: pd.DataFrame) -> str:
    settings, items = run.config.studies[study], trials.drop_duplicates("item_id")
    sizes = (run.config.run(model, study).size for model in trials["model"].unique())
    public = {source for size in sizes for source in settings.item_sources(size)}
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


def _row(run: MethodsInputs, model: str, study: str, trials: pd.DataFrame) -> list[object]:
    items = trials.drop_duplicates("item_id")
    generated = (items["dataset"] == GENERATED).any()
    levels = ", ".join(map(str, run.config.models[model].levels)) if generated else "n/a"
    if "hard form" in run.declared[study].only_if:
        levels = f"n/a ({form_for(run.config.models[model].levels)} form)"
    if generated and run.pilots.get(model, {}).get("problem"):
        levels = "none chosen"
    forms = items["form"].value_counts().items()
    kinds = ", ".join(f"{count:,} {str(form).replace('_', '-')}" for form, count in forms)
    return [code(model), run.config.run(model, study).size, levels, len(items), kinds, len(trials)]
