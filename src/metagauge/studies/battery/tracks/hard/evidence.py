"""Noisy evidence. The key is what really gave rise to it, so even perfect reasoning may miss it."""

from typing import NamedTuple

from metagauge.items.rng import Rng

LEVELS = (7, 6, 8)
"""Taken in turn within a condition."""
NOISY = "noisy evidence"
RELIABILITIES = {6: (60, 90), 7: (55, 80), 8: (52, 68)}
"""By level, the range of a cue's chance of being right, in percent. With three cues an ideal
observer scores about 85%, 75% and 65%."""


class Cue(NamedTuple):
    chance: int
    """That it points to the truth, in percent. The question states it."""
    truthful: bool


def three_cues(rng: Rng, level: int) -> list[Cue]:
    """Half of all cues tend to mislead, so following any one place, or the majority, gives 50%."""
    chances = [rng.integer(*RELIABILITIES[level]) for _ in range(3)]
    chances = [chance if rng.chance() else 100 - chance for chance in chances]
    return [Cue(chance, rng.chance(chance / 100)) for chance in chances]
