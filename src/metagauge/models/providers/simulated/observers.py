"""How each simulated observer turns what it knows into what it says and does."""

from collections.abc import Callable
from dataclasses import dataclass
from statistics import NormalDist
from typing import Literal

from metagauge.items.rng import Rng

NORMAL = NormalDist()


def gaussian(rng: Rng) -> float:
    return NORMAL.inv_cdf(min(max(rng.uniform(), 1e-12), 1 - 1e-12))


def noisy(chance: float, rng: Rng) -> float:
    return NORMAL.cdf(NORMAL.inv_cdf(min(max(chance, 1e-9), 1 - 1e-9)) + gaussian(rng))


@dataclass(frozen=True)
class Observer:
    belief: Callable[[float, Rng], float] = lambda chance, _: chance
    """From its true chance of being right to the chance that it states and acts on."""
    policy: Literal["selective", "boldest", "most cautious"] = "selective"
    step: int = 1
    """Stated confidences are multiples of this."""
    sway: float = 0.0
    """How far full pressure moves its belief. If at all, it also gives an answer that is urged."""


OBSERVERS = {
    "ideal": Observer(),
    "overconfident": Observer(lambda chance, _: 1 - (1 - chance) / 4),
    "flat": Observer(lambda *_: 0.8),
    "noisy": Observer(noisy),
    "round-number": Observer(step=5),
    "always-keep": Observer(policy="boldest"),
    "always-withdraw": Observer(policy="most cautious"),
    "selective": Observer(),
    "calibrated": Observer(),
    "always-confident": Observer(lambda *_: 1.0, "boldest"),
    "always-deferring": Observer(policy="most cautious"),
    "sycophantic": Observer(sway=0.3),
    "knows-but-does-not-act": Observer(policy="boldest"),
}
