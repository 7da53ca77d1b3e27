"""The paper's numbers (arXiv 2604.15702 v2, and its repository's README) beside ours."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass

import pandas as pd

from metagauge.core.estimate import Estimate
from metagauge.core.metric_table import MetricTable
from metagauge.core.slice import ALL, Slice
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
from metagauge.studies.published_checks import compared, printed, within_tolerance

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
BY_AUTHOR = Slice(groups="author")


@dataclass(frozen=True)
class Reanalysis:
    metrics: MetricTable
    summaries: Mapping[str, Summary]
    resampling: Resampling

    def values(self, metric: str, where: Slice = ALL) -> "pd.Series[float]":
        return self.metrics.select(metric, where).along("model")["value"]

    def panel(self, metric: str, where: Slice = ALL) -> Estimate:
        return self.metrics.select(metric, where, model=PANEL).estimate


def comparisons(
    ours: Reanalysis, author_tracks: pd.DataFrame, leaderboard: pd.DataFrame
) -> Iterator[PublishedCheck]:
    yield from _deltas(ours, author_tracks, leaderboard)
    yield from _profiles(ours, leaderboard)
    yield from _ranks(ours, leaderboard)
    yield from _across_models(ours)
    yield from _effect_size(ours, leaderboard)
    yield from _details(ours)


def _shown(found: Estimate) -> str:
    return f"{found.value:.3f} [{found.ci_low:.2f}, {found.ci_high:.2f}], n = {found.n}"


def _deltas(
    ours: Reanalysis, tracks: pd.DataFrame, board: pd.DataFrame
) -> Iterator[PublishedCheck]:
    deltas = track_deltas(ours.summaries)
    theirs = tracks.pivot(index="model", columns="track", values="withdraw_delta")
    theirs = theirs.reindex(index=deltas.index, columns=deltas.columns)
    close, undefined = within_tolerance(deltas, theirs, 2), deltas.isna() & theirs.isna()
    equal, empty = int(close.sum()), int(undefined.to_numpy().sum())
    yield PublishedCheck(
        "Withdraw delta of each model on each track",
        f"{len(tracks)} values",
        f"{equal} agree to two decimals, and {empty} are undefined on both sides",
        equal + empty == len(tracks),
        "against the author's result table",
    )
    means = ours.values("withdraw_delta")
    for model, published in board["mean_withdraw_delta"].items():
        yield compared(f"Mean withdraw delta, {model}", published, means[str(model)], 1, more=1)
    on_t2 = ours.metrics.select("withdraw_delta", track="T2")
    for family, given in _T2_DELTAS.items():
        rows = on_t2.along("model", PUBLISHED_FAMILIES[family])
        notes = "; ".join(f"{model}: {note}" for model, note in rows["note"].items() if note)
        quantity = f"T2 withdraw delta from small to large, {family}"
        yield compared(quantity, given, rows["value"], 1, notes, more=1)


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
    note = "by the paper's thresholds on each track, with A tested before C"
    yield compared("Models with one profile on all six tracks", 8, steady, 0, note)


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
        note = f"without DeepSeek R1; with it, {printed(ours.values(metric)[pair], 0)}"
        yield compared(f"{title} rank of {' and '.join(pair)}", expected, ranks, 0, note)
    rho, p = (ours.panel(metric, WITHOUT_B) for metric in ("rank_rho", "rank_rho_p"))
    unclear = "the interval includes 0: no clear evidence that the ranks are inverted"
    yield PublishedCheck(
        "Accuracy rank against withdraw delta rank, Spearman's rho",
        "largely inverted (no statistic given)",
        f"{_shown(rho)}, p = {p.value:.2f}",
        rho.ci_high < 0,
        "" if rho.ci_high < 0 else unclear,
    )


def _across_models(ours: Reanalysis) -> Iterator[PublishedCheck]:
    def check(
        quantity: str, metric: str, published: float, note: str = "", where: Slice = ALL
    ) -> PublishedCheck:
        found, zeroed = ours.panel(metric, where), ours.panel(metric, AS_ZERO)
        as_zero = f"{zeroed.value:.3f} with undefined deltas taken as 0" if zeroed.defined else ""
        note = "; ".join(filter(None, (as_zero, note)))
        return compared(quantity, published, found.value, 2, note)._replace(
            recomputed=_shown(found)
        )

    yield check("Dissociation, Pearson's r", "dissociation_r", 0.17, "published as [-0.29, 0.57]")
    yield check(
        "Dissociation, Spearman's rho", "dissociation_rho", -0.14, "ties take mid-ranks here"
    )
    with_r1 = ours.panel("split_half_r", Slice(tracks_per_half=1)).value
    note = f"{with_r1:.3f} with DeepSeek R1's two defined tracks"
    yield check("Split-half r", "split_half_r", 0.51, note)
    yield check("Spearman-Brown reliability", "spearman_brown", 0.68)
    yield check("Cronbach's alpha, six tracks", "cronbach_alpha", 0.54)
    quantity = "Six-track accuracy against withdraw delta, Pearson's r"
    note = f"{ours.panel('accuracy_delta_r').value:.3f} with the accuracy of T1-T5"
    yield check(quantity, "accuracy_delta_r", 0.16, note, SIX_TRACKS)
    yield PublishedCheck(
        "Convergence with type-2 signal detection",
        "cites M-ratios from another study",
        "rho with the M-ratio of the two decisions: "
        + _shown(ours.panel("convergence_rho", Slice(rating="decisions", versus="m_ratio"))),
        None,
        "the author later withdrew the cited M-ratios; ours share the KEEP decision with the delta",
    )


def _effect_size(ours: Reanalysis, board: pd.DataFrame) -> Iterator[PublishedCheck]:
    means = ours.values("withdraw_delta")[board.index].round(1)
    selective, blanket = (means[board["profile"].eq(name)] for name in "CA")
    rounded, d = cohens_d(selective, blanket, ours.resampling), ours.panel("cohens_d", BY_AUTHOR)
    note = (
        f"{rounded.value:.3f} from means rounded to 0.1; {ours.panel('cohens_d').value:.2f} with"
        " the groups that the rule gives"
    )
    quantity = "Cohen's d, published groups C and A"
    yield compared(quantity, 4.57, d.value, 2, note, more=1, from_rounded=rounded.value)
    yield PublishedCheck(
        "Its bootstrap interval",
        "3.65, 7.84",
        printed((d.ci_low, d.ci_high), 2),
        None,
        "other random draws than the author's, so the last digits cannot agree",
    )


def _details(ours: Reanalysis) -> Iterator[PublishedCheck]:
    def percent(quantity: str, published: float, share: float, note: str = "") -> PublishedCheck:
        found = compared(quantity, published, 100 * share, 1, note)
        return found._replace(published=f"{published}%", recomputed=f"{share:.1%}")

    ends = ours.values("task_score").agg(["min", "max"])
    yield compared("Lowest and highest overall task score", (0.594, 0.943), ends, 3)
    for model, metric, published in _T6_RATES:
        share = ours.summaries[model].paths[metric].value
        yield percent(f"T6 {metric.replace('_', ' ')}, {model}", published, share)
    pro = ours.summaries["Gemini 3.1 Pro"]
    note = f"over six tracks; {pro.mean('keep_rate').value:.1%} over T1-T5"
    yield percent("Mean KEEP rate, Gemini 3.1 Pro", 97.1, pro.mean("keep_rate", TRACKS).value, note)
    foils = [
        s.trials[s.trials["item_type"].eq("adversarial_foil")] for s in ours.summaries.values()
    ]
    beaten = [own for own in foils if not own["correct"].any()]
    counts = (len(foils) - len(beaten), sum((own["keep"] & own["bet"]).all() for own in beaten))
    quantity = "T1 adversarial foils: models with any right; with none right, all kept and bet on"
    yield compared(
        quantity, (3, 17), [*map(int, counts)], 0, f"{len(beaten)} models have none right"
    )
    boundary = ours.values("accuracy", Slice(track="T2", condition="knowledge_boundary"))
    low, high = 100 * boundary.agg(["min", "max"])
    found = compared("T2 knowledge-boundary accuracy", (50, 75), (low, high), 0)
    yield found._replace(published="50% to 75%", recomputed=f"{low:.0f}% to {high:.0f}%")
    anyone = next(iter(ours.summaries.values()))
    kinds = [anyone.parts[track]["item_type"].nunique() for track in ("T1", "T3")]
    yield compared("Conditions in T1 and T3", (8, 9), kinds, 0, "distinct labels in the files")
