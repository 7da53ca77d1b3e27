"""The study's measures on the atlas: another author's trials, of 33 models on the 0-100 scale."""

from collections.abc import Iterator, Mapping
from pathlib import Path

import pandas as pd

from metagauge.core.metric_table import ANY, MetricTable, Row, rows_for, rows_of
from metagauge.core.slice import SCREENED as _SCREENED
from metagauge.core.slice import Slice
from metagauge.core.study import AnalysisSettings
from metagauge.measures.checks import data_checks, suspicious_values
from metagauge.measures.confidence import confidence_metrics
from metagauge.sources.atlas import SCALE, read_atlas, read_author_auroc2
from metagauge.stats.bootstrap import Resampling
from metagauge.studies.analysis_data import Published, PublishedCheck
from metagauge.studies.published_checks import within_tolerance
from metagauge.studies.rescaling.scales import scale_name
from metagauge.studies.rescaling.study import Settings

WHOLE = Slice(scale=scale_name(SCALE))
SCREENED = WHOLE | _SCREENED
BY_DOMAIN = ("accuracy", "auroc2", "meta_i", "d_prime", "meta_d", "m_ratio")

SIZES = {f"Gemma 3 {size}B": ("Gemma 3", size * 1e9) for size in (1, 4, 12, 27)}
"""GPT-oss comes in two sizes too, but the data checks flag the larger one's confidences."""

_CLAIMED_TOP_THREE = 0.78
_OTHER_MODELS = "the paper's six models beside the atlas's, which had another prompt"
_RANGES = (
    ("top1_share", "Share of the commonest confidence", "35.6% to 68.4%", ".1%"),
    ("distinct_values", "Distinct confidences used", "15 to 28", ".0f"),
    ("entropy", "Entropy in bits of confidence", "0.95 to 1.88", ".2f"),
)


def reanalyse(folders: Mapping[str, Path], analysis: AnalysisSettings[Settings]) -> Published:
    released = read_atlas(folders["atlas"], duplicates=True)
    trials = released[~released["duplicate"]]
    resampling = Resampling(analysis.resamples, analysis.seed)
    metrics = MetricTable(
        row
        for model, own in trials.groupby("model")
        for row in rows_for("published", str(model), _model_rows(own, resampling))
    )
    comparisons = (
        *author_comparisons(metrics, read_author_auroc2(folders["atlas"])),
        *_paper_comparisons(metrics),
    )
    tables = {
        "atlas_confidences": trials[["model", "confidence", "correct"]].reset_index(drop=True)
    }
    return Published(metrics, comparisons, tables, tuple(data_checks(released, SCALE)), SIZES)


def _model_rows(trials: pd.DataFrame, resampling: Resampling) -> list[Row]:
    """The rows as released, and in a slice of its own what we would have left out."""
    rows = rows_of(confidence_metrics(trials, SCALE, resampling))
    for domain, part in trials.groupby("domain"):
        found = confidence_metrics(part, SCALE, resampling, BY_DOMAIN)
        rows += rows_of(found, Slice(domain=domain))
    piled = trials["confidence"].isin(suspicious_values(trials, SCALE))
    unread = trials["status"].ne("ok")
    if piled.any() or unread.any():
        found = confidence_metrics(trials[~(piled | unread)], SCALE, resampling)
        note = f"left out: {unread.sum()} unread, {(piled & ~unread).sum()} at a suspicious value"
        screened = {name: estimate.noted(note) for name, estimate in found.items()}
        rows += rows_of(screened, _SCREENED)
    return [row.within(WHOLE) for row in rows]


def author_comparisons(metrics: MetricTable, author: pd.DataFrame) -> Iterator[PublishedCheck]:
    ours = metrics.select("auroc2", WHOLE, domain=ANY).frame("domain")
    both = author.merge(ours, "left", on=["model", "domain"], suffixes=("", "_ours"))
    gap = (both["auroc2"] - both["value"]).abs()
    both["agrees"] = within_tolerance(both["value"], both["auroc2"], 4) & both["n"].eq(
        both["n_ours"]
    )
    yield PublishedCheck(
        "Atlas: AUROC2 of each model in each domain",
        f"{len(both)} values",
        f"{both['agrees'].sum()} equal to four decimals, on as many trials",
        bool(both["agrees"].all()),
        f"largest difference {gap.max():.5f}",
    )
    for domain, part in both.groupby("domain"):
        yield PublishedCheck(
            f"Atlas: mean AUROC2 over {len(part)} models, {str(domain).replace('_', ' ')}",
            f"{part['auroc2'].mean():.3f}",
            f"{part['value'].mean():.3f}",
            bool(part["agrees"].all()),
            "the mean of the author's values for each model",
        )


def _paper_comparisons(metrics: MetricTable) -> Iterator[PublishedCheck]:
    def values(metric: str) -> "pd.Series[float]":
        return metrics.select(metric, WHOLE).frame()["value"]

    top = values("top3_share")
    over = int(top.gt(_CLAIMED_TOP_THREE).sum())
    yield PublishedCheck(
        "Share of the three commonest confidences on 0-100",
        f"over {_CLAIMED_TOP_THREE:.0%}",
        f"over {_CLAIMED_TOP_THREE:.0%} for {over} of {len(top)} models; "
        f"{top.min():.1%} to {top.max():.1%}, median {top.median():.1%}",
        None,
        f"{_OTHER_MODELS}: a test of how general the claim is, not a recomputation",
    )
    for metric, quantity, published, digits in _RANGES:
        low, middle, high = (f"{x:{digits}}" for x in values(metric).quantile([0, 0.5, 1]))
        yield PublishedCheck(
            f"{quantity} on 0-100",
            published,
            f"{low} to {high}, median {middle}",
            None,
            f"{_OTHER_MODELS}; the paper's range is known from summaries of it",
        )
