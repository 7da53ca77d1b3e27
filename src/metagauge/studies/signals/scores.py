"""From the trials of one model under one wording to the values of each signal."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from metagauge.core.estimate import UNAVAILABLE, Flags, Floats, counted
from metagauge.core.wording import listed
from metagauge.measures.basic import numbers
from metagauge.measures.cross_fitting import folds
from metagauge.measures.scores import Score
from metagauge.measures.verdicts import FEWEST_OF_EACH
from metagauge.stats.combination import out_of_fold
from metagauge.studies.signals.names import COMBINED, WORDS, asked_signals

_WHY_ABSENT = {
    "stated": "no confidence could be read",
    "token": "no log probabilities",
    "agreement": "no sample could be read",
    "entropy": "no sample could be read",
    "p_true": "no True or False with a log probability",
}


@dataclass(frozen=True)
class Signal:
    ranking: Score
    """For the measures that only compare one trial's value with another's."""
    calibration: Score
    """For those that read it as a probability. Only the combination has two scores."""
    absent: str = ""
    """Why it has no value on any trial."""
    parts: tuple[str, ...] = ()
    """The signals that it combines."""
    note: str = ""

    @property
    def known(self) -> Flags:
        return np.asarray(pd.notna(self.ranking.values))

    @property
    def count(self) -> int:
        return int(self.known.sum())

    def among(self, rows: Flags) -> "Signal":
        ranking, calibration = (
            Score(np.asarray(score.values)[rows], score.probability)
            for score in (self.ranking, self.calibration)
        )
        same = self.ranking is self.calibration
        return replace(self, ranking=ranking, calibration=ranking if same else calibration)


def signals_of(trials: pd.DataFrame, methods: Collection[str]) -> dict[str, Signal]:
    """Each score has a value for each row, which is NaN if the answer has no grade."""
    names, graded = asked_signals(methods), trials["correct"].notna().to_numpy()
    values = {n: np.where(graded, values_of(trials, n), np.nan) for n in names if n != COMBINED}
    found: dict[str, Signal] = {}
    for name, own in values.items():
        score = Score(own, probability=name != "entropy")
        cause = "token" if name == "p_true" and "token" in found and found["token"].absent else name
        why = UNAVAILABLE + _WHY_ABSENT[cause] if graded.any() else "no graded answers"
        found[name] = Signal(score, score, why if np.isnan(own).all() else "")
    return found | {COMBINED: _combined(trials, values)} if COMBINED in names else found


def values_of(trials: pd.DataFrame, name: str) -> Floats:
    """Of a single signal. Higher is surer. Rounded, so that arithmetic noise breaks no tie."""
    if name == "stated":
        stated, low, high = (numbers(trials, c) for c in ("confidence", "scale_low", "scale_high"))
        return ((stated - low) / (high - low)).round(12)
    if name == "entropy":
        return -numbers(trials, name).round(12)
    return numbers(trials, "answer_probability" if name == "token" else name).clip(0, 1).round(12)


def _combined(trials: pd.DataFrame, values: Mapping[str, Floats]) -> Signal:
    varied = {name: x for name, x in values.items() if len(np.unique(x[~np.isnan(x)])) > 1}
    evidence, probability = np.full((2, len(trials)), np.nan)
    scores = Score(evidence, probability=False), Score(probability)
    if len(varied) < 2:
        return Signal(*scores, f"{UNAVAILABLE}it takes two signals that vary")
    known = ~np.isnan(list(varied.values()))
    used = known.any(axis=0)
    right = numbers(trials, "correct")[used] == 1
    if min(right.sum(), (~right).sum()) < FEWEST_OF_EACH:
        return Signal(*scores, f"its fit takes {FEWEST_OF_EACH} right and as many wrong answers")
    evidence[used], probability[used] = out_of_fold(
        {name: x[used] for name, x in varied.items()}, right, folds(trials[np.asarray(used)])
    )
    notes = []
    if len(varied) < len(values):
        notes.append(f"combines only {listed(WORDS[name] for name in varied)}")
    if lacking := int((used & ~known.all(axis=0)).sum()):
        notes.append(f"a signal is missing in {counted(lacking, 'trial')}, and counts as middling")
    return Signal(*scores, parts=tuple(varied), note="; ".join(notes))
