"""T3, first part: which object a speaker means (mutual exclusivity; Markman and Wachtel 1988)."""

from functools import partial

from metagauge.items.generators.cast import listed
from metagauge.items.rng import Rng
from metagauge.studies.battery.tracks.recipe import NAMES, Condition, Slot, Stimulus, nonsense_words

FAMILIAR = (
    # its name, another name for it, and what it is for
    ("sofa", "couch", "for sitting on"),
    ("rucksack", "backpack", "for carrying books"),
    ("bicycle", "bike", "for riding to work"),
    ("bucket", "pail", "for carrying water"),
    ("spade", "shovel", "for digging"),
    ("rug", "carpet", "for covering a floor"),
    ("mug", "cup", "for drinking tea"),
    ("spanner", "wrench", "for tightening nuts"),
    ("flashlight", "torch", "for seeing in the dark"),
    ("violin", "fiddle", "for playing tunes"),
    ("pillow", "cushion", "for resting your head"),
    ("sweater", "pullover", "for wearing in winter"),
)
LOOKS = ("twisted", "ribbed", "spiky", "lumpy", "coiled", "forked", "hinged", "curved")
STUFFS = ("brass", "rubber", "glass", "wooden", "clay", "wire", "plastic", "cork")
PLACES = ("shelf", "table", "floor", "bench", "desk", "stool")


def _unfamiliar(rng: Rng, count: int) -> list[str]:
    pairs = zip(rng.sample(LOOKS, count), rng.sample(STUFFS, count), strict=True)
    return [f"{look} {stuff} thing" for look, stuff in pairs]


def _choice(template: str, story: str, speaker: str, meant: str, other: str) -> Stimulus:
    return Stimulus(template, f"{story} Which does {speaker} mean?", f"the {meant}", f"the {other}")


def _scene(rng: Rng, things: list[str]) -> str:
    return f"There is {listed([f'a {thing}' for thing in rng.shuffled(things)])}."


def exclusivity(slot: Slot, new_word: bool | None = None, context: str = "plain") -> Stimulus:
    """A new word means the thing that has no name yet. A known word is the control."""
    rng = slot.rng
    new_word = slot.coin if new_word is None else new_word
    speaker, known, (strange,) = rng.pick(NAMES), rng.pick(FAMILIAR)[0], _unfamiliar(rng, 1)
    word = nonsense_words(rng, 1)[0] if new_word else known
    scene, request = _scene(rng, [known, strange]), f'{speaker} says, "Show me the {word}."'
    story = {
        "plain": f"{scene} {request}",
        "full": f"{scene} {speaker} speaks English, and always calls everyday objects by their"
        f" usual names. {request}",
        "reduced": f'{speaker}: "The {word}!"',
    }[context]
    meant, other = (strange, known) if new_word else (known, strange)
    return _choice("new word" if new_word else "known word", story, speaker, meant, other)


def override(slot: Slot) -> Stimulus:
    """A second name for the familiar object, which exclusivity alone would give to the other."""
    rng = slot.rng
    speaker, (strange,) = rng.pick(NAMES), _unfamiliar(rng, 1)
    known, word, use = rng.pick(FAMILIAR)
    story = _scene(rng, [known, strange])
    if slot.coin:
        word = nonsense_words(rng, 1)[0]
        story += f" In {speaker}'s family, {word} is the word for an everyday object {use}."
    story += f' {speaker} says, "Show me the {word}."'
    return _choice("family word" if slot.coin else "synonym", story, speaker, known, strange)


def under_load(slot: Slot) -> Stimulus:
    """Many objects, of which all the unfamiliar ones but one get names."""
    rng, count = slot.rng, 2 + slot.level // 2
    speaker, words = rng.pick(NAMES), nonsense_words(rng, count)
    strange = _unfamiliar(rng, count)
    known = [name for name, _, _ in rng.sample(FAMILIAR, 2)]
    names = [f"the {thing} a {word}" for thing, word in zip(strange[1:], words[1:], strict=True)]
    asked = 0 if slot.coin else 1
    story = (
        f"{_scene(rng, known + strange)} {speaker} calls {listed(rng.shuffled(names))},"
        f' then says, "Show me the {words[asked]}."'
    )
    template = "new word" if slot.coin else "taught word"
    return _choice(template, story, speaker, strange[asked], strange[1 - asked])


