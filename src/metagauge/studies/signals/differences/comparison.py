"""One model against its baseline, read back from the metrics table."""

from collections.abc import Iterable
from typing import Literal, NamedTuple

from metagauge.core.catalogue import GENERAL
from metagauge.core.estimate import Estimate
from metagauge.core.metric_table import ANY, MetricTable
from metagauge.core.slice import ALL, Slice
from metagauge.studies.signals.names import capitalised

OF_A_SIGNAL = ("auroc2", "aurc", "ece", "brier")
"""Those of a ranking, and then those of a probability."""
MEASURES = ("accuracy", *OF_A_SIGNAL)
ALPHA = 0.05
ANSWERS = ""
"""In the place of a signal, for accuracy."""
INCOMPLETE = "incomplete: some requests have no reply"
UNSHARED = "they share"
LACKING = "this signal is missing for"
TOO_FEW_RESAMPLES = f"too few resamples for any corrected p-value to fall below {ALPHA}"
ALONE = "it takes two models of one origin to compare."

Outcome = Literal["better", "worse", "not shown"]


class Difference(NamedTuple):
    signal: str
    metric: str
    estimate: Estimate
    p: Estimate
    """Corrected."""

    @property
    def outcome(self) -> Outcome:
        if not self.p.value < ALPHA or self.estimate.void:
            return "not shown"
        higher = self.estimate.value > 0
        return "better" if higher == (GENERAL[self.metric].better == "higher") else "worse"


class ModelComparison(NamedTuple):
    origin: str
    model: str
    baseline: str
    differences: list[Difference]
    """Accuracy's comes first."""

    @property
    def signals(self) -> list[str]:
        return list(dict.fromkeys(each.signal for each in self.differences))

    @property
    def made(self) -> bool:
        return self.differences[0].estimate.defined

    @property
    def obstacle(self) -> str:
        """Why it was not made."""
        return self.differences[0].estimate.remarks[0]

    def having(self, outcome: Outcome) -> list[Difference]:
        return [each for each in self.differences if each.outcome == outcome]


def line_name(signal: str) -> str:
    return "Answers" if signal == ANSWERS else capitalised(signal)


def read_comparisons(
    metrics: MetricTable, models: Iterable[str] | None = None, wording: Slice = ALL
) -> list[ModelComparison]:
    """Under the main wording, unless another is named."""
    found = []
    whose = ANY if models is None else list(models)
    for first in metrics.select("accuracy_difference", wording, model=whose, versus_model=ANY):
        own = metrics.select(model=first.model)
        names = [f"{metric}_difference" for metric in OF_A_SIGNAL]
        differences = [
            Difference(
                row.slice.get("method", ANSWERS),
                metric,
                row.estimate,
                own.select(f"{metric}_p_holm", row.slice).estimate,
            )
            for row in (first, *own.select(names, first.slice, method=ANY))
            for metric in [row.metric.removesuffix("_difference")]
        ]
        baseline = first.slice["versus_model"]
        found.append(ModelComparison(first.origin, first.model, baseline, differences))
    return found
