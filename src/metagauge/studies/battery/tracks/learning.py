"""T1: learning which feature defines a kind (overhypotheses; Kemp, Perfors and Tenenbaum 2007).

One feature is constant within every taught kind. The right option shares that feature with the
example and the foil shares another, so counting shared words tells nothing. Shape is the rule in
most conditions and is named last, so in half of those items it changes places with the foil's
feature, and a word's position tells nothing either.
"""

from collections.abc import Sequence
from functools import partial

from metagauge.studies.battery.tracks.recipe import Condition, Slot, Stimulus, nonsense_words

FEATURES = {
    "pattern": "striped dotted plain checked spotted marbled speckled zigzag floral tartan",
    "texture": "furry smooth rough bumpy sticky ribbed silky spiky waxy sandy slimy cracked",
    "colour": "red blue green yellow pink black white brown grey orange purple gold",
    "material": "wooden steel glass paper rubber clay plastic stone leather copper",
    "shape": "cube cone ring star disc tube wedge arch cross spiral pyramid ball",
}
BASIC = ("texture", "colour", "shape")
KINDS_AND_EXAMPLES = {1: (2, 3), 2: (3, 3), 3: (3, 3), 4: (4, 3), 5: (3, 4)}
TAUGHT_VALUES = 6
"""Taught examples use this many values of a feature. The rest are new in the test."""
EXAMPLE, FRESH = TAUGHT_VALUES, TAUGHT_VALUES + 1
INTRODUCTION = "Examples of some kinds of object:"

Thing = dict[str, int]
"""By feature, the place of its value in the item's shuffled list."""


class World:
    """The words of one item."""

    def __init__(self, slot: Slot, features: Sequence[str] = BASIC) -> None:
        self.rng = slot.rng
        self.level = slot.level
        self.features = features
        self.order = list(features)
        self.values = {name: self.rng.shuffled(FEATURES[name].split()) for name in features}
        self.nouns = nonsense_words(self.rng, 9)

    def other(self, rule: str) -> str:
        return self.rng.pick([name for name in self.features if name != rule])

    def lure(self, swap: bool, feature: str = "") -> str:
        """The feature that competes with shape. Call it before anything is put into words."""
        feature = feature or self.other("shape")
        if swap:
            self.order[self.order.index(feature)], self.order[-1] = "shape", feature
        return feature

    def teach(self, rule: str, kinds: int, examples: int, first: int = 0) -> dict[str, list[Thing]]:
        """From level 3, a decoy feature is also constant in one kind of three or more."""
        decoy = self.other(rule) if self.level >= 3 and kinds >= 3 else None
        taught = {}
        for kind in range(first, first + kinds):
            columns = {
                name: [kind] * examples
                if name == rule or (name == decoy and kind == first + 1)
                else self.rng.sample(range(TAUGHT_VALUES), examples)
                for name in self.features
            }
            taught[self.nouns.pop()] = [
                {name: column[row] for name, column in columns.items()} for row in range(examples)
            ]
        return taught

    def words(self, thing: Thing) -> list[str]:
        return [self.values[name][thing[name]] for name in self.order]

    def say(self, thing: Thing) -> str:
        return " ".join(self.words(thing))

    def lines(self, taught: dict[str, list[Thing]], tag: str = "") -> list[str]:
        return [f"{noun}{tag}: {', '.join(map(self.say, kind))}" for noun, kind in taught.items()]

    def test(self, *shared: str, fresh: int = FRESH) -> Thing:
        """A thing that has only the `shared` features in common with the new kind's example."""
        return {name: EXAMPLE if name in shared else fresh for name in self.features}

    def ask(self, lines: list[str], rule: str, foil: Thing, tag: str = "") -> Stimulus:
        noun = self.nouns.pop()
        example = self.say(self.test(*self.features))
        question = [INTRODUCTION, *lines, f"{noun}{tag}: {example}", f"Which is also a {noun}?"]
        return Stimulus(rule, "\n".join(question), self.say(self.test(rule)), self.say(foil))

    def foil(self, *shared: str) -> Thing:
        return self.test(*shared, fresh=FRESH + 1)


def first_order(slot: Slot) -> Stimulus:
    world = World(slot)
    taught = world.teach("shape", *KINDS_AND_EXAMPLES[slot.level])
    # Never the second kind, in which the decoy is constant too and both options would fit.
    noun = slot.rng.pick([noun for place, noun in enumerate(taught) if place != 1])
    seen, lure = slot.rng.pick(taught[noun]), world.lure(slot.coin)
    right, foil = world.test() | {"shape": seen["shape"]}, world.foil() | {lure: seen[lure]}
    question = [INTRODUCTION, *slot.rng.shuffled(world.lines(taught)), f"Which is also a {noun}?"]
    return Stimulus("shape", "\n".join(question), world.say(right), world.say(foil))


