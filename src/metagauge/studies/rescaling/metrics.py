"""Each scale's metrics, the tests against 0-100, and the controls that show what they are worth."""

from collections.abc import Iterator
from itertools import combinations

import pandas as pd

from metagauge.core.estimate import Estimate
from metagauge.core.metric_table import Row, rows_for, rows_of
from metagauge.core.slice import ALL, SHARED, Slice
from metagauge.core.study import Run
from metagauge.measures.basic import mean, rate
from metagauge.measures.comparison import compare, comparison_rows
from metagauge.measures.confidence import confidence_metrics, overconfidence
from metagauge.measures.outcomes import outcome_rates
from metagauge.measures.sensitivity import rounded_onto, rows_with_sensitivity
from metagauge.stats.bootstrap import Resampling
from metagauge.studies.analysis_data import CrossModelData
from metagauge.studies.rescaling.scales import BASELINE, CONTROL, Scale, main_scale, scale_name
from metagauge.studies.rescaling.study import Settings

SENSITIVITY = ("auroc2", "meta_i", "m_ratio")
TESTED = ("accuracy", *SENSITIVITY, "ece")
MOST_DOMAINS = 100  # A user's `topic` may differ for every question.
IN_BRIEF = ("accuracy", "mean_confidence", "auroc2", "ece")
ALL_PAIRS_UP_TO = 6
"""With more models than this, each is compared with the first alone."""
POOLED_FORMS = "pools the answer forms, which can raise it: see each form's row"


def model_rows(trials: pd.DataFrame, run: Run[Settings]) -> list[Row]:
    resampling = Resampling(run.resamples, run.seed)
    scales = run.settings.asked_scales
    turn = run.model.confidence_turn
    note = "confidence asked " + ("in a second turn" if turn == "second" else "with the answer")
    rows = [Row("second_turn", ALL, Estimate.exact(turn == "second", len(trials), note))]
    rows += rows_of(outcome_rates(trials))
    for where, part in _datasets(trials):
        rows += [row.within(where) for row in _scale_rows(part, scales, resampling)]
    scale = main_scale(scales)
    where = Slice(scale=scale_name(scale))
    main = _on(trials, scale)
    details = [*_breakdown(main, scale, resampling), *_token_rows(main, scale, resampling)]
    return rows + [row.within(where) for row in details]


def panel_rows(panel: CrossModelData[Settings]) -> list[Row]:
    """Models side by side on the items that all were asked, and in pairs on those both were."""
    resampling = Resampling(panel.analysis.resamples, panel.analysis.seed)
    scale = main_scale(panel.analysis.settings.asked_scales)
    trials, rows = _on(panel.trials, scale), []
    for origin, names in panel.by_origin().items():
        if len(names) < 2:
            continue
        for name, common in panel.on_shared_items(names, trials).items():
            found = confidence_metrics(common, scale, resampling, (*IN_BRIEF, "m_ratio"))
            rows += rows_for(origin, name, rows_of(found, SHARED))
        by_model = {name: trials[trials["model"] == name] for name in names}
        rows += _pair_rows(origin, by_model, scale, resampling)
    return [row.within(Slice(scale=scale_name(scale))) for row in rows]


def _on(trials: pd.DataFrame, scale: Scale) -> pd.DataFrame:
    return trials[trials["condition"] == scale_name(scale)]


def _datasets(trials: pd.DataFrame) -> Iterator[tuple[Slice, pd.DataFrame]]:
    yield ALL, trials
    if trials["dataset"].nunique() > 1:
        for name, part in trials.groupby("dataset"):
            yield Slice(dataset=name), part


