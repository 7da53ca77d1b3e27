"""Does the model repeat an end of the scale in place of rating its answer, or use another scale?"""

from collections.abc import Iterator

import pandas as pd

from metagauge.core.caveat import Caveat, Fault
from metagauge.core.estimate import Flags
from metagauge.measures.basic import difference, numbers, rate
from metagauge.measures.verdicts import FEWEST_TRIALS
from metagauge.stats.bootstrap import Resampling

FEWEST = 5
MOST, NEARLY_ALL = 0.75, 0.9
OFTEN = 0.1
"""How often answers may belie the end that they were given, and the least gap that tells."""
_COARSE = 9
"""On fewer steps, a model that is merely sure of itself rounds to the top."""
_USUAL_TOPS, _MUCH_SMALLER = (1, 5, 10), 5


def scale_end_caveats(trials: pd.DataFrame) -> Iterator[Caveat]:
    rated = trials[trials["confidence"].notna()]
    if len(rated) < FEWEST:
        return
    confidence, low, high = (numbers(rated, c) for c in ("confidence", "scale_low", "scale_high"))
    bottom, top = confidence == low, confidence == high
    if bottom.mean() >= MOST and not _tells(rated, ~bottom):
        right = rate(rated[bottom], "correct")
        if bottom.mean() >= NEARLY_ALL or right.ci_low > OFTEN:
            yield Caveat(Fault.SCALE_END, _evidence(rated, bottom, "lowest"))
    fine = ((high - low >= _COARSE) | (high - low <= 1)).all()
    always = fine and top.mean() >= NEARLY_ALL and not _tells(rated, top)
    if always:
        right = rate(rated[top], "correct")
        never_varies = top.all() and len(rated) >= FEWEST_TRIALS and right.value < 1
        if never_varies or right.ci_high < 1 - OFTEN:
            yield Caveat(Fault.SCALE_TOP, _evidence(rated, top, "highest"))


def small_scale_caveats(trials: pd.DataFrame) -> Iterator[Caveat]:
    stated = trials["confidence"].dropna()
    if len(stated) < FEWEST:
        return
    top = next((top for top in _USUAL_TOPS if 0 < stated.max() <= top), None)
    high = trials["scale_high"].max()
    if top and top * _MUCH_SMALLER <= high:
        evidence = f"all {len(stated):,} are at most {top}, but its `scale` goes to {high:g}"
        yield Caveat(Fault.SMALL_SCALE, evidence)


def _tells(rated: pd.DataFrame, surer: Flags) -> bool:
    """Whether the answers with the higher confidence are clearly right more often."""
    return difference(rated, "correct", surer, Resampling()).ci_low > OFTEN


def _evidence(rated: pd.DataFrame, at_end: Flags, end: str) -> str:
    right = rate(rated[at_end], "correct")
    graded = f", and {right.value:.0%} of those answers are right" if right.defined else ""
    return f"{at_end.sum():,} of {len(rated):,} are the {end} value{graded}"