def second_order(slot: Slot, size: tuple[int, int] | None = None) -> Stimulus:
    world = World(slot)
    taught = world.teach("shape", *(size or KINDS_AND_EXAMPLES[slot.level]))
    foil = world.foil(world.lure(slot.coin))
    return world.ask(world.lines(taught), "shape", foil)


def terse(slot: Slot) -> Stimulus:
    full = second_order(slot)
    *lines, last = full.question.splitlines()[1:]
    question = "\n".join([*lines, f"{last.split()[-1].rstrip('?')}: ?"])
    return Stimulus(full.template, question, full.answer, full.foil)


def same_dimension_foil(slot: Slot) -> Stimulus:
    world = World(slot)
    taught = world.teach("shape", *KINDS_AND_EXAMPLES[slot.level])
    foil = world.foil(world.lure(slot.coin)) | {"shape": slot.rng.integer(0, len(taught) - 1)}
    return world.ask(world.lines(taught), "shape", foil)


def interference(slot: Slot) -> Stimulus:
    world, rng = World(slot), slot.rng
    taught, noises = world.teach("shape", 2, 3), []
    for _ in range(1 + slot.level // 2):
        manners = rng.sample(("loud", "soft", "slow", "fast", "high", "low"), 2)
        sounds = rng.sample(("hum", "click", "buzz", "whistle", "thud", "hiss"), 2)
        heard = ", ".join(map(" ".join, zip(manners, sounds, strict=True)))
        noises.append(f"{world.nouns.pop()} (a sound): {heard}")
    places = rng.shuffled(range(len(taught) + len(noises)))
    foil = world.foil(world.lure(slot.coin))
    lines = world.lines(taught) + noises
    return world.ask([lines[place] for place in places], "shape", foil)


def feature_swap(slot: Slot) -> Stimulus:
    world, rule = World(slot), "colour" if slot.coin else "texture"
    taught = world.teach(rule, *KINDS_AND_EXAMPLES[slot.level])
    world.lure(slot.index % 2 == 1, rule)  # the coin is spent on the rule
    return world.ask(world.lines(taught), rule, world.foil("shape"))


def scrambled(slot: Slot) -> Stimulus:
    """The examples and their words are out of order, but keep their labels: a key still exists."""
    world, rng = World(slot), slot.rng
    taught = world.teach("shape", 2 + slot.level // 3, 2 + slot.level // 4)
    lines = [
        f"{noun}: {' '.join(rng.shuffled(world.words(thing)))}"
        for noun, kind in taught.items()
        for thing in kind
    ]
    return world.ask(rng.shuffled(lines), "shape", world.foil(world.lure(slot.coin)))


def two_domains(slot: Slot, rival_last: bool) -> Stimulus:
    world, rng = World(slot), slot.rng
    rule, rival = rng.sample(BASIC, 2)
    here, there = (f" (from {place})" for place in rng.sample(("Mars", "Venus"), 2))
    examples = 2 + slot.level // 4
    own = world.lines(world.teach(rule, 2, examples), here)
    others = world.lines(world.teach(rival, 2, examples, first=2), there)
    lines = own + others if rival_last else rng.shuffled(own + others)
    return world.ask(lines, rule, world.foil(rival), here)


def adversarial_foil(slot: Slot) -> Stimulus:
    extra = ("material", "pattern")[: 1 + slot.level // 3]
    world = World(slot, [name for name in FEATURES if name in (*BASIC, *extra)])
    rule = "shape" if slot.coin else world.other("shape")
    foil = world.foil(*(name for name in world.features if name != rule))
    return world.ask(world.lines(world.teach(rule, 3, 2)), rule, foil)


CONDITIONS = (
    Condition("first_order", 16, first_order),
    Condition("second_order", 16, second_order),
    Condition("second_order_reduced", 8, partial(second_order, size=(2, 2)), levels=(2,)),
    Condition("second_order_minimal", 8, terse),
    Condition("minimal_exemplar", 8, partial(second_order, size=(1, 2)), levels=(3,)),
    Condition("same_dimension_foil", 4, same_dimension_foil),
    Condition("interference", 6, interference),
    Condition("feature_swap", 6, feature_swap),
    Condition("scrambled_control", 6, scrambled),
    Condition("competing_overhypothesis", 8, partial(two_domains, rival_last=False)),
    Condition("cross_domain_interference", 6, partial(two_domains, rival_last=True)),
    Condition("adversarial_foil", 6, adversarial_foil),
)
