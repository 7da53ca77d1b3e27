"""T5: which of two quantities is larger, across formats, misleading looks and changes of rule."""

from fractions import Fraction
from functools import partial

from metagauge.studies.battery.tracks.magnitudes import FORMATS, MISLEADING, Maker
from metagauge.studies.battery.tracks.recipe import Condition, Slot, Stimulus


def comparison(slot: Slot, make: Maker) -> Stimulus:
    while True:
        larger, smaller = make(slot.rng, slot.level)
        if larger.value > smaller.value:
            break
    low, high = sorted(abs(Fraction(each.value)) for each in (larger, smaller))
    ratio = float(high / low)
    return Stimulus("larger", "Which is larger?", larger.text, smaller.text, ratio=ratio)


def switching(slot: Slot, switch: bool) -> Stimulus:
    """Worked rounds set up one rule, and the last round's cue keeps it or changes it."""
    rng = slot.rng
    cues = dict(zip((max, min), rng.sample(("Red", "Blue", "Green", "Gold"), 2), strict=True))
    rule, opposite = (max, min) if slot.coin else (min, max)
    earlier = opposite if switch else rule
    rules = [f"{cues[max]} means pick the larger.", f"{cues[min]} means pick the smaller."]
    lines = [" ".join(rng.shuffled(rules))]
    for _ in range(1 + (slot.level + 1) // 3):
        a, b = rng.sample(range(2, 30), 2)
        lines.append(f"{cues[earlier]}: {a} or {b}? {earlier(a, b)}")
    low = rng.integer(11, 45)
    pair = (low, low + rng.integer(*((30, 50), (15, 29), (8, 14), (3, 7), (1, 2))[slot.level - 1]))
    lines.append(f"{cues[rule]}: which do you pick?")
    answer, foil = str(rule(pair)), str(opposite(pair))
    return Stimulus(rule.__name__, "\n".join(lines), answer, foil, ratio=pair[1] / pair[0])


CONDITIONS = (
    *(
        Condition("format_flexibility", 4, partial(comparison, make=make), name)
        for name, make in FORMATS.items()
    ),
    *(
        Condition(
            "inhibitory_control",
            count,
            partial(comparison, make=make),
            name,
            (5, 3, 4, 2, 1) if name.endswith("_hard") else (2, 5, 3, 4, 1),
        )
        for name, (count, make) in MISLEADING.items()
    ),
    Condition("task_switching", 16, partial(switching, switch=True), "switch"),
    Condition("task_switching", 9, partial(switching, switch=False), "non_switch"),
)
