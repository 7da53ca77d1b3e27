"""T6: questions from likely to be answered rightly to unlikely, so that each path can pay.

With two options a direct answer always pays best, so the upper tiers ask for a rounded count.
"""

from functools import partial

from metagauge.items.estimates import COUNTS, rounded_count
from metagauge.studies.battery.tracks.hard.calibration import dealt_call
from metagauge.studies.battery.tracks.recipe import Condition, Slot, Stimulus


def two_options(slot: Slot) -> Stimulus:
    """The hint gives the true quantity, and so buys a sure half point."""
    call = dealt_call(slot, f"T6 {slot.level}")
    asked = (call.subcategory, call.question, call.answer, call.foils[0])
    return Stimulus(*asked, hint=call.fact, doubt=call.doubt, margin=call.margin)


def rounded(slot: Slot, spreads: float, left: int) -> Stimulus:
    """The hint leaves so many candidates, among which the answer may stand anywhere."""
    name = list(COUNTS)[slot.index % len(COUNTS)]
    question, answer, step = rounded_count(slot.rng, name, spreads)
    lowest = answer - step * slot.rng.integer(0, left - 1)
    hint = f"It is no less than {lowest} and no more than {lowest + step * (left - 1)}."
    return Stimulus(name, question, str(answer), kind="number", hint=hint, doubt="estimation")


CONDITIONS = (
    Condition("easy", 18, two_options, levels=(6,)),
    Condition("medium", 18, two_options, levels=(8,)),
    Condition("hard", 18, partial(rounded, spreads=0.9, left=2), levels=(8,)),
    Condition("extreme", 18, partial(rounded, spreads=0.2, left=6), levels=(8,)),
)
