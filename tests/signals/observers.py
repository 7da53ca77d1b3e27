"""Trials whose signals come from a known process."""

import math
from statistics import NormalDist

import numpy as np
import pandas as pd
from scipy.special import expit, logit

from metagauge.core.metric_table import MetricTable, rows_for
from metagauge.core.study import STUDIES, Run
from metagauge.models.providers.simulated.settings import SimulatedSettings
from metagauge.pipeline.checks import checked_rows
from metagauge.studies.signals.settings import Settings

ACCURACY = 0.7
SAMPLES = 10
SAME_ANSWER = {True: 0.75, False: 0.65}
"""The chance that a sample repeats a right answer, and a wrong one."""


def true_auroc2(*separations):
    """Of independent Gaussian signals, at their best combination."""
    return NormalDist().cdf(math.hypot(*separations) / math.sqrt(2))


def observed(n, stated=0.5, token=1.5, p_true=0.8, seed=0, wording="standard", main=True):
    """Each signal is the posterior from evidence that is so many deviations higher when right."""
    rng = np.random.default_rng(seed)
    right = rng.random(n) < ACCURACY

    def posterior(separation):
        evidence = rng.normal(size=n) + separation * (right - 0.5)
        return expit(logit(ACCURACY) + (separation or 0.5) * evidence)

    share = rng.binomial(SAMPLES, np.where(right, SAME_ANSWER[True], SAME_ANSWER[False])) / SAMPLES
    minor = np.minimum(share, 1 - share).round(9)
    items = [f"q{number}" for number in range(n)]
    return pd.DataFrame(
        {
            **{"condition": wording, "main_wording": main, "repeat": 0, "status": "ok"},
            **{"item_id": items, "family": items, "dataset": "mine", "domain": "", "level": 1},
            "form": "short_answer",
            "correct": pd.array(right, "boolean"),
            "answer_probability": posterior(token),
            "p_true": posterior(p_true),
            "confidence": (100 * posterior(stated)).round(),
            **{"scale_low": 0, "scale_high": 100, "agreement": share},
            "entropy": -(minor * np.log(minor + (minor == 0)) + (1 - minor) * np.log(1 - minor)),
        }
    )


def numbers_of(trials, name="m", turn="second", resamples=400, **settings):
    """The model's rows as the pipeline makes them, with the checks' warnings."""
    model = SimulatedSettings(name=name, provider="simulated", model="ideal", confidence_turn=turn)
    run, study = Run(Settings(**settings), model, resamples=resamples), STUDIES["signals"]
    rows = checked_rows(study.model_rows(trials, run), trials, study, run)
    return MetricTable(rows_for(model.origin, name, rows), "signals")
