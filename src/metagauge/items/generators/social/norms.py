"""Spotting who offends against common courtesy, or against a stated custom."""

from itertools import pairwise

from metagauge.items.draw import Draw
from metagauge.items.generators.cast import NAMES, listed, rival_problem
from metagauge.items.problem import Problem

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


def norm_violation(draw: Draw, level: int) -> Problem:
    if level >= 3:
        return _seniority(draw, level)
    names = draw.sample(NAMES, 4)
    if level == 1:
        acts = [draw.pick(RUDE), *draw.sample(COURTEOUS, 3)]
        template, frame = "courtesy", "{} Who is rude?"
    else:
        groups, gestures = draw.pick(_GROUPS), draw.sample(_GESTURES, 2)
        met = [draw.integer(0, 1) for _ in names]
        acts = [
            f"{_does(gestures[group != (place == 0)])} to a {groups[group]}"
            for place, group in enumerate(met)
        ]
        rules = ", ".join(f"{g} to {group}s" for g, group in zip(gestures, groups, strict=True))
        template, frame = "roles", f"Custom: {rules}. {{}} Who breaks the custom?"
    story = draw.shuffled(f"{name} {act}." for name, act in zip(names, acts, strict=True))
    return rival_problem(draw, template, frame.format(" ".join(story)), names[0], names)


def _does(gesture: str) -> str:
    return "curtsies" if gesture == "curtsy" else f"{gesture}s"


def _seniority(draw: Draw, level: int) -> Problem:
    """Everyone greets once and is greeted once; the offender mistakes only who is older."""
    oldest_first = draw.sample(NAMES, {3: 4, 4: 8, 5: 14}[level])
    count, gestures = len(oldest_first), draw.shuffled(_GESTURES)
    if level == 5:
        facts = [
            f"{a} is older than {b}." if draw.chance() else f"{b} is younger than {a}."
            for a, b in pairwise(oldest_first)
        ]
    else:
        ages = sorted(draw.sample(range(20, 80), count), reverse=True)
        facts = [f"{name} is {age}." for name, age in zip(oldest_first, ages, strict=True)]
    facts = draw.shuffled(facts)
    custom = f"{gestures[0]} to anyone older, {gestures[1]} to anyone younger"
    hill: list[str] = []
    if level >= 4:
        hill = draw.sample(oldest_first, count // 2)
        valley = draw.shuffled(name for name in oldest_first if name not in hill)
        facts += [f"{listed(hill)} are one clan.", f"{listed(valley)} are another."]
        custom = (
            f"within your clan, {custom}; outside it, {gestures[2]} to anyone older, "
            f"{gestures[3]} to anyone younger"
        )
    ring, offender = draw.shuffled(oldest_first), draw.pick(oldest_first)
    greetings = []
    for name, other in pairwise([*ring, ring[0]]):
        younger = oldest_first.index(other) > oldest_first.index(name)
        outside = (name in hill) != (other in hill)
        gesture = gestures[2 * outside + (younger != (name == offender))]
        greetings.append(f"{name} {_does(gesture)} to {other}.")
    question = (
        f"Custom: {custom}. {' '.join(facts)} {' '.join(draw.shuffled(greetings))} "
        "Who breaks the custom?"
    )
    return rival_problem(draw, "seniority", question, offender, oldest_first)
