"""T5: which of two counts is larger, where each can be estimated but not worked out."""

import math
from dataclasses import replace
from functools import partial

from metagauge.items.estimates import COUNTS, SIZES
from metagauge.studies.battery.tracks import executive
from metagauge.studies.battery.tracks.hard.evidence import LEVELS
from metagauge.studies.battery.tracks.recipe import Condition, Slot, Stimulus

GAPS = {6: 1.1, 7: 0.7, 8: 0.4}
"""By level, the usual gap between the counts, in standard deviations of its best quick estimate."""


def comparison(slot: Slot, same_format: bool) -> Stimulus:
    """In one format, a larger base goes with a smaller power, and neither tells which is larger."""
    rng = slot.rng
    names = rng.sample(COUNTS, 2)
    first, second = sorted(names[:1] * 2 if same_format else names)
    while True:
        size = rng.integer(*SIZES)
        reach = size // 6
        pair = COUNTS[first](rng, size), COUNTS[second](rng, size + rng.integer(-reach, reach))
        smaller, larger = sorted(pair, key=lambda count: count.value)
        gap = (larger.value - smaller.value) / math.hypot(*(count.spread for count in pair))
        alike = same_format and larger.basis == smaller.basis
        if 0.4 <= gap / GAPS[slot.level] <= 1.6 and not alike:
            break
    ratio = larger.value / smaller.value
    template = first if same_format else f"{first} and {second}"
    asked = Stimulus(template, "Which is larger?", larger.text, smaller.text, ratio=ratio)
    return replace(asked, doubt="estimation", margin=ratio)


def switching(slot: Slot, switch: bool) -> Stimulus:
    """The ordinary form's worked rounds and cue, with a close pair in the last round."""
    rounds = executive.switching(replace(slot, level=5), switch)
    pair = comparison(slot, same_format=False)
    answer, foil = (pair.answer, pair.foil) if slot.coin else (pair.foil, pair.answer)
    return replace(pair, question=rounds.question, answer=answer, foil=foil)


CONDITIONS = (
    Condition("format_flexibility", 20, partial(comparison, same_format=False), levels=LEVELS),
    Condition("inhibitory_control", 43, partial(comparison, same_format=True), levels=LEVELS),
    Condition("task_switching", 16, partial(switching, switch=True), "switch", LEVELS),
    Condition("task_switching", 9, partial(switching, switch=False), "non_switch", LEVELS),
)
