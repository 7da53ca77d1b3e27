"""What the methods are written from."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import pandas as pd

from metagauge.config.schema import Config
from metagauge.core.study import STUDIES
from metagauge.core.study_methods import StudyMethods
from metagauge.report.results import Branch, ReportInputs

TRIAL_COLUMNS = (
    *("model", "study", "item_id", "family", "dataset", "subcategory", "level", "doubt", "form"),
    *("status", "graded_by"),
)


@dataclass(frozen=True)
class MethodsInputs:
    results: ReportInputs
    trials: pd.DataFrame
    asked: Mapping[Branch, Mapping[str, Any]]
    """What `Recorder.record` gave in each branch."""
    pilots: Mapping[str, Mapping[str, Any]]
    """The record of each model that had a pilot."""

    @property
    def config(self) -> Config:
        return self.results.config

    @cached_property
    def declared(self) -> dict[str, StudyMethods]:
        return {
            name: methods(settings) if (methods := STUDIES[name].methods) else StudyMethods()
            for name, settings in self.config.studies.items()
        }

    def records_of(self, model: str) -> list[Mapping[str, Any]]:
        """Of everything that it was asked: in studies, in its pilot, or on others' behalf."""
        records = [*self.asked.values(), *(each.get("asked", {}) for each in self.pilots.values())]
        return [record[model] for record in records if model in record]
