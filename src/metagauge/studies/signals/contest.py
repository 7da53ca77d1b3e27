"""Which signal comes out best under one wording, and which of the others it is shown to beat."""

from dataclasses import dataclass, replace
from functools import cached_property
from statistics import NormalDist

from metagauge.core.estimate import NOT_MEASURED, TAIL, UNAVAILABLE, Estimate
from metagauge.core.metric_table import ANY, MetricTable, rows_looked_up
from metagauge.core.slice import ALL, Slice
from metagauge.measures.diagnosis import CONSTANT
from metagauge.measures.verdicts import CHANCE, USEFUL_AUROC2, Grade, why_unfit
from metagauge.studies.signals.names import COMBINED, FROM_SAMPLES, GROUPINGS

ALPHA = 0.05
LEAST_AVAILABLE = 0.5
SMALL_CHANGE = 0.05
"""In AUROC2, and in ECE."""


@dataclass(frozen=True)
class Contest:
    """Its look-ups give a verdict no warning. `rest_on` does, for the rows that decided it."""

    numbers: MetricTable
    where: Slice = ALL

    def of(self, metric: str, **factors: object) -> dict[str, Estimate]:
        with rows_looked_up():
            return self.numbers.select(metric, self.where, method=ANY, **factors).by("method")

    @cached_property
    def auroc2(self) -> dict[str, Estimate]:
        return self.of("auroc2")

    @cached_property
    def left_out(self) -> dict[str, str]:
        """The signals that cannot be judged, each with why."""
        available, found = self.of("available_rate"), {}
        for name, auroc2 in self.auroc2.items():
            if auroc2.void:
                found[name] = f"the model {auroc2.void.fault}"
            elif 0 < available[name].value < LEAST_AVAILABLE:
                found[name] = f"only {available[name].value:.0%} of the answers have it"
            elif reason := why_unfit(auroc2):
                found[name] = reason.removeprefix(UNAVAILABLE)
        return found

    @cached_property
    def judged(self) -> list[str]:
        return [name for name in self.auroc2 if name not in self.left_out]

    @cached_property
    def constant(self) -> list[str]:
        return [name for name in self.judged if CONSTANT in self.auroc2[name].remarks]

    @cached_property
    def best_single(self) -> str | None:
        """That whose smallest lead is largest. A lead is on the trials that have both signals."""
        singles = [name for name in self.judged if name != COMBINED]

        def standing(name: str) -> tuple[float, float]:
            leads = (self.lead(name, other) for other in singles if other != name)
            least = min((lead.value for lead in leads if lead.defined), default=0)
            return round(least, 9), -self.requests(name)

        return max((n for n in singles if n not in self.constant), key=standing, default=None)

    @cached_property
    def best(self) -> str | None:
        """The combination takes every request and a fit, so it has to be shown to be better."""
        single = self.best_single
        if single and COMBINED in self.judged and self.beats(COMBINED, single):
            return COMBINED
        return single

    @cached_property
    def rivals(self) -> list[str]:
        """The other single signals, the closest first. Two readings of one sample are no rivals."""
        best = self.best or ""
        same = FROM_SAMPLES if best in FROM_SAMPLES else (best,)
        others = [name for name in self.judged if name not in (*same, COMBINED)]
        return sorted(others, key=lambda name: self.lead(best, name).value)

    @cached_property
    def unbeaten(self) -> list[str]:
        return [name for name in self.rivals if not self.beats(self.best or "", name)]

    @cached_property
    def grade(self) -> Grade:
        """Of the best. Since it was picked, its lower bound is moved out by Bonferroni's rule."""
        auroc2, z = self.auroc2[self.best or ""], NormalDist().inv_cdf
        wider = z(TAIL / (len(self.judged) - len(self.constant))) / z(TAIL)
        low = auroc2.value - wider * (auroc2.value - auroc2.ci_low)
        high = max(self.auroc2[name].ci_high for name in self.judged)
        return Grade.of(replace(auroc2, ci_low=low, ci_high=high), CHANCE, USEFUL_AUROC2)

    @cached_property
    def winner(self) -> str | None:
        """The best, if it is shown to beat chance."""
        works = (Grade.USEFUL, Grade.ABOVE_CHANCE, Grade.WEAK)
        return self.best if self.best and self.grade in works else None

    def within(self, name: str, column: str) -> Estimate:
        return self.of("auroc2_within", within=column).get(name, NOT_MEASURED)

    def helped_by(self, name: str) -> str | None:
        """A signal can score well just by telling the easy kinds of question from the hard."""
        gains = {c: self.auroc2[name].value - self.within(name, c).value for c in GROUPINGS}
        large = [column for column, gain in gains.items() if gain >= SMALL_CHANGE]
        return max(large, key=gains.__getitem__, default=None)

    def requests(self, name: str) -> int:
        return int(self.of("further_requests")[name].value)

    def lead(self, name: str, other: str) -> Estimate:
        if found := self.of("auroc2_difference", versus=other).get(name):
            return found
        return self.of("auroc2_difference", versus=name)[other].scaled(-1)

    def p(self, name: str, other: str) -> Estimate:
        found = self.of("auroc2_p_holm", versus=other).get(name)
        return found or self.of("auroc2_p_holm", versus=name)[other]

    def beats(self, name: str, other: str) -> bool:
        return self.lead(name, other).value > 0 and self.p(name, other).value < ALPHA

    def rest_on(self) -> None:
        """Look up the numbers that the outcome rests on, the best signal's first."""
        varied = (name for name in self.rivals if name not in self.constant)
        names = [self.best, *varied] if self.best else self.judged or list(self.auroc2)
        for name in names:
            self.numbers.select("auroc2", self.where, method=name)
