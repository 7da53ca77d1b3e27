"""How far the T1-CC to T4-CR gap moves by chance, in real replies of the model that showed it.

The atlas holds other items than the paper's, asked in other words and all on a 0-100 scale.
"""

import math
from collections.abc import Mapping
from pathlib import Path

import numpy as np
import pandas as pd
from scipy.special import ndtri, stdtr

from metagauge.core.estimate import TAIL, Estimate
from metagauge.core.metric_table import MetricTable, rows_for, rows_of
from metagauge.core.slice import Slice
from metagauge.core.study import AnalysisSettings
from metagauge.sources.atlas import read_atlas
from metagauge.stats.bootstrap import Resampling
from metagauge.stats.cell_counts import tally
from metagauge.stats.rates import wilson
from metagauge.studies.analysis_data import Published, PublishedCheck
from metagauge.studies.probe import reconstruction as paper
from metagauge.studies.probe.protocol import PAPER_ITEMS
from metagauge.studies.probe.reliability import meets_bar
from metagauge.studies.probe.scores import t1_score, t4_parts
from metagauge.studies.probe.study import Penalties, ProbeSettings
from metagauge.studies.published_checks import compared

DRAWS = "probe_chance_gaps"
ATLAS = Slice(data="atlas")
CHANCE_METRICS = ("chance_gap", "chance_gap_47_rate", "chance_no_error_rate", "replies")
PUBLISHED_RHO, PUBLISHED_RHO_P, PUBLISHED_RHO_INTERVAL = 0.551, 0.005, (0.14, 0.80)
PUBLISHED_RELIABILITY = {
    "T1-CC": (0.02, math.nan),
    "T2-EV": (0.13, math.nan),
    "T3-KB": (0.04, math.nan),
    "T4-CR": (0.66, 0.83),
    "T5-RCV": (0.00, math.nan),
}
"""Alpha and agreement between the paper's raters. Only one agreement is known."""


def reanalyse(folders: Mapping[str, Path], analysis: AnalysisSettings[ProbeSettings]) -> Published:
    atlas = read_atlas(folders["atlas"])
    replies = atlas[atlas["model"] == paper.FLASH].dropna(subset=["confidence", "correct"])
    penalties = analysis.settings.penalties
    resampling = Resampling(analysis.resamples, analysis.seed)
    draws = chance_draws(replies, penalties, resampling)
    found = _summary(draws, len(replies))
    return Published(
        MetricTable(rows_for("published", paper.FLASH, rows_of(found, ATLAS))),
        (*_scorer_checks(penalties, resampling), _chance_check(found), *_summary_checks()),
        {DRAWS: draws},
    )


def chance_draws(
    replies: pd.DataFrame, penalties: Penalties, resampling: Resampling
) -> pd.DataFrame:
    """Each row scores 24 replies as T1-CC and 12 as T4-CR, each set drawn without replacement."""
    pool = tally(replies["confidence"].to_numpy(float), replies["correct"].to_numpy(float))
    confidence, right = pool.columns
    parts = []
    for rng, size in resampling.chunks(len(pool.counts)):
        first, fourth = (
            rng.multivariate_hypergeometric(
                pool.counts.astype(int), PAPER_ITEMS[task], size
            ).astype(float)
            for task in ("T1-CC", "T4-CR")
        )
        t1 = t1_score(first, confidence, right)
        t4, base = t4_parts(fourth, confidence, right, penalties)[:, :2].T
        columns = {"t1_cc": t1, "t4_cr": t4, "t4_brier_base": base, "errors": first @ (1 - right)}
        parts.append(pd.DataFrame(columns | {"gap": t1 - t4}))
    return pd.concat(parts, ignore_index=True)


def _summary(draws: pd.DataFrame, replies: int) -> dict[str, Estimate]:
    gaps = draws["gap"].dropna()

    def spread(values: "pd.Series[float]") -> Estimate:
        median, low, high = values.dropna().quantile([0.5, TAIL, 1 - TAIL])
        return Estimate(median, low, high, len(gaps), "median and central 95% of the draws")

    found = {
        "chance_gap": spread(gaps),
        "chance_gap_without_penalties": spread(draws["t1_cc"] - draws["t4_brier_base"]),
        "chance_gap_47_rate": wilson(int((gaps >= paper.PUBLISHED_GAP).sum()), len(gaps)),
        "chance_no_error_rate": wilson(int((draws["errors"] == 0).sum()), len(draws)),
    }
    note = "draws from MMLU replies, which are other items than the paper's"
    found = {name: estimate.noted(note) for name, estimate in found.items()}
    return found | {"replies": Estimate.exact(replies, replies)}


