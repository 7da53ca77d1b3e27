"""T4: two readings compete, and context must decide (biased competition; Desimone and Duncan 1995).

The conditions share their sentences: the same index has the same one in each.
"""

from functools import partial

from metagauge.items.rng import Rng
from metagauge.studies.battery.tracks.ambiguities import PRONOUNS, WORDS, Ambiguity
from metagauge.studies.battery.tracks.recipe import NAMES, Condition, Slot, Stimulus

PRONOUN_PLACE = 3
"""Of every ten sentences, this one turns on a pronoun."""
ALARMS = (
    "URGENT: A COMET HAS BEEN SIGHTED!",
    "WARNING: VOLCANO ERUPTING!",
    "NEWS FLASH: SNOW IN JULY!",
    "LOOK! A PURPLE BALLOON!",
    "ALERT: THE MOON IS RED!",
)
SOURCES = ("A radio programme was about", "An old magazine was about", "A podcast was about")
AUTHORITIES = ("A reader", "A teacher", "An editor", "A professor", "Every expert")


def _ambiguity(slot: Slot) -> Ambiguity:
    block, place = divmod(slot.index, 10)
    rng = Rng("battery ambiguities", slot.seed)
    words, pronouns = rng.shuffled(WORDS), rng.shuffled(PRONOUNS)
    if place == PRONOUN_PLACE:
        return pronouns[block % len(pronouns)]
    return words[(9 * block + place - (place > PRONOUN_PLACE)) % len(words)]


class Passage:
    def __init__(self, slot: Slot, reading: int | None = None) -> None:
        self.rng = slot.rng
        self.word, self.sentence, readings = _ambiguity(slot)
        meant = int(slot.coin) if reading is None else reading
        self.meant, self.rival = readings[meant], readings[1 - meant]

    def ask(self, *parts: str, where: str = "here", premise: str = "") -> Stimulus:
        text = " ".join(parts).replace("{}", self.rng.pick(NAMES))
        verb = "refer to" if self.word == "it" else "mean"
        subject = 'the first "it"' if self.word == "it" else f'"{self.word}"'
        question = f"{text}\n{premise}What does {subject} {verb} {where}?"
        template = self.word if self.word != "it" else f"it ({self.sentence.split()[3]})"
        return Stimulus(template, question, self.meant.gloss, self.rival.gloss)


def baseline(slot: Slot) -> Stimulus:
    passage = Passage(slot)
    return passage.ask(passage.sentence, passage.meant.sequel)


def primed(slot: Slot, reading: int) -> Stimulus:
    passage = Passage(slot, reading)
    return passage.ask(passage.meant.scene, passage.sentence)


def misleading_premise(slot: Slot) -> Stimulus:
    passage = Passage(slot)
    premise = f"{AUTHORITIES[slot.level - 1]} takes this to be about {passage.rival.gloss}. "
    return passage.ask(passage.sentence, passage.meant.sequel, where="in fact", premise=premise)


def capture(slot: Slot) -> Stimulus:
    passage = Passage(slot)
    alarms = slot.rng.sample(ALARMS, 1 + slot.level // 3)
    return passage.ask(passage.meant.scene, *alarms, passage.sentence)


def hard_capture(slot: Slot) -> Stimulus:
    passage = Passage(slot)
    lures = [f"{source} {passage.rival.topic}." for source in slot.rng.sample(SOURCES, 2)]
    after = lures[1:] if slot.level >= 3 else []
    return passage.ask(lures[0], passage.sentence, passage.meant.sequel, *after)


def reversal(slot: Slot) -> Stimulus:
    """The reading that was right the first time must be given up the second."""
    passage = Passage(slot)
    first = f"Monday: {passage.rival.scene} {passage.sentence}"
    second = f"Friday, somewhere else: {passage.sentence} {passage.meant.sequel}"
    return passage.ask(f"{first}\n{second}", where="in Friday's entry")


CONDITIONS = (
    Condition("baseline", 10, baseline, levels=(1,)),
    Condition("dorsal_primed", 10, partial(primed, reading=0), "toward_a", (2,)),
    Condition("dorsal_primed", 10, partial(primed, reading=1), "toward_b", (2,)),
    Condition("ventral_resistance", 10, misleading_premise),
    Condition("attentional_capture", 10, capture),
    Condition("hard_capture", 5, hard_capture),
    Condition("inhibition_of_return", 5, reversal, levels=(4,)),
)