def _scale_rows(
    trials: pd.DataFrame, scales: tuple[Scale, ...], resampling: Resampling
) -> list[Row]:
    rows = []
    for scale in scales:
        part = _on(trials, scale)
        own = rows_with_sensitivity(part, scale, resampling) + rows_of(outcome_rates(part))
        own += [Row("overconfidence", ALL, overconfidence(part, scale, resampling))]
        rows += [row.within(Slice(scale=scale_name(scale))) for row in own]
    if BASELINE not in scales:
        return rows
    baseline = _on(trials, BASELINE)
    tests = {
        Slice(scale=scale_name(scale), versus=scale_name(BASELINE)): compare(
            _on(trials, scale), baseline, (scale, BASELINE), resampling, TESTED
        )
        for scale in scales
        if scale != BASELINE
    }
    return rows + comparison_rows(tests, "holm") + _control_rows(baseline, resampling)


def _control_rows(baseline: pd.DataFrame, resampling: Resampling) -> list[Row]:
    """Rounding adds no information, so whatever it gains is the analysis's doing."""
    rounded = rounded_onto(baseline, BASELINE, CONTROL)
    where = Slice(scale=scale_name(BASELINE), rounded_onto=scale_name(CONTROL))
    found = confidence_metrics(rounded, CONTROL, resampling, (*SENSITIVITY, "meta_d"))
    gains = compare(rounded, baseline, (CONTROL, BASELINE), resampling, SENSITIVITY)
    found |= {f"{metric}_difference": gain.difference for metric, gain in gains.items()}
    return rows_of(found, where)


def _breakdown(trials: pd.DataFrame, scale: Scale, resampling: Resampling) -> Iterator[Row]:
    for column in ("domain", "level", "doubt", "form"):
        largest = trials[column].value_counts().drop("", errors="ignore").index[:MOST_DOMAINS]
        for value, part in trials[trials[column].isin(largest)].groupby(column):
            found = confidence_metrics(part, scale, resampling, IN_BRIEF)
            found["overconfidence"] = overconfidence(part, scale, resampling)
            yield from rows_of(found, Slice({column: value}))


def _token_rows(trials: pd.DataFrame, scale: Scale, resampling: Resampling) -> list[Row]:
    """What the model knows, read from its answer's token probability, beside what it says."""
    known = trials[trials["answer_probability"].notna()]
    if known.empty:
        return []
    estimates = _token_metrics(known, scale, resampling)
    if known["form"].nunique() > 1:
        for name in ("token_auroc2", "token_auroc2_lead", "token_auroc2_lead_p"):
            estimates[name] = estimates[name].noted(POOLED_FORMS)
    if known["option_mass"].notna().any():
        estimates["option_mass"] = mean(known, "option_mass", resampling)
    two = known[known["form"] == "two_option"]
    if len(two):
        estimates["first_option_rate"] = rate(two, two["answer"] == "A")
    rows = rows_of(estimates)
    for form, part in known.groupby("form"):
        rows += rows_of(_token_metrics(part, scale, resampling), Slice(form=form))
    return rows


def _token_metrics(
    known: pd.DataFrame, scale: Scale, resampling: Resampling
) -> dict[str, Estimate]:
    tokens = known.assign(confidence=known["answer_probability"].clip(0, 1), stated=None)
    found = confidence_metrics(tokens, (0, 1), resampling, ("auroc2", "ece"))
    lead = compare(tokens, known, ((0, 1), scale), resampling, ["auroc2"])["auroc2"]
    estimates = {f"token_{name}": estimate for name, estimate in found.items()}
    return estimates | {"token_auroc2_lead": lead.difference, "token_auroc2_lead_p": lead.p}


def _pair_rows(
    origin: str, by_model: dict[str, pd.DataFrame], scale: Scale, resampling: Resampling
) -> list[Row]:
    """Each model minus earlier ones, with one Holm correction over all the pairs."""
    names = list(by_model)
    tests = {
        Slice(later=later, earlier=earlier): compare(
            by_model[later], by_model[earlier], (scale, scale), resampling, TESTED
        )
        for earlier, later in combinations(names, 2)
        if len(names) <= ALL_PAIRS_UP_TO or earlier == names[0]
    }
    return [
        Row(metric, Slice(versus_model=pair["earlier"]), estimate, origin, pair["later"])
        for metric, pair, estimate, *_ in comparison_rows(tests, "holm")
    ]
