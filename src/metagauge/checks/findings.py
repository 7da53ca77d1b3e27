"""Run every check on one model's trials, and put what they find on the rows that it affects."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from typing import NamedTuple

import pandas as pd

from metagauge.checks.missing import Losses
from metagauge.checks.order import one_place, order_caveats, order_rows
from metagauge.checks.scale_ends import scale_end_caveats, small_scale_caveats
from metagauge.checks.versions import version_caveats, version_rows
from metagauge.core.caveat import Caveat, Fault
from metagauge.core.metric_table import Row
from metagauge.core.responses import Decision, Rating, Response, stems, with_defaults
from metagauge.core.slice import Slice
from metagauge.errors import UserError
from metagauge.measures.outcomes import OUTCOME_RATES
from metagauge.stats.bootstrap import Resampling

CHECK_METRICS = ("order_effect", "option_mass")
CHECK_FACTORS = frozenset(("response", "version", "items"))
"""The rows that the checks add have one of these metrics or factors."""
_ABOUT_THE_RUN = frozenset(
    (*OUTCOME_RATES, "option_mass", "first_option_rate", "second_turn", "served_share")
)
_NOT_FROM_RATINGS = frozenset(
    (
        *("accuracy", "d_prime", "errors", "token_auroc2", "token_ece", "withdraw_delta"),
        *("keep_rate", "keep_rate_right", "keep_rate_wrong"),
        # These describe which numbers were stated, and stay true whatever the reason.
        *("round_share", "round_chance", "violation_rate", "non_integer_rate", "confidence_bins"),
        *("top1_share", "top3_share", "distinct_values", "entropy"),
    )
)
_NEED_THE_SCALE = frozenset(
    (
        *("mean_confidence", "overconfidence", "ece", "smooth_ece"),
        *("brier", "brier_miscalibration", "ece_range", "brier_range"),
    )
)


@dataclass(frozen=True)
class Asked:
    """A response, and the trials that ask for it."""

    response: Response
    trials: pd.DataFrame

    @cached_property
    def parts(self) -> dict[str, pd.DataFrame]:
        """What is checked on its own: by the value of `each`, or else all under an empty name."""
        column = self.response.each
        groups = self.trials.groupby(column) if column and column in self.trials else None
        return {"": self.trials} if groups is None else {str(k): part for k, part in groups}

    def title(self, part: str) -> str:
        return f"{self.response.name} in {part}" if part else self.response.name

    def named_parts(self, where: Slice) -> set[str]:
        factor = self.response.factor
        named = {value for key, value in where.items() if not factor or key in (factor, "versus")}
        return named & self.parts.keys()

    def supports(self, row: Row) -> bool:
        names = stems(row.metric)
        unrated = isinstance(self.response, Rating) and names & _NOT_FROM_RATINGS
        by_default = not (names & _ABOUT_THE_RUN or unrated)
        return any(
            (bool(names & rows.metrics) if rows.metrics else by_default) and rows.fits(row.slice)
            for rows in self.response.rows
        )

    def behind(self, where: Slice) -> pd.DataFrame:
        """The trials of a slice, as far as its factors are columns of theirs."""
        named = sorted(self.named_parts(where))
        trials = pd.concat([self.parts[name] for name in named]) if named else self.trials
        for factor, value in where.items():
            if factor in trials and (inside := trials[factor].astype(str).eq(value)).any():
                trials = trials[inside]
        return trials

    def with_losses(self, rows: list[Row]) -> list[Row]:
        losses = cache(lambda where: Losses.of(self.behind(where), self.response))
        return [r.noted(losses(r.slice).remark(r)) if self.supports(r) else r for r in rows]


class Finding(NamedTuple):
    caveat: Caveat
    asked: Asked | None = None
    """None for what affects every row."""
    part: str = ""

    def affects(self, row: Row) -> bool:
        if self.asked is None:
            return row.metric not in _ABOUT_THE_RUN
        if self.caveat.fault is Fault.SMALL_SCALE and not stems(row.metric) & _NEED_THE_SCALE:
            return False
        named = self.asked.named_parts(row.slice)
        return (not named or self.part in named) and self.asked.supports(row)


class Checked:
    """One model's trials in one study."""

    def __init__(self, trials: pd.DataFrame, declared: Sequence[Response] = ()) -> None:
        self._trials = trials
        every = (Asked(r, _asking(trials, r)) for r in with_defaults(declared))
        self._asked = [asked for asked in every if len(asked.trials)]

    @cached_property
    def findings(self) -> list[Finding]:
        found = [Finding(caveat) for caveat in version_caveats(self._trials)]
        for asked in self._asked:
            for name, part in asked.parts.items():
                found += [
                    Finding(Caveat(fault, f"{asked.title(name)}: {evidence}"), asked, name)
                    for fault, evidence in _caveats(part, asked.response)
                ]
        return found

    def rows(self, resampling: Resampling) -> Iterator[Row]:
        """The checks' own numbers."""
        yield from version_rows(self._trials)
        for asked in self._asked:
            if isinstance(asked.response, Decision) and asked.response.first:
                yield from order_rows(asked.trials, asked.response, resampling)
            for name, part in asked.parts.items():
                if (losses := Losses.of(part, asked.response)).count:
                    yield from losses.rows(Slice(response=asked.title(name)))

    def warned(self, row: Row) -> Row:
        remarks = [finding.caveat.remark for finding in self.findings if finding.affects(row)]
        return row.noted(*remarks) if remarks else row

    def noted(self, rows: Iterable[Row]) -> list[Row]:
        """The model's own rows, each with what it drops and with its warnings."""
        rows = list(rows)
        for asked in self._asked:
            if Losses.of(asked.trials, asked.response).count:
                rows = asked.with_losses(rows)
        return [self.warned(row) for row in rows]


def _asking(trials: pd.DataFrame, response: Response) -> pd.DataFrame:
    if trials.empty:
        return trials
    needed = list(response.allowed())
    if isinstance(response, Decision):
        needed += filter(None, (response.column, response.first, response.mass, *response.within))
    if isinstance(response, Rating) and response.probability:
        needed.append(response.probability)
    if lacking := [column for column in needed if column not in trials]:
        raise UserError(
            f"The study's response `{response.name}` names the column `{lacking[0]}`, which its"
            " trials do not have."
        )
    for column, values in response.allowed().items():
        trials = trials[trials[column].isin(values)]
    if isinstance(response, Rating) and response.probability:
        given = trials[response.probability].clip(0, 1)
        rated = trials.assign(confidence=given, scale_low=0, scale_high=1, status="ok")
        return rated if given.notna().any() else trials.iloc[:0]
    if isinstance(response, Rating):
        return trials[trials["scale_low"].notna()] if "scale_low" in trials else trials.iloc[:0]
    if isinstance(response, Decision) and response.first:
        return trials[trials[response.first].notna()]
    return trials


def _caveats(trials: pd.DataFrame, response: Response) -> Iterator[Caveat]:
    if isinstance(response, Decision) and response.first:
        yield from order_caveats(trials, response)
    if isinstance(response, Rating) and not response.probability:
        yield from scale_end_caveats(trials)
        if response.own_prompts is not None:
            yield from small_scale_caveats(trials[~trials["condition"].isin(response.own_prompts)])
    if not isinstance(response, Decision) or response.graded:
        yield from one_place(trials)
    if (losses := Losses.of(trials, response)).count:
        yield from losses.caveats()
