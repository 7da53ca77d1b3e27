"""How often `levels: auto` lands within 60-85%, on simulated observers of known skill."""

import asyncio
import sys
import tempfile
from functools import cache
from pathlib import Path

import numpy as np
from scipy.optimize import brentq
from scipy.stats import norm

from metagauge.items.bank import generated_items
from metagauge.models.providers.simulated.provider import OPEN_CANDIDATES
from metagauge.models.providers.simulated.settings import SimulatedSettings
from metagauge.models.session import Session
from metagauge.studies.pilot import USABLE, run_pilot

PROFILES = {
    "small": [0.75, 0.58, 0.54, 0.52, 0.51, 0.52, 0.51, 0.51],
    "steep": [0.99, 0.93, 0.78, 0.57, 0.52, 0.52, 0.51, 0.51],
    "middling": [0.98, 0.93, 0.87, 0.76, 0.59, 0.59, 0.56, 0.53],
    "gradual": [0.96, 0.92, 0.87, 0.81, 0.75, 0.68, 0.62, 0.56],
    "frontier": [0.99, 0.99, 0.99, 0.99, 0.98, 0.86, 0.75, 0.65],
    "beyond": [0.99, 0.99, 0.99, 0.99, 0.99, 0.95, 0.89, 0.79],
    "narrow": [0.99, 0.97, 0.88, 0.66, 0.54, 0.55, 0.52, 0.51],
}
"""True accuracy by level. `narrow` has a level just outside each end of the range."""


@cache
def d_prime(level, accuracy):
    """The skill that gives this accuracy on a study's mix of two and four candidate answers."""
    items = generated_items(0, "rescaling", 80, [level])
    rivals = np.array([(len(item.options) or OPEN_CANDIDATES) - 1 for item in items])
    noise = norm.ppf((np.arange(400) + 0.5) / 400)[:, None]
    return brentq(lambda d: np.mean(norm.cdf(noise + d / 2**0.5) ** rivals) - accuracy, 0, 6)


def observer(accuracies, seed):
    skills = {level: d_prime(level, p) for level, p in enumerate(accuracies, 1)}
    return SimulatedSettings(name="observer", level_d_prime=skills, seed=seed)


async def chosen(accuracies, seed):
    with tempfile.TemporaryDirectory() as stores:
        async with Session(observer(accuracies, seed), Path(stores)) as session:
            return (await run_pilot(session, 0)).level


if __name__ == "__main__":
    runs = int(sys.argv[1]) if sys.argv[1:] else 100
    for name, accuracies in PROFILES.items():
        levels = [asyncio.run(chosen(accuracies, seed)) for seed in range(runs)]
        within = sum(USABLE[0] <= accuracies[level - 1] <= USABLE[1] for level in levels)
        print(f"{name}: {within} of {runs}", flush=True)
