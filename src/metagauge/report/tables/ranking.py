"""Models side by side: the leaderboard, and how far the instruments agree on their order.

Only models of one origin are compared, on items that they were all asked or, where their levels
leave them none in common, at matched accuracy.
"""

import math
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import combinations

from metagauge.core.catalogue import describe
from metagauge.core.caveat import Fault
from metagauge.core.estimate import NOT_MEASURED, Estimate, counted
from metagauge.core.slice import ALL, SHARED
from metagauge.core.study_report import Measure
from metagauge.core.wording import listed
from metagauge.report.levels import EXPLANATION, if_matched, levels_differ, on_own_items, set_apart
from metagauge.report.results import ReportInputs
from metagauge.report.tables.studies import columns_of
from metagauge.report.tables.table import DOUBT, MODEL, ORIGIN, Cells, Column, ResultTable
from metagauge.stats.correlation import correlation

FEWEST_MODELS = 4
"""With fewer, a rank correlation has no interval."""
FEW_MODELS = 10


def comparable(
    results: ReportInputs, models: Sequence[str], study: str, measure: Measure
) -> dict[str, Estimate]:
    """The study's own figure for shared items or, failing that, those of models asked alike."""
    took = [model for model in models if (model, study) in results.config.branches]
    asked = {m: results.items.get((m, study)) for m in took if not results.is_incomplete(m, study)}
    usual = Counter(asked.values()).most_common(1)
    apart = set_apart(results.config.only(asked), [ids or frozenset() for ids in asked.values()])
    any_shared = any(results.numbers(m, study).select(*measure, **SHARED) for m in took)
    found = {}
    for model in models:
        numbers = results.numbers(model, study)
        shared, own = (numbers.select(*measure, **more).estimate for more in (SHARED, ALL))
        if model not in took:
            found[model] = NOT_MEASURED
        elif model not in asked:
            found[model] = Estimate.undefined("incomplete", own.n)
        elif apart:
            found[model] = on_own_items(own, numbers, measure.where, results.config.models[model])
        elif shared.n == 0 < own.n and shared is not NOT_MEASURED:
            why = "too few usable trials" if _has(own, Fault.MISSING) else "no shared items"
            found[model] = Estimate.undefined(why, 0)
        elif shared is not NOT_MEASURED:
            found[model] = shared
        elif _has(own, Fault.MISSING) and any_shared:
            found[model] = Estimate.undefined("too few usable trials", own.n)
        elif asked[model] == usual[0][0]:
            found[model] = own
        else:
            found[model] = Estimate.undefined("asked other items", own.n)
    return found


def rankable(estimate: Estimate) -> Estimate:
    """Undefined if a rank or a correlation would make more of the number than it says."""
    flattered = _has(estimate, Fault.MISSING) and "own items" in estimate.note
    if estimate.void or flattered or _has(estimate, Fault.SCALE_TOP):
        return Estimate.undefined("flagged", estimate.n)
    return if_matched(estimate)


def _has(estimate: Estimate, fault: Fault) -> bool:
    return any(caveat.fault == fault for caveat in estimate.caveats)


def ranked_measures(results: ReportInputs) -> list[tuple[str, Measure]]:
    """The leaderboard's, each after its study. A study of other models would only add gaps."""
    studies = [study for study, report in results.reports.items() if report.ranked]
    lead = [study for study in studies if len(_takers(results, study)) > 1][:1]
    kept = (s for s in studies if not any(_of_other_models(results, s, each) for each in lead))
    return [(study, each) for study in kept for each in results.reports[study].ranked]


def _takers(results: ReportInputs, study: str) -> set[str]:
    return {model for model, own in results.config.branches if own == study}


def _of_other_models(results: ReportInputs, first: str, second: str) -> bool:
    """Whether each study has models of its own, and no two models take both."""
    one, other = _takers(results, first), _takers(results, second)
    return bool(one - other and other - one) and len(one & other) < 2


