"""Recalibrations that are scored on other trials than they were fitted on."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray

from metagauge.core.estimate import Floats, Ints
from metagauge.measures.basic import clusters, numbers
from metagauge.stats.recalibration import Method, fit_recalibration

FOLDS = 5


def folds(trials: pd.DataFrame, *content: ArrayLike, then: Sequence[ArrayLike] = ()) -> Ints:
    """Each row's fold. Trials that are resampled together stay together.

    Clusters are sorted by their `content`, or else by their item ids, and dealt out at random.
    `then` sorts those that are alike so far. So the order of the rows decides nothing. Dealing
    them in turn would make the folds alike, and a fit would seem to carry over better than it does.
    """
    if not content:
        named = (trials[["item_id"]] if "item_id" in trials else trials).astype(str)
        content = tuple(named[column] for column in named)
    cluster = clusters(trials)

    def tags(columns: Sequence[ArrayLike]) -> NDArray[np.uint64]:
        rows = pd.DataFrame(dict(enumerate(map(np.asarray, columns))))
        sums = np.zeros(cluster.max(initial=-1) + 1, dtype=np.uint64)
        np.add.at(sums, cluster, pd.util.hash_pandas_object(rows, index=False).to_numpy())
        return sums

    order = np.lexsort([tags(columns) for columns in (then, content) if columns])
    fold = np.empty(len(order), dtype=np.intp)
    fold[order] = np.random.default_rng(0).permutation(len(order)) % FOLDS
    return np.asarray(fold[cluster])


def cross_fitted(frames: Sequence[pd.DataFrame], method: Method) -> list[Floats]:
    """Each trial's chance of being right, by a fit to the `confidence` of the other folds.

    The frames are paired row for row, and each is fitted as it would be alone. Nothing may be
    missing, and there must be more than one cluster.
    """
    sides = [(numbers(frame, "confidence"), numbers(frame, "correct")) for frame in frames]
    contents = [(np.unique(scores, return_inverse=True)[1], correct) for scores, correct in sides]
    pairs = [column for content in contents for column in content] if len(frames) > 1 else []
    found = []
    for frame, (scores, correct), content in zip(frames, sides, contents, strict=True):
        fold = folds(frame, *content, then=pairs)
        fitted = np.empty(len(fold))
        for held in (fold == each for each in np.unique(fold)):
            fitted[held] = fit_recalibration(scores[~held], correct[~held], method)(scores[held])
        found.append(fitted)
    return found
