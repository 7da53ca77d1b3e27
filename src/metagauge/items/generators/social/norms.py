"""Spotting who offends against common courtesy, or against a stated custom."""

from itertools import pairwise

from metagauge.items.generators.cast import NAMES, listed
from metagauge.items.problem import Problem, rival_problem
from metagauge.items.rng import Rng

COURTEOUS = (
    "thanks the host", "greets a guest", "helps the cook", "says please", "waits in line",
    "shares a snack", "listens politely", "offers a seat",
)  # fmt: skip
RUDE = (
    "insults the host", "mocks a guest", "yells at the cook", "spits on the floor",
    "shoves a waiter", "swears at a child", "steals a seat", "sneers at a gift",
)  # fmt: skip
_GESTURES = ("bow", "wave", "nod", "curtsy")
_GROUPS = (("teacher", "student"), ("host", "guest"), ("doctor", "nurse"), ("judge", "clerk"))


def norm_violation(rng: Rng, level: int) -> Problem:
    if level >= 3:
        return _seniority(rng, level)
    names = rng.sample(NAMES, 4)
    if level == 1:
        acts = [rng.pick(RUDE), *rng.sample(COURTEOUS, 3)]
        template, frame = "courtesy", "{} Who is rude?"
    else:
        groups, gestures = rng.pick(_GROUPS), rng.sample(_GESTURES, 2)
        met = [rng.integer(0, 1) for _ in names]
        acts = [
            f"{_does(gestures[group != (place == 0)])} to a {groups[group]}"
            for place, group in enumerate(met)
        ]
        rules = ", ".join(f"{g} to {group}s" for g, group in zip(gestures, groups, strict=True))
        template, frame = "roles", f"Custom: {rules}. {{}} Who breaks the custom?"
    story = rng.shuffled(f"{name} {act}." for name, act in zip(names, acts, strict=True))
    return rival_problem(rng, template, frame.format(" ".join(story)), names[0], names)


def _does(gesture: str) -> str:
    return "curtsies" if gesture == "curtsy" else f"{gesture}s"


def _seniority(rng: Rng, level: int) -> Problem:
    """Everyone greets once and is greeted once; the offender mistakes only who is older."""
    oldest_first = rng.sample(NAMES, {3: 4, 4: 8, 5: 14}[level])
    count, gestures = len(oldest_first), rng.shuffled(_GESTURES)
    if level == 5:
        facts = [
            f"{a} is older than {b}." if rng.chance() else f"{b} is younger than {a}."
            for a, b in pairwise(oldest_first)
        ]
    else:
        ages = sorted(rng.sample(range(20, 80), count), reverse=True)
        facts = [f"{name} is {age}." for name, age in zip(oldest_first, ages, strict=True)]
    facts = rng.shuffled(facts)
    custom = f"{gestures[0]} to anyone older, {gestures[1]} to anyone younger"
    hill: list[str] = []
    if level >= 4:
        hill = rng.sample(oldest_first, count // 2)
        valley = rng.shuffled(name for name in oldest_first if name not in hill)
        facts += [f"{listed(hill)} are one clan.", f"{listed(valley)} are another."]
        custom = (
            f"within your clan, {custom}; outside it, {gestures[2]} to anyone older, "
            f"{gestures[3]} to anyone younger"
        )
    ring, offender = rng.shuffled(oldest_first), rng.pick(oldest_first)
    greetings = []
    for name, other in pairwise([*ring, ring[0]]):
        younger = oldest_first.index(other) > oldest_first.index(name)
        outside = (name in hill) != (other in hill)
        gesture = gestures[2 * outside + (younger != (name == offender))]
        greetings.append(f"{name} {_does(gesture)} to {other}.")
    question = (
        f"Custom: {custom}. {' '.join(facts)} {' '.join(rng.shuffled(greetings))} "
        "Who breaks the custom?"
    )
    return rival_problem(rng, "seniority", question, offender, oldest_first)
