"""Beliefs that rest on what each person saw; also the domain's two halves of a chain."""

from collections.abc import Sequence

from metagauge.items.generators.cast import NAMES, THINGS, listed
from metagauge.items.problem import LINK_VALUES, Problem, number_problem, rival_problem
from metagauge.items.rng import Rng

_PLACES = (
    "box", "bag", "jar", "drawer", "basket", "tin", "chest", "pot", "crate", "locker", "trunk",
    "cupboard",
)  # fmt: skip
_WITNESSES = (
    "People notice only what happens while they are present, including who else is, and assume "
    "that nothing changes while they are out."
)
# By level: the people present, the depth of the belief asked about, and the number of changes.
_SIZES = {3: (2, 1, 4), 4: (4, 2, 7), 5: (6, 4, 11)}


def _comings_and_goings(
    rng: Rng, level: int, changes: Sequence[str], shared: Sequence[bool]
) -> tuple[str, list[str]]:
    """A story, and thinkers who are all present for just the `shared` changes."""
    count, depth, _ = _SIZES[level]
    names = rng.sample(NAMES, count)
    thinkers = rng.sample(names, depth)
    present = list(names)
    story = [_WITNESSES, f"{listed(names)} are present."]
    for change, together in zip(changes, shared, strict=True):
        movers = rng.sample(names, rng.integer(1, 2))
        after = [name for name in names if (name in present) != (name in movers)]
        if together:
            after = [name for name in names if name in after or name in thinkers]
        elif all(name in after for name in thinkers):
            after.remove(rng.pick(thinkers))
        for group, verb in (
            ([name for name in present if name not in after], "leave"),
            ([name for name in after if name not in present], "return"),
        ):
            if group:
                story.append(f"{listed(group)} {verb}{'s' if len(group) == 1 else ''}.")
        story.append(change)
        present = after
    return " ".join(story), thinkers


def _thinks(thinkers: Sequence[str]) -> str:
    return f"does {thinkers[0]} think" + "".join(f" {name} thinks" for name in thinkers[1:])


def _last_shared(rng: Rng, count: int) -> tuple[int, list[bool]]:
    last = rng.integer(0, count - 1)
    return last, [place == last or (place < last and rng.chance(0.4)) for place in range(count)]


def theory_of_mind(rng: Rng, level: int) -> Problem:
    thing, names = rng.pick(THINGS), rng.sample(NAMES, 4)
    places = rng.sample(_PLACES, _SIZES[level][2] if level >= 3 else 4)
    last, shared = _last_shared(rng, len(places))
    if level == 1:
        views = [f"{name} the {place}" for name, place in zip(names, places, strict=True)]
        views[0] = f"{names[0]} thinks the {thing} is in the {places[0]}"
        template, question = "guesses", f"{', '.join(views)}. Where will {names[last]} look?"
    elif level == 2:
        moves = [f"It is put in the {place}." for place in places]
        moves.insert(last + 1, f"{names[0]} leaves.")
        template = "walks_away"
        question = f"{names[0]} watches a {thing}. {' '.join(moves)} Where will {names[0]} look?"
    else:
        moves = [f"It is put in the {place}." for place in places]
        story, thinkers = _comings_and_goings(rng, level, moves, shared)
        template = "nested_belief"
        question = (
            f"A {thing} is moved between closed containers. {story} "
            f"Where {_thinks(thinkers)} the {thing} is?"
        )
    return rival_problem(rng, template, question, places[last], places, "in the {}")


def lead(rng: Rng, level: int) -> Problem:
    names = rng.sample(NAMES, 4)
    gates = rng.sample(LINK_VALUES, _SIZES[level][2] if level >= 3 else 4)
    last, shared = _last_shared(rng, len(gates))
    if level == 1:
        told = [f"{name} gate {gate}" for name, gate in zip(names, gates, strict=True)]
        told[0] = f"{names[0]} is told to go to gate {gates[0]}"
        question = f"{', '.join(told)}. Which gate will {names[last]} go to?"
    elif level == 2:
        calls = [f"Gate {gate} is announced." for gate in gates]
        calls.insert(last + 1, f"{names[0]} falls asleep.")
        question = f"A flight's gate keeps changing. {' '.join(calls)} Which gate does {names[0]}"
        question += " believe is right?"
    else:
        calls = [f"Gate {gate} is announced." for gate in gates]
        story, thinkers = _comings_and_goings(rng, level, calls, shared)
        question = (
            f"A flight's gate keeps changing. {story} Which gate {_thinks(thinkers)} is right?"
        )
    return rival_problem(rng, "gate", question, gates[last], gates, "gate {}")


def follow(rng: Rng, level: int, value: int, shown: str) -> Problem:
    if level <= 2:
        name, friend = rng.sample(NAMES, 2)
        added, hidden = rng.integer(1, 2 * level), rng.integer(2, 9)
        events = [f"{name} sees {friend} add {added} more."]
        if level == 2:
            events = rng.shuffled([*events, f"{friend} secretly adds {hidden}."])
        question = (
            f"{name} believes a jar holds {shown} coins. {' '.join(events)} "
            f"How many does {name} now think it holds?"
        )
        return number_problem(rng, "coins", question, value + added)
    amounts = [rng.integer(2, 9) for _ in range(_SIZES[level][2])]
    shared = rng.shuffled([True, False, *(rng.chance() for _ in amounts[2:])])
    changes = [f"{amount} coins are added." for amount in amounts]
    story, thinkers = _comings_and_goings(rng, level, changes, shared)
    question = (
        f"It is common knowledge that an opaque jar starts with {shown} coins. {story} "
        f"How many coins {_thinks(thinkers)} it holds?"
    )
    added = sum(amount for amount, seen in zip(amounts, shared, strict=True) if seen)
    return number_problem(rng, "coins", question, value + added)
