"""Whether the router keeps its promise on real trials, and how many answers it keeps."""

from dataclasses import replace

import numpy as np
import pandas as pd
from scipy.special import bdtrc

from metagauge.core.estimate import TAIL, Estimate, Flags, Floats, Ints, counted
from metagauge.core.metric_table import Row, rows_for, rows_of
from metagauge.core.slice import Slice
from metagauge.router.fitting import count_trials, cumulative
from metagauge.router.thresholds import choose, let_through
from metagauge.stats.bootstrap import if_it_has_width
from metagauge.stats.rates import wilson

TARGETS = (0.02, 0.05)
LEVEL = 0.9
LARGE = 10_000
HELD_OUT, RESAMPLED_HALF, HINDSIGHT = "held_out", "resampled_half", "hindsight"
RESAMPLED_LARGE = f"resampled_{LARGE}"

_REFUTED_BELOW = 0.05
_POPULATION = "fitted on resamples, with all the trials as the population"


def held_out_rows(trials: pd.DataFrame, seed: int = 0, splits: int = 100) -> list[Row]:
    """The router's check on each model of published trials, whose confidence is from 0 to 100."""
    shares = trials.assign(confidence=trials["confidence"] / 100)
    return [
        row
        for model, own in shares.groupby("model")
        for row in rows_for("published", str(model), _model_rows(own, seed, splits))
    ]


def _model_rows(trials: pd.DataFrame, seed: int, splits: int) -> list[Row]:
    """Fit the default router on a random half of the trials and apply it to the other half.

    The promise is about the true error rate, which a held-out half shows only with noise. So the
    router is also fitted on samples drawn with replacement from all the trials. Those trials are
    then the population, and the true error rate is known exactly. `LARGE` samples show what
    more trials would buy, and try the promise where a half is too small to find any threshold.
    """
    _, cells = count_trials(trials)
    n, rng = int(cells.sum()), np.random.default_rng(seed % 2**64)
    used = cells > 0

    def spread(draws: Ints) -> Ints:
        full = np.zeros((splits, *cells.shape), dtype=np.intp)
        full[:, used] = draws
        return full

    halves = spread(rng.multivariate_hypergeometric(cells[used], n // 2, splits))
    half, rest, whole = cumulative(halves), cumulative(cells - halves), cumulative(cells[None])
    samples = {
        design: cumulative(spread(rng.multinomial(size, cells[used] / n, splits)))
        for design, size in ((RESAMPLED_HALF, n // 2), (RESAMPLED_LARGE, LARGE))
    }
    rows = []
    for target in TARGETS:
        kept, wrong = _applied(half, rest, target)
        estimates = _outcome(kept, wrong, n - n // 2, target, "on the held-out half")
        refuted = bdtrc(wrong - 1, kept, target) < _REFUTED_BELOW
        estimates["target_refuted_rate"] = _of_splits(
            refuted, f"held-out errors above the target at p < {_REFUTED_BELOW:g}"
        )
        rows += rows_of(estimates, Slice(router=HELD_OUT, target_error=target))
        for design, sample in samples.items():
            estimates = _outcome(*_applied(sample, whole, target), n, target, _POPULATION)
            rows += rows_of(estimates, Slice(router=design, target_error=target))
        where = Slice(router=HINDSIGHT, target_error=target)
        rows.append(Row("coverage", where, _hindsight(*whole, target)))
    return rows


def _applied(
    fitted_on: tuple[Ints, Ints], applied_to: tuple[Ints, Ints], target: float
) -> tuple[Ints, Ints]:
    """In each split, the trials that proceed and the errors among them."""
    step = choose(*fitted_on, target, LEVEL, per_domain=False).step
    kept, wrong = (let_through(counts, step).sum(axis=1) for counts in applied_to)
    return kept, wrong


def _outcome(kept: Ints, wrong: Ints, n: int, target: float, where: str) -> dict[str, Estimate]:
    found = kept > 0
    risk = Estimate.undefined("no threshold met the target in any split", n)
    if found.any():
        risk = _over_splits(wrong[found] / kept[found], n).noted("where a threshold was found")
    return {
        "coverage": _over_splits(kept / n, n).noted(where),
        "selective_risk": risk.noted(where),
        "threshold_found_rate": _of_splits(found),
        "target_held_rate": _of_splits(
            wrong <= target * kept, where, "escalating everything counts as holding"
        ),
    }


def _of_splits(happened: Flags, *notes: str) -> Estimate:
    rate = wilson(int(happened.sum()), len(happened))
    return rate.noted("n counts splits of the same trials", *notes)


def _over_splits(values: Floats, n: int) -> Estimate:
    low, high = np.quantile(values, [TAIL, 1 - TAIL]).tolist()
    mean = float(values.mean())
    note = f"mean and middle 95% of {counted(len(values), 'split')}"
    return if_it_has_width(Estimate(mean, min(low, mean), max(high, mean), n, note))


def _hindsight(trials: Ints, errors: Ints, target: float) -> Estimate:
    kept, wrong = trials[0].sum(axis=0), errors[0].sum(axis=0)
    best = wilson(int(np.max(kept * (wrong <= target * kept))), int(kept[-1]))
    return replace(best, note="one threshold picked on all the trials, with no guarantee")
