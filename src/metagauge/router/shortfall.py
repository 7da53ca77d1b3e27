"""Where nothing can be certified: how many trials it would take, if the error rates stay."""

from bisect import bisect_left

import numpy as np

from metagauge.core.estimate import Ints
from metagauge.router.thresholds import NONE, choose, let_through

_MOST = 10**12


def trials_needed(
    trials: Ints, errors: Ints, target: float, level: float, per_domain: bool
) -> tuple[int, Ints] | None:
    """The size at which trials in these proportions first certify a rule, and that rule's steps.

    None if no size would do. The counts are those of one sample, on which nothing is certified.
    """
    n = int(trials[..., -1].sum())

    def steps(size: int) -> Ints:
        grown = np.floor(trials * float(size) / n)
        return choose(grown, errors * grown / trials.clip(1), target, level, per_domain).step

    def enough(size: int) -> bool:
        return bool((steps(size) != NONE).any())

    if not (errors < target * trials).any():
        return None
    few = n
    while not enough(2 * few):
        few *= 2
        if few > _MOST:
            return None
    size = few + bisect_left(range(few, 2 * few), True, key=enough)
    return size, steps(size)


def shortfall(
    trials: Ints, errors: Ints, target: float, level: float, per_domain: bool, set_aside: int = 0
) -> tuple[int | None, str]:
    """The trials needed in all, and advice. `set_aside` of them served to fit a combination."""
    certifying = int(trials[..., -1].sum())

    def in_all(size: int) -> int:
        return -(-size * (certifying + set_aside) // certifying)

    if found := trials_needed(trials, errors, target, level, per_domain):
        size, step = found
        kept, wrong = (int(let_through(counts, step).sum()) for counts in (trials, errors))
        luck = " So few may be luck, and then no number would do." * (kept * target < 1)
        aside = f", of which {set_aside:,} fit the combination" * bool(set_aside)
        return in_all(size), (
            f"At these error rates it would take about {in_all(size):,} trials, and there are "
            f"{certifying + set_aside:,}{aside}. At the best threshold, {wrong:,} of {kept:,} were "
            f"wrong.{luck}"
        )
    rates = np.where(trials > 0, errors / trials.clip(1), np.inf)
    kept = int(trials[rates == rates.min()].max())
    return None, (
        "At these error rates no number of trials would do: at the best threshold, "
        f"{round(rates.min() * kept):,} of {kept:,} were wrong. It takes a looser target, another "
        "signal or a better model."
    )
