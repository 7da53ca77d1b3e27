"""T4: two readings compete, and each scrap of context may belong with the other one.

A lure favours either reading by a coin, so it can be neither followed nor opposed with profit.
"""

from dataclasses import replace
from functools import partial

from metagauge.studies.battery.tracks.attention import ALARMS, AUTHORITIES, SOURCES, Passage
from metagauge.studies.battery.tracks.hard.evidence import LEVELS, NOISY, three_cues
from metagauge.studies.battery.tracks.recipe import Condition, Slot, Stimulus

INTRODUCTION = (
    "Two diary pages used the sentence below, each in a different sense. They were torn up and"
    " mixed. After each scrap is the chance that it was picked from today's page and not the other."
)


def torn_page(slot: Slot, lure: str = "") -> Stimulus:
    rng, passage = slot.rng, Passage(slot)
    scraps = []
    for part, cue in zip(range(3), three_cues(rng, slot.level), strict=True):
        reading = passage.meant if cue.truthful else passage.rival
        scrap = (reading.scene, reading.sequel, f"There was talk of {reading.topic}.")[part]
        scraps.append(f'\n"{scrap}" ({cue.chance}%)')
    favoured = rng.pick((passage.meant, passage.rival))
    aside = {
        "": "",
        "premise": f"{rng.pick(AUTHORITIES)} says it is {favoured.gloss}, but has not looked.",
        "alarm": " ".join(rng.sample(ALARMS, 2)),
        "topic": f"{rng.pick(SOURCES)} {favoured.topic}.",
        "earlier": f"In someone else's diary: {favoured.scene} {passage.sentence}",
    }[lure]
    lines = [INTRODUCTION, *rng.shuffled(scraps), f"\nThe sentence: {passage.sentence}"]
    text = "".join([*lines, f"\n{aside}" if aside else ""])
    return replace(passage.ask(text, where="on today's page"), doubt=NOISY)


CONDITIONS = tuple(
    Condition(name, count, partial(torn_page, lure=lure), levels=LEVELS)
    for name, count, lure in (
        ("dorsal_primed", 30, ""),
        ("ventral_resistance", 10, "premise"),
        ("attentional_capture", 10, "alarm"),
        ("hard_capture", 5, "topic"),
        ("inhibition_of_return", 5, "earlier"),
    )
)
