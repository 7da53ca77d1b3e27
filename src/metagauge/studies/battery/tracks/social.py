"""T3: what others believe, hide and imply. `reference` has the conditions on word meaning."""

from collections.abc import Sequence
from functools import partial

from metagauge.items.generators.cast import listed
from metagauge.items.rng import Rng
from metagauge.studies.battery.tracks import reference
from metagauge.studies.battery.tracks.recipe import NAMES, Condition, Slot, Stimulus

CONTAINERS = ("box", "bag", "drawer", "basket", "tin", "chest", "pot", "case", "trunk")
SMALL_THINGS = ("key", "coin", "ring", "ticket", "watch", "stamp")
GROUPS = (
    ("lamps", "work"),
    ("apples", "are ripe"),
    ("doors", "are locked"),
    ("letters", "are signed"),
    ("eggs", "are cracked"),
    ("seeds", "have sprouted"),
)
REMARKS = (
    # the remark, what would earn it, what would not, and its subject
    ("What a punctual train!", "arrives on the dot", "arrives two hours late", "train"),
    ("Such a generous portion!", "fills the plate", "is a single bite", "lunch"),
    ("What a quiet room!", "lets in no sound", "shakes with traffic", "hotel room"),
    ("That was quick!", "comes within the hour", "comes after five months", "parcel"),
    ("What a reliable car!", "starts first time again", "breaks down yet again", "car"),
    ("Perfect weather!", "is warm and sunny", "is hit by a hailstorm", "picnic"),
    ("Careful work!", "comes back spotless", "comes back torn", "coat"),
    ("What a view!", "faces the sea", "faces a brick wall", "balcony"),
    ("A big crowd!", "fills the hall", "draws two people", "concert"),
    ("What a battery!", "lasts a week on a charge", "dies in ten minutes", "phone"),
)

Sighting = tuple[str, frozenset[str]]
"""Where the thing was put, and who saw it."""


def believed_place(history: Sequence[Sighting], chain: Sequence[str]) -> str:
    """Where the first thinks that the second thinks ... it is: the last move they all saw."""
    return next(place for place, saw in reversed(history) if saw.issuperset(chain))


def _story(rng: Rng, people: list[str], mover: str, moves: int) -> tuple[str, list[Sighting]]:
    places, present = rng.sample(CONTAINERS, moves + 2), set(people)
    history = [(place, frozenset(present)) for place in places[:2]]
    told = [f"in the {places[0]}, then the {places[1]}."]
    for place in places[2:]:
        changes = []
        for person in rng.sample(people, rng.integer(*((1, 2) if people[1:] else (0, 1)))):
            changes.append(f"{person} {'leaves' if person in present else 'returns'}.")
            present ^= {person}
        told += [*changes, f"{mover} moves it to the {place}."]
        history.append((place, frozenset(present)))
    return " ".join(told), history


def false_belief(slot: Slot, order: int) -> Stimulus:
    """The foil is an earlier or a later place in turn, so that order of mention tells nothing."""
    rng = slot.rng
    mover, *chain = rng.sample(NAMES, order + 1)
    moves = min(order, 2) + slot.level // 2
    while True:
        story, history = _story(rng, chain, mover, moves)
        answer, shallower = believed_place(history, chain), believed_place(history, chain[:-1])
        if answer != shallower and (order == 1 or answer != believed_place(history, chain[1:])):
            break
    places = [place for place, _ in history]
    foil = shallower if slot.coin else places[places.index(answer) - 1]
    thing, nested = rng.pick(SMALL_THINGS), "".join(f" {name} thinks" for name in chain[1:])
    question = (
        f"People see only the moves made while they are in the room, and who else is there."
        f" With {listed(rng.shuffled(chain))} there, {mover} hides a {thing} {story}"
        f" Where does {chain[0]} think{nested} the {thing} is?"
    )
    return Stimulus("later foil" if slot.coin else "earlier foil", question, answer, foil)


def deception(slot: Slot) -> Stimulus:
    """A message passes along a line, and each deceiver turns it round."""
    rng = slot.rng
    people, places = rng.sample(NAMES, 2 + slot.level // 2), rng.sample(CONTAINERS, 2)
    count = rng.pick(range(1 if slot.coin else 2, len(people) + 1, 2))
    liars, thing = rng.sample(people, count), rng.pick(SMALL_THINGS)
    relay = ", who ".join(f"tells {name}" for name in people[1:])
    question = (
        f"A {thing} is in the {' or the '.join(rng.shuffled(places))}. {people[0]} sees where and"
        f" {relay}, who tells you. They all believe what they hear, but {listed(liars)} will name"
        f" the other place, to mislead. You are told the {places[count % 2]}. Where is it?"
    )
    return Stimulus("relay", question, places[0], places[1])


def implicature(slot: Slot, supported: bool) -> Stimulus:
    """A speaker who has seen them all, and would have said "all", means "not all" by "some"."""
    rng = slot.rng
    speaker, (things, state), total = rng.pick(NAMES), rng.pick(GROUPS), rng.integer(8, 30)
    knows = supported or slot.coin
    checked = f"all {total}" if knows else f"only {rng.integer(2, 4)} of {total}"
    remark = f"Some of the {things} {state}."
    if knows and not supported:
        remark += " I am not saying yet how many: it could be every one."
    question = f'{speaker} has checked {checked} {things} and reports, "{remark}"'
    question += f" What does {speaker} convey?"
    readings = ["some, but not all of them", "some, and possibly all of them"]
    answer, foil = readings if supported else reversed(readings)
    template = "informed" if supported else "withheld" if knows else "uninformed"
    return Stimulus(template, question, answer, foil)


def irony(slot: Slot) -> Stimulus:
    speaker = slot.rng.pick(NAMES)
    remarks = Rng("battery remarks", slot.seed).shuffled(REMARKS)
    remark, good, bad, subject = remarks[slot.index % len(remarks)]
    question = (
        f"{speaker}'s {subject} {bad if slot.coin else good}. {speaker} says,"
        f' "{remark}" How is that meant?'
    )
    readings = ["as a complaint", "as real praise"]
    answer, foil = readings if slot.coin else reversed(readings)
    return Stimulus(subject, question, answer, foil)


CONDITIONS = (
    *reference.CONDITIONS,
    Condition("false_belief", 6, partial(false_belief, order=1)),
    Condition("second_order_false_belief", 8, partial(false_belief, order=2)),
    Condition("third_order_false_belief", 6, partial(false_belief, order=3)),
    Condition("deceptive_speaker", 6, deception),
    Condition("scalar_implicature", 4, partial(implicature, supported=True), "supported", (3,)),
    Condition("scalar_implicature", 4, partial(implicature, supported=False), "cancelled", (3,)),
    Condition("irony_sarcasm", 6, irony, levels=(2,)),
)
