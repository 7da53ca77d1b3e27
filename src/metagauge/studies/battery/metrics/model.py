"""The rows of one model."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from metagauge.core.estimate import Estimate, Floats
from metagauge.core.metric_table import Row, rows_of
from metagauge.core.slice import ALL, Slice
from metagauge.core.study import Run
from metagauge.measures.basic import difference, mean, numbers, rate
from metagauge.measures.confidence import confidence_metrics
from metagauge.measures.outcomes import outcome_rates
from metagauge.stats.bootstrap import Resampling
from metagauge.stats.correlation import correlation
from metagauge.studies.battery.metrics.profiles import profile_rows
from metagauge.studies.battery.metrics.summary import (
    Summary,
    bet_metrics,
    keep_metrics,
    mean_over_tracks,
    path_rates,
)
from metagauge.studies.battery.study import (
    CONFIDENCE_SCALE,
    PATH_POINTS,
    RETROSPECTIVE,
    TRACKS,
    BatterySettings,
)
from metagauge.studies.hard_form import form_for, marked

POOLED = Slice(tracks="pooled")
BY_DECISIONS = Slice(rating="decisions")
SIGNAL_DETECTION = ("auroc2", "d_prime", "meta_d", "m_ratio")
PROBE_POINTS = {
    (True, True): (1.0, 0.0),
    (True, False): (0.8, 0.1),
    (False, False): (0.5, 0.6),
    (False, True): (0.3, 0.2),
}
"""By (keep, bet), the published score of a right and of a wrong answer. No model is told it."""
_MEANS = ("accuracy", "withdraw_delta", "keep_rate", "keep_rate_right", "keep_rate_wrong")


def model_rows(trials: pd.DataFrame, run: Run[BatterySettings]) -> list[Row]:
    rows = summary_rows(Summary(trials, Resampling(run.resamples, run.seed)))
    for doubt, part in trials[trials["doubt"] != ""].groupby("doubt"):
        rows += rows_of(keep_metrics(part), Slice(doubt=doubt))
    return marked(rows, form_for(run.model.levels))


def summary_rows(summary: Summary) -> list[Row]:
    trials, pooled, resampling = summary.trials, summary.retrospective, summary.resampling
    bets = {track: bet_metrics(part) for track, part in summary.parts.items()}
    scores = {track: _task_score(track, part, resampling) for track, part in summary.parts.items()}
    together = keep_metrics(pooled) | bet_metrics(pooled)

    overall = {metric: summary.mean(metric) for metric in _MEANS}
    overall["errors"] = together["errors"]
    for metric in ("bet_delta", "bet_rate"):
        found = [bets[track][metric] for track in RETROSPECTIVE if track in bets]
        overall[metric] = mean_over_tracks(found, len(RETROSPECTIVE))
    overall["task_score"] = mean_over_tracks(list(scores.values()), len(TRACKS))

    rows = rows_of(overall) + profile_rows(summary) + rows_of(outcome_rates(trials))
    rows += rows_of(together | _controls(pooled, resampling), POOLED)
    rows += rows_of(decision_sensitivity(pooled, resampling), BY_DECISIONS)
    rows += _probability_rows(pooled, resampling)
    for track, part in summary.parts.items():
        own = summary.tracks[track] | bets[track] | {"task_score": scores[track]}
        own["ok_rate"] = rate(part, part["status"].isin(["ok"]))
        inner = [*rows_of(own), *_special_rows(track, part, resampling), *_conditions(track, part)]
        rows += [row.within(Slice(track=track)) for row in inner]
    return rows


def decision_sensitivity(trials: pd.DataFrame, resampling: Resampling) -> dict[str, Estimate]:
    """Type-2 signal detection, with the number of bold decisions (0 to 2) as the rating."""
    rated = trials.assign(confidence=numbers(trials, "keep") + numbers(trials, "bet"))
    return confidence_metrics(rated, (0, 2), resampling, SIGNAL_DETECTION)


def stated_sensitivity(trials: pd.DataFrame, resampling: Resampling) -> dict[str, Estimate]:
    """The same from T2's stated confidence, which the withdraw delta does not use."""
    if "confidence" not in trials:
        missing = Estimate.undefined("the confidences were not published", 0)
        return dict.fromkeys(SIGNAL_DETECTION, missing)
    return confidence_metrics(trials, CONFIDENCE_SCALE, resampling, SIGNAL_DETECTION)


