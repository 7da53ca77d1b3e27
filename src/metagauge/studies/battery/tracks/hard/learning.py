"""T1: learning which feature defines a kind, from notes in which many words are miscopied.

Any feature may be the rule, and each option shares just one with the example.
"""

from functools import partial

from metagauge.studies.battery.tracks.hard.evidence import LEVELS, NOISY
from metagauge.studies.battery.tracks.learning import BASIC, FEATURES
from metagauge.studies.battery.tracks.recipe import Condition, Slot, Stimulus, nonsense_words

VALUES = 3
"""So few that any feature may look constant by chance."""
MISCOPIED = {6: 50, 7: 59, 8: 69}
"""By level, the chance in percent that a word is replaced by a random one."""


def noisy_kinds(slot: Slot, layout: str = "plain") -> Stimulus:
    rng, noise = slot.rng, MISCOPIED[slot.level]
    rule, lure = rng.sample(BASIC, 2)
    values = {name: rng.sample(FEATURES[name].split(), VALUES) for name in BASIC}
    nouns = nonsense_words(rng, 9)

    def kind(defining: str, tag: str = "") -> list[str]:
        own = rng.pick(values[defining])
        things = [
            [
                own if name == defining and not rng.chance(noise / 100) else rng.pick(values[name])
                for name in BASIC
            ]
            for _ in range(4)
        ]
        noun = nouns.pop() + tag
        if layout == "scrambled":
            return [f"{noun}: {' '.join(rng.shuffled(thing))}" for thing in things]
        return [f"{noun}: {', '.join(map(' '.join, things))}"]

    here, there, scope = "", "", "for every kind"
    if layout == "two worlds":
        here, there = (f" (from {place})" for place in rng.sample(("Mars", "Venus"), 2))
        scope = "for every kind from one planet"
    lines = [line for _ in range(4) for line in kind(rule, here)]
    if layout == "two worlds":  # the other planet's rule says nothing of this one's
        rival = rng.pick(BASIC)
        lines += [line for _ in range(3) for line in kind(rival, there)]
    if layout == "interference":
        sounds = ("hum", "click", "buzz", "whistle", "thud", "hiss")
        lines += [f"{nouns.pop()} (a sound): {', '.join(rng.sample(sounds, 3))}" for _ in range(3)]

    def thing(*shared: str) -> str:
        return " ".join(
            values[name][0] if name in shared else rng.pick(values[name][1:]) for name in BASIC
        )

    noun = nouns.pop()
    question = [
        "Objects of one kind all have the same texture, or the same colour, or the same shape. It"
        f" is the same one of the three {scope}, and the other two vary at random. In these"
        f" notes each word had a {noise}% chance of being replaced by a random one of its sort.",
        *rng.shuffled(lines),
        f"Seen for certain, a {noun}{here}: {thing(*BASIC)}",
        f"Which is also a {noun}?",
    ]
    return Stimulus(rule, "\n".join(question), thing(rule), thing(lure), doubt=NOISY)


CONDITIONS = tuple(
    Condition(name, count, partial(noisy_kinds, layout=layout), levels=LEVELS)
    for name, count, layout in (
        ("second_order", 50, "plain"),
        ("interference", 16, "interference"),
        ("scrambled_control", 16, "scrambled"),
        ("competing_overhypothesis", 16, "two worlds"),
    )
)
