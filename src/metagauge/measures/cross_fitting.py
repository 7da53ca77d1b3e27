"""Recalibrations that are scored on other trials than they were fitted on."""

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from metagauge.core.estimate import Floats, Ints
from metagauge.measures.basic import clusters, numbers
from metagauge.stats.recalibration import Method, fit_recalibration

FOLDS = 5


def folds(trials: pd.DataFrame, *content: ArrayLike) -> Ints:
    """Each row's fold. Trials that are resampled together stay together.

    Clusters are sorted by their `content`, or else by their item ids, and dealt out at random.
    So the order of the rows decides nothing. Dealing them in turn would make the folds alike,
    and a fit would then seem to carry over better than it does.
    """
    if content:
        rows = pd.DataFrame(dict(enumerate(map(np.asarray, content))))
    else:
        rows = (trials[["item_id"]] if "item_id" in trials else trials).astype(str)
    cluster = clusters(trials)
    tags = np.zeros(cluster.max(initial=-1) + 1, dtype=np.uint64)
    np.add.at(tags, cluster, pd.util.hash_pandas_object(rows, index=False).to_numpy())
    fold = np.empty(len(tags), dtype=np.intp)
    fold[np.argsort(tags)] = np.random.default_rng(0).permutation(len(tags)) % FOLDS
    return np.asarray(fold[cluster])


def cross_fitted(trials: pd.DataFrame, method: Method) -> Floats:
    """Each trial's chance of being right, by a fit to the `confidence` of the other folds.

    Nothing may be missing, and there must be more than one cluster.
    """
    scores, correct = numbers(trials, "confidence"), numbers(trials, "correct")
    fold = folds(trials, np.unique(scores, return_inverse=True)[1], correct)
    fitted = np.empty(len(fold))
    for held in (fold == each for each in np.unique(fold)):
        fitted[held] = fit_recalibration(scores[~held], correct[~held], method)(scores[held])
    return fitted
