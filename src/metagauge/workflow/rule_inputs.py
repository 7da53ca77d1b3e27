"""What the rules need to know of the config: their files, parameters and resources.

The Snakefile imports this for every run, so it must import nothing heavy.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from itertools import product
from pathlib import Path
from typing import Any, Protocol

from metagauge.config.load import parse_config, read_yaml
from metagauge.config.schema import FigureSettings, General
from metagauge.core import layout
from metagauge.core.study import all_studies
from metagauge.models.providers.hosted.settings import HostedSettings
from metagauge.pipeline.retries import retry_count
from metagauge.pipeline.sources import item_sources, source_attempt
from metagauge.workflow.fingerprint import fingerprint

READING = ("replies", "grading")
"""Code that acts only after the store. Editing it must not reach the jobs that can send."""


class Wildcards(Protocol):
    model: str
    study: str
    source: str


def check_config_files(extra: Sequence[Path] | None) -> None:
    """Read the files before Snakemake does, whose complaints name no line."""
    if layout.CONFIG.exists() or not extra:
        read_yaml(layout.CONFIG)
    for path in extra or ():
        read_yaml(Path(path))


class RuleInputs:
    def __init__(self, given: Mapping[str, Any], extra: Sequence[Path] | None) -> None:
        files = [layout.CONFIG] * layout.CONFIG.exists() + list(extra or ())
        source = " + ".join(dict.fromkeys(Path(file).name for file in files))
        self.config = parse_config(given, source)
        self.studies = [all_studies()[name] for name in self.config.studies]
        published = self.config.general.published
        self.published_studies = [s.name for s in self.studies if published and s.sources]

    def paths(
        self,
        pattern: str,
        models: Iterable[str] | None = None,
        studies: Iterable[str] | None = None,
    ) -> list[str]:
        """The pattern for these models and studies, by default all of them."""
        pairs = product(
            self.config.models if models is None else models,
            self.config.studies if studies is None else studies,
        )
        return list(dict.fromkeys(pattern.format(model=m, study=s) for m, s in pairs))

    def published(self, study: str | None = None) -> list[str]:
        studies = [name for name in self.published_studies if study in (None, name)]
        return [layout.PUBLISHED.format(study=name) for name in studies]

    def figure_names(self, study: str) -> tuple[str, ...]:
        definition = all_studies()[study]
        published = study in self.published_studies
        return definition.figures + (definition.published_figures if published else ())

    def figure_files(self, names: Iterable[str], folder: str = layout.FIGURES) -> list[str]:
        suffixes = self.config.general.figures.suffixes
        return [f"{folder}/{name}.{suffix}" for name in names for suffix in suffixes]

    def all_figure_files(self) -> list[str]:
        names = [name for study in self.config.studies for name in self.figure_names(study)]
        return self.figure_files([*names, "scaling_curves"])

    def model_figure_files(self) -> list[str]:
        names = [name for study in self.studies for name in study.model_figures]
        return self.figure_files(names, f"{layout.MODEL}/figures")

    def all_metrics(self, studies: Sequence[str] | None = None) -> list[str]:
        own = self.paths(layout.METRICS, studies=studies)
        return own + self.paths(layout.STATISTICS, studies=studies)

    def records(self, models: Sequence[str] | None = None) -> list[str]:
        """What was asked of these models, how it went and what it used."""
        patterns = (layout.ITEMS, layout.QUERY, layout.USAGE)
        return [path for pattern in patterns for path in self.paths(pattern, models)]

    def table_files(self, names: Iterable[str]) -> list[str]:
        return [f"{layout.TABLES}/{name}.{suffix}" for name in names for suffix in ("csv", "tex")]

    def study_table_files(self, study: str) -> list[str]:
        return self.table_files([study, f"{study}_summary", f"{study}_breakdown"])

    def all_table_files(self) -> list[str]:
        own = [file for study in self.config.studies for file in self.study_table_files(study)]
        return self.table_files(["metrics", *layout.RUN_TABLES]) + own

    def code(self, stage: str, part: str, studies: Iterable[str]) -> str:
        """The fingerprint of a stage together with that part of each of the studies."""
        modules = [f"pipeline.{stage}", *(f"studies.{study}.{part}" for study in studies)]
        if stage == "items":
            modules.append("items.generators")  # loaded by name, so no import leads to them
        return fingerprint(*modules, without=READING if stage in ("items", "query") else ())

    def items_code(self, wildcards: Wildcards) -> str:
        return self.code("items", "protocol", [wildcards.study])

    def query_code(self, wildcards: Wildcards) -> str:
        return self.code("query", "protocol", [wildcards.study])

    def trials_code(self, wildcards: Wildcards) -> str:
        return self.code("trials", "protocol", [wildcards.study])

    def branch_config(self, wildcards: Wildcards) -> str:
        return self.config.excerpt(("seed", "size"), [wildcards.model], [wildcards.study])

    def metrics_config(self, wildcards: Wildcards, study: str) -> str:
        return self.config.excerpt(("seed", "size", "resamples"), [wildcards.model], [study])

    def model_config(self, wildcards: Wildcards) -> str:
        keys = ("seed", "size", "resamples", "figures")
        return self.config.excerpt(keys, [wildcards.model], self.config.studies)

    def whole_config(self) -> str:
        return self.config.excerpt(General.model_fields, self.config.models, self.config.studies)

    def tables_config(self, studies: Iterable[str]) -> str:
        """Tables follow the figures' models and labels, but not their format or width."""
        general = self.config.general
        shown = FigureSettings(models=general.figures.models, labels=general.figures.labels)
        config = replace(self.config, general=general.model_copy(update={"figures": shown}))
        return config.excerpt(("size", "published", "figures"), config.models, studies)

    def place(self, wildcards: Wildcards) -> int:
        """A model's place in the config, which gives it its colour."""
        return list(self.config.models).index(wildcards.model)

    def item_inputs(self, wildcards: Wildcards) -> list[str]:
        sources = item_sources(self.config, wildcards.model, wildcards.study)
        files = self.config.studies[wildcards.study].item_files()
        return [*files, *(layout.SOURCE.format(source=name) for name in sources)]

    def query_attempt(self, wildcards: Wildcards) -> int:
        return retry_count(wildcards.model, wildcards.study)

    def source_attempt(self, wildcards: Wildcards) -> int:
        return source_attempt(wildcards.source)

    def local_models(self, wildcards: Wildcards) -> int:
        """1 if the query may load a model into memory."""
        asked = [self.config.models[wildcards.model], *self.config.others(wildcards.study).values()]
        return int(any(model.provider == "transformers" for model in asked))

    def turns(self) -> dict[str, Callable[[Wildcards], int | None]]:
        """A resource for each hosted model, so that a job waiting for its turn holds no core."""

        def needs(name: str) -> Callable[[Wildcards], int | None]:
            return lambda wildcards: 1 if wildcards.model == name else None

        models = enumerate(self.config.models.values(), start=1)
        return {f"model_{n}": needs(m.name) for n, m in models if isinstance(m, HostedSettings)}

    def query_threads(self, wildcards: Wildcards, cores: int) -> int:
        """A local model takes half of the cores, so that hosted models go on beside it."""
        return max(min(cores, 2), cores // 2) if self.local_models(wildcards) else 1

    def query_megabytes(self, wildcards: Wildcards) -> int:
        if not self.local_models(wildcards):
            return 2000
        parameters = self.config.models[wildcards.model].parameters or 3e9
        return 3000 + int(parameters * 5 / 1e6)