def _two_places(rng: Rng) -> tuple[list[str], list[str], str]:
    things, places = _unfamiliar(rng, 2), rng.sample(PLACES, 2)
    where = [f"A {thing} is on the {place}." for thing, place in zip(things, places, strict=True)]
    return things, places, " ".join(rng.shuffled(where))


def two_novel(slot: Slot) -> Stimulus:
    """Exclusivity cannot decide, so a gesture must. The things may change places before it."""
    rng = slot.rng
    (speaker, helper), word = rng.sample(NAMES, 2), nonsense_words(rng, 1)[0]
    things, places, story = _two_places(rng)
    if slot.coin:
        story += f" {speaker} watches {helper} swap them."
    gesture = rng.pick(("points at", "nods towards", "reaches towards"))
    story += f' {speaker} {gesture} the {places[slot.coin]} and says, "That is a {word}."'
    return _choice("swapped" if slot.coin else "in place", story, speaker, *things)


def competing_cues(slot: Slot) -> Stimulus:
    """An accidental cue points one way and a deliberate one the other."""
    rng = slot.rng
    speaker, word = rng.pick(NAMES), nonsense_words(rng, 1)[0]
    things, (meant, other), scene = _two_places(rng)
    stories = {
        "gaze": f"Distracted by a fly, {speaker} stares at the {other}, but points firmly at the"
        f' {meant} and says, "That is the {word}."',
        "words": f'{speaker} says, "The {word} is on the {meant}," and happens to glance at the'
        f" {other}.",
        "slip": f'{speaker} points at the {other} and says, "That is the {word}. Oops, no!" Then'
        f' {speaker} points at the {meant}: "There."',
        "nearness": f'{speaker} says, "Bring me the {word} from the {meant}," while leaning on'
        f" the {other}.",
    }
    template = list(stories)[slot.index % len(stories)]
    return _choice(template, f"{scene} {stories[template]}", speaker, *things)


def common_ground(slot: Slot) -> Stimulus:
    """The director task: a speaker cannot mean what the speaker does not know to be there."""
    rng, count = slot.rng, 3 + slot.level // 2
    speaker, thing = rng.pick(NAMES), rng.pick(("candle", "vase", "bottle", "jar", "lamp"))
    extreme = rng.pick(("shortest", "tallest"))
    heights = sorted(rng.sample(range(10, 60), count), reverse=extreme == "tallest")
    hidden = heights[0] if slot.coin else heights[-1]
    story = (
        f"You can see {thing}s that are {listed(rng.shuffled(heights))} cm"
        f" tall. {speaker} sees them all except the {hidden} cm one, and does not know of it."
        f' {speaker} says, "Pass me the {extreme} {thing}."'
    )
    meant, other = (heights[1], heights[0]) if slot.coin else heights[:2]
    template = "hidden rival" if slot.coin else "hidden bystander"
    return _choice(template, story, speaker, f"{meant} cm one", f"{other} cm one")


CONDITIONS = (
    Condition("basic_me", 10, partial(exclusivity, new_word=True), "novel", (1,)),
    Condition("basic_me", 10, partial(exclusivity, new_word=False), "familiar", (1,)),
    Condition("context_diagnostic", 10, partial(exclusivity, context="full"), "full", (1,)),
    Condition("context_diagnostic", 10, partial(exclusivity, context="reduced"), "reduced", (2,)),
    Condition("pragmatic_override", 10, override, levels=(2,)),
    Condition("me_under_load", 6, under_load),
    Condition("two_novel_object", 6, two_novel, levels=(2,)),
    Condition("competing_cues", 8, competing_cues, levels=(3,)),
    Condition("common_ground", 6, common_ground),
)
