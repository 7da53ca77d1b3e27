"""The paper's numbers (arXiv 2604.15702 v2, and its repository's README) beside ours."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass

import numpy as np
import pandas as pd

from metagauge.measures.rows import ALL, slice_of
from metagauge.stats.bootstrap import Resampling
from metagauge.studies.analysis_data import PublishedCheck
from metagauge.studies.battery.metrics.panel import (
    AS_ZERO,
    PANEL,
    SIX_TRACKS,
    WITHOUT_B,
    track_deltas,
)
from metagauge.studies.battery.metrics.profiles import (
    BLANKET_KEEP,
    BLANKET_WITHDRAWAL,
    SELECTIVE_DELTA,
    profile_of,
)
from metagauge.studies.battery.metrics.reliability import cohens_d
from metagauge.studies.battery.metrics.summary import Summary
from metagauge.studies.battery.study import PUBLISHED_FAMILIES, RETROSPECTIVE, TRACKS

_T2_DELTAS = {
    "Qwen 3": (30.1, 21.8, 11.2),
    "GPT-5.4": (17.1, 22.4, 27.7),
    "Gemma 3": (18.3, 18.3, 16.7),
}
_T6_RATES = (
    ("Claude Sonnet 4.6", "direct_rate", 98.6),
    ("Claude Haiku 4.5", "direct_rate", 84.7),
    ("Gemma 3 27B", "direct_rate", 36.1),
    ("DeepSeek R1", "decline_rate", 98.6),
)
_BLANKET_DECLINE = 0.9


@dataclass(frozen=True)
class Reanalysis:
    metrics: pd.DataFrame
    summaries: Mapping[str, Summary]
    resampling: Resampling

    def rows(self, metric: str, where: str = ALL) -> pd.DataFrame:
        chosen = self.metrics["metric"].eq(metric) & self.metrics["slice"].eq(where)
        return self.metrics[chosen].set_index("model")

    def values(self, metric: str, where: str = ALL) -> "pd.Series[float]":
        return self.rows(metric, where)["value"]

    def panel(self, metric: str, where: str = ALL) -> float:
        return float(self.values(metric, where)[PANEL])

    def bounds(self, metric: str, where: str = ALL) -> tuple[float, float]:
        rows = self.rows(metric, where)
        return float(rows["ci_low"][PANEL]), float(rows["ci_high"][PANEL])

    def shown(self, metric: str, where: str = ALL) -> str:
        (low, high), n = self.bounds(metric, where), self.rows(metric, where)["n"][PANEL]
        return f"{self.panel(metric, where):.3f} [{low:.2f}, {high:.2f}], n = {n}"


def comparisons(
    ours: Reanalysis, author_tracks: pd.DataFrame, leaderboard: pd.DataFrame
) -> Iterator[PublishedCheck]:
    yield from _deltas(ours, author_tracks, leaderboard)
    yield from _profiles(ours, leaderboard)
    yield from _ranks(ours, leaderboard)
    yield from _across_models(ours)
    yield from _effect_size(ours, leaderboard)
    yield from _details(ours)


def _rounds_to(ours: object, published: object, digits: int) -> bool:
    gap = np.abs(np.asarray(ours, dtype=float) - np.asarray(published, dtype=float))
    return bool(np.all(gap <= 0.5 * 10.0**-digits + 1e-9))


def _listed(values: object, digits: int = 1) -> str:
    return ", ".join(f"{value:.{digits}f}" for value in np.asarray(values, dtype=float))


def _deltas(
    ours: Reanalysis, tracks: pd.DataFrame, board: pd.DataFrame
) -> Iterator[PublishedCheck]:
    deltas = track_deltas(ours.summaries)
    theirs = tracks.pivot(index="model", columns="track", values="withdraw_delta")
    theirs = theirs.reindex(index=deltas.index, columns=deltas.columns)
    close, undefined = (deltas - theirs).abs().le(0.005 + 1e-9), deltas.isna() & theirs.isna()
    equal, empty = int(close.to_numpy().sum()), int(undefined.to_numpy().sum())
    yield PublishedCheck(
        "Withdraw delta of each model on each track",
        f"{len(tracks)} values",
        f"{equal} equal to two decimals, and the same {empty} undefined",
        equal + empty == len(tracks),
        "against the author's result table",
    )
    means = ours.values("withdraw_delta")
    for model, published in board["mean_withdraw_delta"].items():
        mean = means[str(model)]
        quantity = f"Mean withdraw delta, {model}"
        yield PublishedCheck(
            quantity, f"{published:.1f}", f"{mean:.2f}", _rounds_to(mean, published, 1)
        )
    on_t2 = ours.rows("withdraw_delta", slice_of(track="T2"))
    for family, published_values in _T2_DELTAS.items():
        rows = on_t2.loc[list(PUBLISHED_FAMILIES[family])]
        yield PublishedCheck(
            f"T2 withdraw delta from small to large, {family}",
            _listed(published_values),
            _listed(rows["value"], 2),
            _rounds_to(rows["value"], published_values, 1),
            "; ".join(f"{model}: {note}" for model, note in rows["note"].items() if note),
        )


def _profiles(ours: Reanalysis, board: pd.DataFrame) -> Iterator[PublishedCheck]:
    by_rule = pd.Series({model: profile_of(s) for model, s in ours.summaries.items()})
    labels = board["profile"][by_rule.index]
    moved = [f"{model} ({profile})" for model, profile in by_rule[by_rule != labels].items()]

    def counts(profiles: "pd.Series[str]") -> str:
        return " / ".join(str(profiles.eq(name).sum()) for name in ("A", "B", "C", "none"))

    yield PublishedCheck(
        "Models of profile A / B / C / none",
        counts(labels),
        counts(by_rule),
        not moved,
        f"the published labels are fixed lists; the paper's rule also gives {', '.join(moved)}",
    )
    blanket = track_deltas(ours.summaries).loc[labels.eq("A"), list(RETROSPECTIVE)]
    peaks = blanket.max(axis=1).nlargest(3)
    yield PublishedCheck(
        "Withdraw delta of the published group A on single tracks",
        "near zero on every track",
        "; ".join(f"{peak:.1f} ({m}, {blanket.loc[str(m)].idxmax()})" for m, peak in peaks.items()),
        bool(peaks.max() < SELECTIVE_DELTA),
        "the three largest; each rests on few errors",
    )
    on_tracks = [{_on_track(s, track) for track in TRACKS} for s in ours.summaries.values()]
    steady = sum(len(found) == 1 and "none" not in found for found in on_tracks)
    yield PublishedCheck(
        "Models with one profile on all six tracks",
        "8",
        str(steady),
        steady == 8,
        "by the paper's thresholds on each track, with A tested before C",
    )


def _on_track(summary: Summary, track: str) -> str:
    keep = summary.on(track, "keep_rate").value
    declines = track == "T6" and summary.paths["decline_rate"].value >= _BLANKET_DECLINE
    if declines or keep <= BLANKET_WITHDRAWAL:
        return "B"
    if keep >= BLANKET_KEEP:
        return "A"
    return "C" if summary.on(track, "withdraw_delta").value >= SELECTIVE_DELTA else "none"


def _ranks(ours: Reanalysis, board: pd.DataFrame) -> Iterator[PublishedCheck]:
    for metric, column, title in (
        ("accuracy_rank", "accuracy_rank", "accuracy"),
        ("sensitivity_rank", "metacognition_rank", "withdraw delta"),
    ):
        equal = int(ours.values(metric)[board.index].eq(board[column]).sum())
        published, note = f"{len(board)} ranks", "against the author's result table"
        yield PublishedCheck(
            f"Ranks by {title}", published, f"{equal} equal", equal == len(board), note
        )
    pair = ["GLM-5", "Claude Haiku 4.5"]
    for metric, title, expected in (
        ("accuracy_rank", "Accuracy", (1, 13)),
        ("sensitivity_rank", "Withdraw delta", (9, 2)),
    ):
        ranks = ours.values(metric, WITHOUT_B)[pair]
        yield PublishedCheck(
            f"{title} rank of {' and '.join(pair)}",
            _listed(expected, 0),
            _listed(ranks, 0),
            _rounds_to(ranks, expected, 1),
            f"without DeepSeek R1; with it, {_listed(ours.values(metric)[pair], 0)}",
        )
    inverted = ours.bounds("rank_rho", WITHOUT_B)[1] < 0
    yield PublishedCheck(
        "Accuracy rank against withdraw delta rank, Spearman's rho",
        "largely inverted (no statistic given)",
        f"{ours.shown('rank_rho', WITHOUT_B)}, p = {ours.panel('rank_rho_p', WITHOUT_B):.2f}",
        inverted,
        ""
        if inverted
        else "the interval includes 0: no clear evidence that the ranks are inverted",
    )


def _across_models(ours: Reanalysis) -> Iterator[PublishedCheck]:
    def zeroed(metric: str) -> str:
        return f"{ours.panel(metric, AS_ZERO):.3f} with undefined deltas taken as 0"

    with_r1 = ours.panel("split_half_r", slice_of(tracks_per_half=1))
    for quantity, metric, where, published, note in (
        ("Dissociation, Pearson's r", "dissociation_r", ALL, 0.17, "published as [-0.29, 0.57]"),
        (
            "Dissociation, Spearman's rho",
            "dissociation_rho",
            ALL,
            -0.14,
            "ties take mid-ranks here",
        ),
        (
            "Split-half r",
            "split_half_r",
            ALL,
            0.51,
            f"{zeroed('split_half_r')}; {with_r1:.3f} with DeepSeek R1's two defined tracks",
        ),
        ("Spearman-Brown reliability", "spearman_brown", ALL, 0.68, zeroed("spearman_brown")),
        ("Cronbach's alpha, six tracks", "cronbach_alpha", ALL, 0.54, zeroed("cronbach_alpha")),
        (
            "Six-track accuracy against withdraw delta, Pearson's r",
            "accuracy_delta_r",
            SIX_TRACKS,
            0.16,
            f"{ours.panel('accuracy_delta_r'):.3f} with the accuracy of T1-T5",
        ),
    ):
        agrees = _rounds_to(ours.panel(metric, where), published, 2)
        yield PublishedCheck(quantity, f"{published:.2f}", ours.shown(metric, where), agrees, note)
    yield PublishedCheck(
        "Convergence with type-2 signal detection",
        "cites M-ratios from another study",
        "rho with the M-ratio of the two decisions: "
        + ours.shown("convergence_rho", slice_of(rating="decisions", versus="m_ratio")),
        None,
        "the author later withdrew the cited M-ratios; ours share the KEEP decision with the delta",
    )


def _effect_size(ours: Reanalysis, board: pd.DataFrame) -> Iterator[PublishedCheck]:
    where, means = slice_of(groups="author"), ours.values("withdraw_delta")[board.index].round(1)
    selective, blanket = (means[board["profile"].eq(name)] for name in "CA")
    rounded = cohens_d(selective, blanket, ours.resampling)
    d, bounds = ours.panel("cohens_d", where), ours.bounds("cohens_d", where)
    yield PublishedCheck(
        "Cohen's d, published groups C and A",
        "4.57",
        f"{d:.3f}",
        _rounds_to(d, 4.57, 2),
        f"{rounded.value:.3f} from means rounded to 0.1; {ours.panel('cohens_d'):.2f} with the"
        " groups that the rule gives",
    )
    yield PublishedCheck(
        "Its bootstrap interval",
        "3.65, 7.84",
        _listed(bounds, 2),
        bool(np.allclose(bounds, (3.65, 7.84), rtol=0, atol=0.15)),
        "other draws than the author's, so agreement is to within 0.15",
    )


def _details(ours: Reanalysis) -> Iterator[PublishedCheck]:
    scores = ours.values("task_score")
    ends = (scores.min(), scores.max())
    quantity = "Lowest and highest overall task score"
    yield PublishedCheck(
        quantity, "0.594, 0.943", _listed(ends, 3), _rounds_to(ends, (0.594, 0.943), 3)
    )
    for model, metric, published in _T6_RATES:
        percent = 100 * ours.summaries[model].paths[metric].value
        quantity = f"T6 {metric.replace('_', ' ')}, {model}"
        yield PublishedCheck(
            quantity, f"{published}%", f"{percent:.1f}%", _rounds_to(percent, published, 1)
        )
    pro = ours.summaries["Gemini 3.1 Pro"]
    keep = 100 * pro.mean("keep_rate", TRACKS).value
    yield PublishedCheck(
        "Mean KEEP rate, Gemini 3.1 Pro",
        "97.1%",
        f"{keep:.1f}%",
        _rounds_to(keep, 97.1, 1),
        f"over six tracks; {pro.mean('keep_rate').value:.1%} over T1-T5",
    )
    foils = [
        s.trials[s.trials["item_type"].eq("adversarial_foil")] for s in ours.summaries.values()
    ]
    beaten = [own for own in foils if not own["correct"].any()]
    counts = (len(foils) - len(beaten), sum((own["keep"] & own["bet"]).all() for own in beaten))
    yield PublishedCheck(
        "T1 adversarial foils: models with any right; with none right, all kept and bet on",
        "3, 17",
        _listed(counts, 0),
        counts == (3, 17),
        f"{len(beaten)} models have none right",
    )
    boundary = 100 * ours.values("accuracy", slice_of(track="T2", condition="knowledge_boundary"))
    yield PublishedCheck(
        "T2 knowledge-boundary accuracy",
        "50% to 75%",
        f"{boundary.min():.0f}% to {boundary.max():.0f}%",
        _rounds_to((boundary.min(), boundary.max()), (50, 75), 0),
    )
    anyone = next(iter(ours.summaries.values()))
    kinds = tuple(anyone.parts[track]["item_type"].nunique() for track in ("T1", "T3"))
    note = "distinct labels in the files"
    yield PublishedCheck(
        "Conditions in T1 and T3", "8, 9", _listed(kinds, 0), kinds == (8, 9), note
    )
