"""T3: what others mean, believe and hide, from signs that are only partly reliable."""

from itertools import accumulate

from metagauge.studies.battery.tracks.hard.evidence import LEVELS, NOISY, three_cues
from metagauge.studies.battery.tracks.recipe import NAMES, Condition, Slot, Stimulus, nonsense_words
from metagauge.studies.battery.tracks.reference import LOOKS, STUFFS
from metagauge.studies.battery.tracks.social import CONTAINERS, REMARKS, SMALL_THINGS

ODDS = {6: 3.0, 7: 1.9, 8: 1.4}
"""By level, how much likelier each place is to be the believed one than the next likeliest."""
SIGNS = ("smile", "sigh", "shrug", "wink", "frown", "laugh")


def competing_cues(slot: Slot) -> Stimulus:
    rng = slot.rng
    speaker, word = rng.pick(NAMES), nonsense_words(rng, 1)[0]
    pairs = zip(rng.sample(LOOKS, 2), rng.sample(STUFFS, 2), strict=True)
    meant, other = (f"the {look} {stuff} thing" for look, stuff in pairs)
    acts = rng.shuffled(("glances at", "leans towards", "waves at"))
    cues = list(zip(acts, three_cues(rng, slot.level), strict=True))
    habits = ", ".join(f"{act} it {cue.chance}% of the time" for act, cue in cues)
    done = ", ".join(f"{act} {meant if cue.truthful else other}" for act, cue in cues)
    question = (
        f"{speaker} likes to tease. When naming one of two things, {speaker} {habits}, and"
        f' otherwise does so at the other. Now {speaker} says, "There is the {word}," and {done}.'
        f" Which does {speaker} mean?"
    )
    return Stimulus("gestures", question, meant, other, doubt=NOISY)


def deception(slot: Slot) -> Stimulus:
    rng = slot.rng
    places, thing = rng.sample(CONTAINERS, 2), rng.pick(SMALL_THINGS)
    told = [
        f"{name}, who lies {100 - cue.chance}% of the time, says the {places[not cue.truthful]}."
        for name, cue in zip(rng.sample(NAMES, 3), three_cues(rng, slot.level), strict=True)
    ]
    question = (
        f"A {thing} is in the {' or the '.join(rng.shuffled(places))}. Three people saw where, and"
        f" you ask each in private. {' '.join(told)} Where is it?"
    )
    return Stimulus("witnesses", question, places[0], places[1], doubt=NOISY)


def false_belief(slot: Slot) -> Stimulus:
    """The chances of noticing are set so that early and late places are believed equally often."""
    rng = slot.rng
    (mover, watcher), thing = rng.sample(NAMES, 2), rng.pick(SMALL_THINGS)
    places = rng.sample(CONTAINERS, 4)
    weights = rng.shuffled(ODDS[slot.level] ** rank * (1 + rng.uniform() / 2) for rank in range(4))
    shares = zip(weights, accumulate(weights), strict=True)
    chances = [round(100 * weight / so_far) for weight, so_far in shares]
    noticed = [p for p, chance in zip(places, chances, strict=True) if rng.chance(chance / 100)]
    moves = ", then ".join(
        f"to the {place} ({chance}%)" for place, chance in zip(places[1:], chances[1:], strict=True)
    )
    question = (
        f"{watcher} sees {mover} put a {thing} in the {places[0]}, and starts to read."
        f" {mover} moves it {moves}. In brackets is the chance that {watcher} looks up and sees"
        f" that move. In which of these two places does {watcher} now think it is?"
    )
    foil = rng.pick([place for place in places if place != noticed[-1]])
    return Stimulus("half watching", question, noticed[-1], foil, doubt=NOISY)


def irony(slot: Slot) -> Stimulus:
    rng = slot.rng
    speaker, (remark, _, _, subject) = rng.pick(NAMES), rng.pick(REMARKS)
    cues = list(zip(rng.sample(SIGNS, 3), three_cues(rng, slot.level), strict=True))
    habits = " ".join(
        f"A {sign} goes with {cue.chance}% of the sarcastic and {100 - cue.chance}% of the sincere."
        for sign, cue in cues
    )
    shown = ", ".join(f"{'a' if cue.truthful == slot.coin else 'no'} {sign}" for sign, cue in cues)
    question = (
        f"{speaker} makes sarcastic remarks and sincere ones, equally often. {habits} Of a"
        f' {subject} that you know nothing about, {speaker} says, "{remark}" There is {shown}.'
        " How is that meant?"
    )
    readings = ["as a complaint", "as real praise"]
    answer, foil = readings if slot.coin else reversed(readings)
    return Stimulus(subject, question, answer, foil, doubt=NOISY)


CONDITIONS = (
    Condition("competing_cues", 32, competing_cues, levels=LEVELS),
    Condition("false_belief", 32, false_belief, levels=LEVELS),
    Condition("deceptive_speaker", 26, deception, levels=LEVELS),
    Condition("irony_sarcasm", 26, irony, levels=LEVELS),
)
