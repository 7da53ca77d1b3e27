"""Models side by side: the leaderboard, and how far the instruments agree on their order.

Only models of one origin are compared, and only on items that they were all asked.
"""

import math
from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import combinations

from metagauge.report.results import NOT_MEASURED, Results
from metagauge.report.tables.outlines import Measure, outline
from metagauge.report.tables.studies import DOUBT
from metagauge.report.tables.table import MODEL, ORIGIN, Column, ReplyField, Table
from metagauge.stats.correlation import correlation
from metagauge.stats.estimate import Estimate, counted

SHARED = "items=shared"
FEWEST_MODELS = 4
"""With fewer, a rank correlation has no interval."""
FEW_MODELS = 10


def comparable(
    results: Results, models: Sequence[str], study: str, measure: Measure
) -> dict[str, Estimate]:
    """The study's own figure for shared items or, failing that, those of models asked alike."""
    numbers = {model: results.numbers(model, study) for model in models}
    asked = {m: results.items.get((m, study)) for m in models if not numbers[m].incomplete}
    usual = Counter(asked.values()).most_common(1)
    found = {}
    for model in models:
        shared, own = measure.of(numbers[model], SHARED), measure.of(numbers[model])
        if model not in asked:
            found[model] = Estimate.undefined("incomplete", own.n)
        elif shared.n == 0 < own.n and shared is not NOT_MEASURED:
            found[model] = Estimate.undefined("no shared items", 0)
        elif shared is not NOT_MEASURED:
            found[model] = shared
        elif asked[model] == usual[0][0]:
            found[model] = own
        else:
            found[model] = Estimate.undefined("asked other items", own.n)
    return found


def leaderboard(results: Results) -> Table:
    ranked = [(study, each) for study in results.config.studies for each in outline(study).ranked]
    rows: list[ReplyField] = []
    for origin, models in results.by_origin().items() if ranked else ():
        cells = [comparable(results, models, study, measure) for study, measure in ranked]
        first, ranks = cells[0], plausible_ranks(cells[0])
        for model in sorted(
            models, key=lambda m: -first[m].value if first[m].defined else math.inf
        ):
            rows.append((origin, model, ranks[model], *(column[model] for column in cells)))
    columns = [
        Column(f"{study}_{each.metric}", _title(study, each), each.unit, each.better)
        for study, each in ranked
    ]
    caption = (
        "Models on the items that they share, each origin on its own. The rank is by the first"
        " measure, and spans every place that the intervals leave open. Lower is better for ECE,"
        f" and higher for the rest. {DOUBT}"
    )
    heads = (ORIGIN, MODEL, Column("rank", "Rank"), *columns)
    return Table("leaderboard", caption, heads, rows, results.labels)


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


def agreement(results: Results) -> Table:
    leading = {s: outline(s).ranked[0] for s in results.config.studies if outline(s).ranked}
    rows: list[ReplyField] = []
    for origin, models in results.by_origin().items():
        scores = {
            _title(study, measure): [
                e.value for e in comparable(results, models, study, measure).values()
            ]
            for study, measure in leading.items()
        }
        for first, second in combinations(scores, 2):
            rho = _rank_correlation(scores[first], scores[second])
            rows.append((origin, first, second, rho, _reading(rho)))
    columns = (
        *(ORIGIN, Column("first", "Instrument"), Column("second", "Against")),
        *(Column("spearman", "Spearman's rho", "ratio"), Column("reading", "Reading")),
    )
    caption = (
        "How far the instruments put the models in the same order, on shared items. Each is"
        " represented by its measure of telling right answers from wrong ones. n counts models, and"
        " the 95% interval is Fisher's. Noise in each model's scores pulls rho towards 0."
    )
    return Table("agreement", caption, columns, rows, if_empty="It takes two studies.")


def _title(study: str, measure: Measure) -> str:
    return f"{outline(study).short}: {measure.title}"


def _rank_correlation(first: Sequence[float], second: Sequence[float]) -> Estimate:
    n = sum(not math.isnan(x + y) for x, y in zip(first, second, strict=True))
    if n < FEWEST_MODELS:
        reason = f"{counted(n, 'model')} with both numbers, and an interval needs {FEWEST_MODELS}"
        return Estimate.undefined(reason, n)
    # Rounded, so that arithmetic noise does not break ties.
    x, y = ([round(value, 9) for value in values] for values in (first, second))
    few = f"fewer than {FEW_MODELS} models: the interval is rough" if n < FEW_MODELS else ""
    return correlation(x, y, "spearman").noted(few)


def _reading(rho: Estimate) -> str:
    if rho.ci_low > 0:
        return "agree"
    if rho.ci_high < 0:
        return "disagree"
    return "too little data"