def leaderboard(results: ReportInputs) -> ResultTable:
    ranked = ranked_measures(results)
    studies = dict(ranked)
    absent = [r.short for study, r in results.reports.items() if r.ranked and study not in studies]
    results = replace(results, config=results.config.only(studies=studies))
    columns = [column for study in results.reports for column in _columns(results, study)]
    rows: list[Cells] = []
    for origin, models in results.by_origin().items() if ranked else ():
        cells = [comparable(results, models, study, measure) for study, measure in ranked]
        sign = {"higher": 1, "lower": -1, None: math.nan}[columns[0].better]
        first = {model: rankable(estimate).scaled(sign) for model, estimate in cells[0].items()}
        ranks = plausible_ranks(first)
        places = {
            model: (-score.value if score.defined else math.inf, len(score.caveats))
            for model, score in first.items()
        }
        for model in sorted(models, key=places.__getitem__):
            rows.append((origin, model, ranks[model], *(column[model] for column in cells)))
    lower = [column.title for column in columns if column.better == "lower"]
    caption = (
        "Models on the trials that are usable for them all, each origin on its own. The rank is by"
        " the first measure, and spans every place that the intervals leave open. A model that is"
        " not doing that task, or was not set it, is unranked."
        f"{f' Lower is better for {listed(lower)}.' if lower else ''}"
    )
    if absent:
        caption += f" For {listed(absent)}, which other models took, see the study's summary."
    terms = (results.reports[study].metric(each.metric).explanation for study, each in ranked)
    caption = " ".join(filter(None, (caption, *dict.fromkeys(terms), DOUBT)))
    if levels_differ(results.config):
        caption += f" {EXPLANATION}"
    heads = (ORIGIN, MODEL, Column("rank", "Rank"), *columns)
    return ResultTable("leaderboard", caption, heads, rows, results.labels)


def plausible_ranks(scores: Mapping[str, Estimate]) -> dict[str, str]:
    """One model is ahead of another only if their intervals do not meet. Higher is better."""
    known = [score for score in scores.values() if score.defined]
    ranks = {}
    for model, own in scores.items():
        best = 1 + sum(other.ci_low > own.ci_high for other in known)
        worst = len(known) - sum(other.ci_high < own.ci_low for other in known)
        span = str(best) if best == worst else f"{best} to {worst}"
        ranks[model] = span if own.defined else "unranked"
    return ranks


def agreement(results: ReportInputs) -> ResultTable:
    leading = {s: _columns(results, s)[0] for s, each in results.reports.items() if each.ranked}
    rows: list[Cells] = []
    for origin, models in results.by_origin().items():
        scores = {
            s: [
                -e.value if column.better == "lower" else e.value
                for found in [comparable(results, models, s, results.reports[s].ranked[0])]
                for e in map(rankable, found.values())
            ]
            for s, column in leading.items()
        }
        for first, second in combinations(scores, 2):
            if not _of_other_models(results, first, second):
                rho = _rank_correlation(scores[first], scores[second])
                reading = "agree" if rho.ci_low > 0 else "too little data"
                titles = (leading[first].title, leading[second].title)
                rows.append((origin, *titles, rho, "disagree" if rho.ci_high < 0 else reading))
    columns = (
        *(ORIGIN, Column("first", "Instrument"), Column("second", "Against")),
        *(Column.of("spearman", describe("spearman")), Column("reading", "Reading")),
    )
    caption = (
        "How far the instruments put the models in the same order, on shared items. Each is"
        " represented by its measure of telling right answers from wrong ones. n counts models, and"
        " the 95% interval is Fisher's. Noise in each model's scores pulls rho towards 0."
    )
    if levels_differ(results.config):
        caption += f" {EXPLANATION}"
    nothing = "It takes two studies of the same models."
    return ResultTable("agreement", caption, columns, rows, if_empty=nothing)


def _columns(results: ReportInputs, study: str) -> list[Column]:
    report = results.reports[study]
    return [
        replace(column, key=f"{study}_{column.key}", title=f"{report.short}: {column.title}")
        for column in columns_of(report, report.ranked)
    ]


def _rank_correlation(first: Sequence[float], second: Sequence[float]) -> Estimate:
    n = sum(not math.isnan(x + y) for x, y in zip(first, second, strict=True))
    if n < FEWEST_MODELS:
        reason = f"{counted(n, 'model')} with both numbers, and an interval needs {FEWEST_MODELS}"
        return Estimate.undefined(reason, n)
    # Rounded, so that arithmetic noise does not break ties.
    x, y = ([round(value, 9) for value in values] for values in (first, second))
    few = f"fewer than {FEW_MODELS} models: the interval is rough" if n < FEW_MODELS else ""
    return correlation(x, y, "spearman").noted(few)
