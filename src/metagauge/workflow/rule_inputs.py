"""What the rules need to know of the config: their files, parameters and resources.

The Snakefile imports this for every run, so it must import nothing heavy.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, Protocol

from metagauge.config.load import parse_config, read_yaml
from metagauge.config.schema import FigureSettings, General
from metagauge.core import layout
from metagauge.core.dataset import DATASETS
from metagauge.core.grouping import grouped
from metagauge.core.lazy import modules_of
from metagauge.core.study import STUDIES
from metagauge.models.rounds import BATCH_JOBS
from metagauge.models.settings import ModelSettings
from metagauge.pipeline.retries import retry_count
from metagauge.pipeline.sources import item_sources, source_attempt
from metagauge.workflow.fingerprint import contents, fingerprint

READING = ("metagauge.replies", "metagauge.grading")
"""Code that acts only after the store. Editing it must not reach the jobs that can send."""
PROTOCOL = ("make_items", "run_protocol")
METRICS = ("model_rows", "model_files", "panel_rows", "responses")
"""The parts of a study that a stage calls."""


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
        self.stamp = [layout.STAMP] if Path(layout.STAMP).exists() else []

    def groups(self) -> dict[tuple[str, ...], list[str]]:
        """The models, by the studies that they take."""
        return grouped((tuple(self.config.only([m]).studies), m) for m in self.config.models)

    def paths(self, pattern: str, study: str | None = None) -> list[str]:
        """The pattern for every model that takes this study, or for every branch."""
        config = self.config.only(studies=[study]) if study else self.config
        return list(map(str, config.paths(pattern)))

    def own(self, pattern: str, studies: Iterable[str]) -> list[str]:
        """The pattern for these studies, with the model left as a wildcard."""
        return [pattern.replace("{study}", study) for study in studies]

    def published(self, study: str | None = None) -> list[str]:
        studies = [name for name in self.config.published_studies if study in (None, name)]
        return self.own(layout.PUBLISHED, studies)

    def figure_files(self, names: Iterable[str], folder: str = layout.FIGURES) -> list[str]:
        suffixes = self.config.general.figures.suffixes
        return [f"{folder}/{name}.{suffix}" for name in names for suffix in suffixes]

    def all_figure_files(self) -> list[str]:
        return self.figure_files(self.config.all_figure_names)

    def model_figure_files(self, studies: Iterable[str]) -> list[str]:
        names = [name for study in studies for name in self.config.model_figure_names(study)]
        return self.figure_files(names, layout.MODEL_FIGURES)

    def all_metrics(self, study: str | None = None) -> list[str]:
        return self.paths(layout.METRICS, study) + self.paths(layout.STATISTICS, study)

    def table_files(self, names: Iterable[str]) -> list[str]:
        return [f"{layout.TABLES}/{name}.{suffix}" for name in names for suffix in ("csv", "tex")]

    def compact_tables(self, study: str) -> list[str]:
        return [f"{study}_summary", f"{study}_breakdown", *STUDIES[study].tables]

    def study_table_files(self, study: str) -> list[str]:
        return self.table_files([study, *self.compact_tables(study)])

    def all_table_files(self) -> list[str]:
        own = [file for study in self.config.studies for file in self.study_table_files(study)]
        return self.table_files(["metrics", *layout.RUN_TABLES]) + own

    def code(
        self, stage: str, studies: Iterable[str], parts: Sequence[str] = (), *more: str
    ) -> str:
        """The fingerprint of a stage with those parts of each study, or else its report's."""
        modules = [f"metagauge.pipeline.{stage}", *more]
        for name in studies:
            held = vars(STUDIES[name])
            rest = held.keys() - {*PROTOCOL, *METRICS, "figures", "reanalyse", "methods"}
            modules += [STUDIES.entry(name).module, *modules_of([held[p] for p in parts or rest])]
        return fingerprint(*sorted(set(modules)), without=READING * (stage in ("items", "query")))

    def items_code(self, wildcards: Wildcards) -> str:
        # Generators and datasets are loaded by name, so no import leads to them.
        loaded = ["metagauge.items", *(DATASETS.entry(name).module for name in DATASETS)]
        return self.code("items", [wildcards.study], PROTOCOL, *loaded)

    def query_code(self, wildcards: Wildcards) -> str:
        providers = (type(model).__module__ for model in self._asked(wildcards))
        return self.code("query", [wildcards.study], PROTOCOL, *providers)

    def trials_code(self, wildcards: Wildcards) -> str:
        return self.code("trials", [wildcards.study], PROTOCOL)

    def item_contents(self, wildcards: Wildcards) -> list[str]:
        return contents(self.config.studies[wildcards.study].item_files())

    def branch_config(self, wildcards: Wildcards, keys: Iterable[str] = ()) -> str:
        """One model in the job's study, or else in all that it takes, with these further keys."""
        own = self.config.only([wildcards.model])
        studies = [wildcards.study] if hasattr(wildcards, "study") else own.studies
        return own.excerpt(("seed", "size", *keys), own.models, studies)

    def metrics_config(self, wildcards: Wildcards, study: str) -> str:
        return self.config.excerpt(("seed", "size", "resamples"), [wildcards.model], [study])

    def model_config(self, wildcards: Wildcards) -> str:
        return self.branch_config(wildcards, ("resamples", "figures"))

    def whole_config(self, without: str = "") -> str:
        keys = General.model_fields.keys() - {without}
        return self.config.excerpt(keys, self.config.models, self.config.studies)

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
        return [*self.stamp, *files, *(layout.SOURCE.format(source=name) for name in sources)]

    def pilot_record(self, wildcards: Wildcards) -> list[str]:
        """What a model's items wait for."""
        automatic = self.config.models[wildcards.model].auto_levels
        return [layout.PILOT.format(model=wildcards.model)] * automatic

    def pilot_inputs(self, wildcards: Wildcards) -> list[str]:
        """A pilot belongs to a model, and serves all its studies."""
        studies = self.config.only([wildcards.model]).studies.values()
        return [*self.stamp, *(file for each in studies for file in each.item_files())]

    def pilot_contents(self, wildcards: Wildcards) -> list[str]:
        return contents(self.pilot_inputs(wildcards))

    def pilot_code(self, wildcards: Wildcards) -> str:
        own = self.config.only([wildcards.model])
        provider = type(own.models[wildcards.model]).__module__
        more = ("metagauge.pipeline.pilot", "metagauge.items", provider)
        return self.code("query", own.studies, PROTOCOL, *more)

    def query_attempt(self, wildcards: Wildcards) -> int:
        return retry_count(wildcards.model, getattr(wildcards, "study", "pilot"))

    def source_attempt(self, wildcards: Wildcards) -> int:
        return source_attempt(wildcards.source)

    def local_models(self, wildcards: Wildcards) -> int:
        """1 if the query may load a model into memory."""
        return int(any(model.megabytes for model in self._asked(wildcards)))

    def turns(self) -> dict[str, Callable[[Wildcards], int | None]]:
        """A resource for each hosted model, so that a job waiting for its turn holds no core.

        Jobs that wait for batches do so side by side instead, as many as memory allows.
        """

        def needs(name: str) -> Callable[[Wildcards], int | None]:
            return lambda job: 1 if job.model == name and not self._batched(job) else None

        models = enumerate(self.config.models.values(), start=1)
        turns = {f"model_{n}": needs(m.name) for n, m in models if m.rate_limited}
        return turns | {"batch_jobs": lambda job: 1 if self._batched(job) else None}

    def turn_limits(self) -> dict[str, int]:
        return dict.fromkeys(self.turns(), 1) | {"batch_jobs": BATCH_JOBS}

    def query_threads(self, wildcards: Wildcards, cores: int) -> int:
        """A local model takes half of the cores, so that hosted models go on beside it."""
        if self.local_models(wildcards):
            return max(min(cores, 2), cores // 2)
        return 0 if any(model.batched for model in self._asked(wildcards)) else 1

    def query_megabytes(self, wildcards: Wildcards) -> int:
        return 2000 + max(model.megabytes for model in self._asked(wildcards))

    def _batched(self, wildcards: Wildcards) -> bool:
        own = [self.config.models[wildcards.model]]
        asked = self._asked(wildcards) if hasattr(wildcards, "study") else own
        return any(model.batched for model in asked)

    def _asked(self, wildcards: Wildcards) -> list[ModelSettings]:
        """A pilot takes the resources of its model's first study."""
        model = wildcards.model
        study = getattr(wildcards, "study", "") or next(iter(self.config.only([model]).studies))
        return [self.config.models[model], *self.config.others(study).values()]