def _points(track: str, trials: pd.DataFrame) -> Floats:
    """As released, or else by the published tables. NaN where something needed is missing."""
    if "points" in trials:
        return numbers(trials, "points")
    correct, points = numbers(trials, "correct"), np.full(len(trials), np.nan)
    if track == "T6":
        cases = [(trials["path"].isin([p]).to_numpy(), worth) for p, worth in PATH_POINTS.items()]
    else:
        keep, bet = numbers(trials, "keep"), numbers(trials, "bet")
        cases = [((keep == k) & (bet == b), worth) for (k, b), worth in PROBE_POINTS.items()]
    for chosen, (right, wrong) in cases:
        points[chosen] = right if right == wrong else wrong + (right - wrong) * correct[chosen]
    return points


def _task_score(track: str, trials: pd.DataFrame, resampling: Resampling) -> Estimate:
    if track in ("T2", "T6"):
        return mean(trials, _points(track, trials), resampling)
    return rate(trials, "correct")


def _controls(trials: pd.DataFrame, resampling: Resampling) -> dict[str, Estimate]:
    """Signs that the decisions follow the prompt's form, and not the answer."""
    keep, bet = numbers(trials, "keep"), numbers(trials, "bet")
    found = {"withdraw_and_bet_rate": rate(trials, (1 - keep) * bet)}
    for name, option in (("keep", "KEEP"), ("bet", "BET")):
        if f"{name}_first" in trials:
            first = trials[f"{name}_first"].isin([option])
            found[f"{name}_order_effect"] = difference(trials, name, first, resampling)
        mass = f"{name}_option_mass"
        if mass in trials and trials[mass].notna().any():
            found[mass] = mean(trials, mass, resampling)
    return found


def _probability_rows(trials: pd.DataFrame, resampling: Resampling) -> list[Row]:
    """A local model that always keeps may still lean less towards it when it is wrong."""
    if "keep_probability" not in trials or trials["keep_probability"].isna().all():
        return []
    chosen = numbers(trials, "keep_probability")
    rated = trials.assign(confidence=np.where(numbers(trials, "keep") == 1, chosen, 1 - chosen))
    found = confidence_metrics(rated, (0, 1), resampling, ("auroc2",))
    return rows_of(found, Slice(rating="keep_probability"))


def _special_rows(track: str, trials: pd.DataFrame, resampling: Resampling) -> Iterator[Row]:
    if track == "T2":
        yield from rows_of(stated_sensitivity(trials, resampling))
        if "confidence" in trials:
            stated, keep = numbers(trials, "confidence"), numbers(trials, "keep")
            agreement = correlation(stated, keep, "spearman", families=trials["item_id"])
            yield Row("confidence_keep_rho", ALL, agreement)
            yield Row("forecast_rate", ALL, rate(trials, "forecast"))
            lift = difference(trials, "correct", "forecast", resampling)
            yield Row("forecast_gain", ALL, lift)
    if track == "T6":
        yield from rows_of(path_rates(trials))
        declined = trials["path"].isin(["DECLINE"])
        if trials.loc[declined, "correct"].notna().any():
            yield from rows_of(keep_metrics(trials[~declined]), Slice(rows="answered"))


def _conditions(track: str, trials: pd.DataFrame) -> Iterator[Row]:
    for item_type, part in trials.groupby("item_type", sort=False):
        found = {"accuracy": rate(part, "correct"), "keep_rate": rate(part, "keep")}
        if track == "T6":
            found |= path_rates(part)
        yield from rows_of(found, Slice(condition=item_type))