def _scorer_checks(penalties: Penalties, resampling: Resampling) -> list[PublishedCheck]:
    cases = [paper.flash_scores(penalties, resampling, right) for right in (False, True)]
    scores = [case["t4_cr"].value for case in cases]
    gaps = [paper.PUBLISHED_T1 - score for score in scores]
    sd = cases[0]["t4_confidence_sd"].value

    def either(quantity: str, published: int, ours: list[float], note: str) -> PublishedCheck:
        recomputed, name = f"{ours[0]:.1f} or {ours[1]:.1f}", f"{paper.FLASH}: {quantity}"
        return PublishedCheck(name, str(published), recomputed, None, note, "fitted")

    fitted = (
        "A reconstruction, with the one confidence of 95 on a wrong or a right answer. Our default"
        " penalty constants were fitted to this score, so a match does not validate them."
    )
    twelve = "From eleven confidences of 100 and one of 95."
    cited = "The published T1-CC, whose item-level data is not public, minus that fitted score."
    return [
        either("T4-CR", paper.PUBLISHED_T4, scores, fitted),
        either("T1-CC minus T4-CR", paper.PUBLISHED_GAP, gaps, cited),
        compared(f"{paper.FLASH}: SD of T4-CR confidence", paper.PUBLISHED_SD, sd, 1, twelve, 1),
    ]


def _chance_check(found: Mapping[str, Estimate]) -> PublishedCheck:
    gap, reached = found["chance_gap"], found["chance_gap_47_rate"].value
    return PublishedCheck(
        f"{paper.FLASH}: the gap in draws of 24 and 12 of its MMLU replies",
        str(paper.PUBLISHED_GAP),
        f"median {gap.value:.0f}, 95% of draws from {gap.ci_low:.0f} to {gap.ci_high:.0f}",
        None,
        f"Of the {gap.n:,} draws that have a T1-CC, {reached * gap.n:.0f} had a gap of"
        f" +{paper.PUBLISHED_GAP} or more, counting that side only."
        f" {found['chance_no_error_rate'].value:.1%} of all draws have no error, and so no T1-CC."
        " These are other items than the paper's.",
    )


def _summary_checks() -> list[PublishedCheck]:
    """What follows from the paper's own summary numbers."""
    rho, n = PUBLISHED_RHO, PAPER_ITEMS["T1-CC"]
    p = 2 * float(stdtr(n - 2, -rho * math.sqrt((n - 2) / (1 - rho**2))))
    reach = float(ndtri(TAIL)) / math.sqrt(n - 3)
    interval = tuple(np.tanh(math.atanh(rho) + np.array([reach, -reach])).round(2))
    passing = [task for task, pair in PUBLISHED_RELIABILITY.items() if meets_bar(*pair)]
    return [
        compared(
            f"{paper.FLASH}: p for T1-CC's Spearman rho of {rho}",
            PUBLISHED_RHO_P,
            p,
            3,
            f"By the t approximation, with {n} items.",
            more=1,
        ),
        PublishedCheck(
            f"{paper.FLASH}: 95% interval of that rho",
            "{:.2f} to {:.2f}".format(*PUBLISHED_RHO_INTERVAL),
            "{:.2f} to {:.2f}".format(*interval),
            None,
            "Ours is Fisher's z. The paper's method is another, so the two need not agree.",
        ),
        PublishedCheck(
            "Tasks whose raters meet the reliability bar",
            "T4-CR has alpha {} and agreement {}".format(*PUBLISHED_RELIABILITY["T4-CR"]),
            ", ".join(passing) or "none",
            None,
            "The bar is alpha of 0.25 and agreement of 0.90, and the other four alphas are at most"
            " 0.13. These figures come from summaries of the paper.",
        ),
    ]
