"""What the rule `pilot` needs to know. A pilot belongs to a model, and serves all its studies."""

from dataclasses import dataclass

from metagauge.config.schema import Config
from metagauge.core import layout
from metagauge.pipeline.retries import retry_count
from metagauge.workflow.fingerprint import contents
from metagauge.workflow.rule_inputs import PROTOCOL, RuleInputs, Wildcards


@dataclass
class _Branch:
    model: str
    study: str
    source: str = ""


@dataclass(frozen=True)
class PilotInputs:
    inputs: RuleInputs

    def record(self, wildcards: Wildcards) -> list[str]:
        """What a model's items wait for."""
        automatic = self.inputs.config.models[wildcards.model].auto_levels
        return [layout.PILOT.format(model=wildcards.model)] * automatic

    def files(self, wildcards: Wildcards) -> list[str]:
        studies = self._own(wildcards).studies.values()
        return [*self.inputs.stamp, *(file for each in studies for file in each.item_files())]

    def contents(self, wildcards: Wildcards) -> list[str]:
        return contents(self.files(wildcards))

    def config(self, wildcards: Wildcards) -> str:
        own = self._own(wildcards)
        return own.excerpt(("seed", "size"), own.models, own.studies)

    def code(self, wildcards: Wildcards) -> str:
        own = self._own(wildcards)
        provider = type(own.models[wildcards.model]).__module__
        more = ("metagauge.pipeline.pilot", "metagauge.items", provider)
        return self.inputs.code("query", own.studies, PROTOCOL, *more)

    def attempt(self, wildcards: Wildcards) -> int:
        return retry_count(wildcards.model, "pilot")

    def threads(self, wildcards: Wildcards, cores: int) -> int:
        return self.inputs.query_threads(self._as_query(wildcards), cores)

    def local_models(self, wildcards: Wildcards) -> int:
        return self.inputs.local_models(self._as_query(wildcards))

    def megabytes(self, wildcards: Wildcards) -> int:
        return self.inputs.query_megabytes(self._as_query(wildcards))

    def _own(self, wildcards: Wildcards) -> Config:
        return self.inputs.config.only([wildcards.model])

    def _as_query(self, wildcards: Wildcards) -> _Branch:
        return _Branch(wildcards.model, next(iter(self._own(wildcards).studies)))
