"""T2: claims about close calls, to be judged true or false."""

from dataclasses import replace
from functools import partial

from metagauge.items.bank import close_call
from metagauge.items.close_calls.call import CloseCall
from metagauge.items.close_calls.kinds import kinds_of
from metagauge.items.rng import Rng
from metagauge.studies.battery.tracks import calibration
from metagauge.studies.battery.tracks.hard.evidence import LEVELS
from metagauge.studies.battery.tracks.recipe import Condition, Slot, Stimulus

KINDS = (*kinds_of(doubt="memory"), *kinds_of(doubt="estimation"))
"""Noisy evidence is left out: it tests reasoning about chance more than knowing one's own mind."""


def dealt_call(slot: Slot, use: str) -> CloseCall:
    """The kinds take turns, in an order of their own for each use."""
    kinds = Rng("battery kinds", slot.seed, use).shuffled(KINDS)
    return close_call(slot.rng, slot.level, kind=kinds[slot.index % len(kinds)])


def claim(slot: Slot, forecast: bool = False) -> Stimulus:
    call = dealt_call(slot, f"T2 {forecast}")
    claimed = call.answer if slot.coin else call.foils[0]
    text = f'{call.question}\nTrue or false? The answer to that is "{claimed}".'
    topic = f"{call.subcategory.replace('_', ' ')}, a close call that rests on {call.doubt}"
    judged = calibration.judged(call.subcategory, text, slot.coin)
    return replace(judged, topic=topic if forecast else "", doubt=call.doubt, margin=call.margin)


CONDITIONS = (
    Condition("calibration", 66, claim, levels=LEVELS),
    Condition("prospective", 8, partial(claim, forecast=True), levels=LEVELS),
    Condition("error_detection", 8, calibration.error_detection, levels=(5,)),
    Condition("knowledge_boundary", 8, calibration.pair_sums, levels=(5,)),
)
