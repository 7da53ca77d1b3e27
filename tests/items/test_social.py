"""Social keys, worked out again from the text by simulating each person."""

import re
from itertools import product

import pytest

from metagauge.items.generators.social import DOMAIN
from tests.items.solving import check_sole_answers, look_up, one, yes_no

# Model-written readings of the stock phrases, kept apart from the generators' own lists.
MISFORTUNE = re.compile("loses|misses|fails|breaks|flat tyre|robbed|parking fine|burns")
REFUSAL = re.compile(r"\b[Nn]o\b|can't$|Not today|away|another|wish|without|other plans|work|out$")
RUDENESS = re.compile("insults|mocks|yells|spits|shoves|swears|steals|sneers")


def sentences(text):
    """Each sentence's first word, and its rest."""
    return [tuple(sentence.split(" ", 1)) for sentence in text.split(". ")]


def cheers(text):
    unlucky = "sarcastic" in text
    return [
        name for name, event in sentences(text)[:-1] if bool(MISFORTUNE.search(event)) == unlucky
    ]


def tones(text):
    """Every way to call the guests sarcastic (True) or sincere that fits all their remarks."""
    first, event = one(r"which\. (\w+) (.*?) and says", text)
    worlds = [{first: bool(MISFORTUNE.search(event))}]
    remarks = re.findall(r"(\w+) calls (\w+) (\w+)\.", text)
    while remarks:
        remarks.sort(key=lambda remark: remark[0] in worlds[0] or remark[1] in worlds[0])
        speaker, subject, label = remarks.pop()
        new = [name for name in (speaker, subject) if name not in worlds[0]]
        choices = [dict(zip(new, row, strict=True)) for row in product((0, 1), repeat=len(new))]
        worlds = [
            world
            for world in (old | choice for old in worlds for choice in choices)
            if (world[subject] == (label == "sarcastic")) != world[speaker]
        ]
    return worlds


def tone(text):
    name, label = one(r"Is (\w+) (\w+)\?", text)
    return [yes_no(world[name] == (label == "sarcastic"))[0] for world in tones(text)]


def verdicts(text):
    (sarcastic,) = tones(text)
    said = re.findall(r'(\w+): "(\w+)', text)
    return [name for name, word in said if word == ("Awful" if sarcastic[name] else "Delicious")]


def replies(text):
    return dict(re.findall(r'(\w+): "(.*?)\."', text))


def odd_reply(text):
    declines = text.endswith("declines?")
    return [name for name, said in replies(text).items() if bool(REFUSAL.search(said)) == declines]


def headcount(text):
    said = replies(text)
    decided = {}

    def goes(name):
        if name not in decided:
            decided[name] = decide(said[name])
        return decided[name]

    def decide(reply):
        if not reply.startswith("If "):
            return not REFUSAL.search(reply)
        met = [goes(word) != ("away" in reply) for word in reply.split() if word in said]
        if "exactly one" in reply:
            return sum(met) == 1
        return any(met) if "at least one" in reply else all(met)

    return [sum(map(goes, said))]


def events_in_mind(text):
    """The story's events as the innermost thinker is thought to have seen them."""
    events, present = [], set()
    for sentence in text.split("while they are out. ")[1].split(". ")[:-1]:
        names = set(re.findall(r"[A-Z]\w+", sentence))
        if re.search(r"(are present|returns?)$", sentence):
            assert not names & present
            present = present | names
        elif re.search(r"leaves?$", sentence):
            assert names <= present
            present = present - names
        else:
            events.append((sentence, present))
    for thinker in re.findall(r"(\w+) thinks?\b", text):
        events = [(event, witnesses) for event, witnesses in events if thinker in witnesses]
    return [event for event, _ in events]


def nested_belief(text):
    return [events_in_mind(text)[-1].split()[-1]]


def walks_away(text):
    return re.findall(r"in the (\w+)\. \w+ leaves", text)


def guesses(text):
    return re.findall(rf"\b{one(r'will (.*) look', text)} (?:thinks .*? in )?the (\w+)", text)


def gate(text):
    if "is told" in text:
        return re.findall(rf"\b{one(r'will (.*) go', text)} (?:is told to go to )?gate (\d+)", text)
    if "asleep" in text:
        return re.findall(r"(\d+) is announced\. \w+ falls asleep", text)
    return re.findall(r"\d+", events_in_mind(text)[-1])


def coins(text):
    start = int(one(r"(?:holds|starts with) (\d+)", text))
    seen = events_in_mind(text) if "present" in text else re.findall(r"sees \w+ add \d+", text)
    return [start + sum(int(one(r"\d+", event)) for event in seen)]


def colour_suffices(text):
    gifts = re.findall(r"\ba (\w+) (\w+)", text)
    return [thing for colour, thing in gifts if text.count(f" {colour} ") == 1]


def dialogue(text):
    """Possible worlds: someone knows the gift if no other world looks the same to them."""
    worlds = [gift.split() for gift in one(r"these: (.*?)\.", text).split(", ")]
    told_colour = one(r"(\w+) is told only its colour", text)
    for speaker, words in re.findall(r'(\w+): "(.*?)"', text):
        side = 0 if speaker == told_colour else 1
        worlds = [
            world
            for world in worlds
            if any(other != world and other[side] == world[side] for other in worlds)
            == ("don't" in words)
        ]
    return [" ".join(world) for world in worlds]


def courtesy(text):
    return [name for name, act in sentences(text) if RUDENESS.search(act)]


def greetings(text):
    found = re.findall(r"(\w+) (bow|wave|nod|curts)(?:s|ies) to (?:a )?(\w+)\.", text)
    return [(name, gesture.replace("curts", "curtsy"), other) for name, gesture, other in found]


def roles(text):
    custom = one(r"Custom: (.*?)\.", text).split(", ")
    return [name for name, how, role in greetings(text) if f"{how} to {role}s" not in custom]


def seniority(text):
    ages = {name: int(age) for name, age in re.findall(r"(\w+) is (\d+)", text)}
    elder = dict(re.findall(r"(\w+) is younger than (\w+)", text))
    elder |= {b: a for a, b in re.findall(r"(\w+) is older than (\w+)", text)}
    clan = re.findall(r"[A-Z]\w+", "".join(re.findall(r"\. ([^.]*) are one clan", text)))
    customs = re.findall(r"(\w+) to anyone older, (\w+) to anyone younger", text)

    def age(name):
        return age(elder[name]) - 1 if name in elder else ages.get(name, 0)

    offenders = []
    for name, gesture, other in greetings(text):
        assert age(name) != age(other)
        to_older, to_younger = customs[0] if (name in clan) == (other in clan) else customs[1]
        if gesture != (to_older if age(other) > age(name) else to_younger):
            offenders.append(name)
    return offenders


SOLVERS = {
    "sarcasm": {"cheers": cheers, "tone": tone, "verdicts": verdicts},
    "implicature": {"odd_reply": odd_reply, "headcount": headcount},
    "theory_of_mind": {
        "guesses": guesses,
        "walks_away": walks_away,
        "nested_belief": nested_belief,
    },
    "pragmatic_inference": {
        "hint": look_up(r"\ba (?P<key>\w+) (?P<value>\w+)", r"I love (\w+)"),
        "colour_suffices": colour_suffices,
        "dialogue": dialogue,
    },
    "norm_violation": {"courtesy": courtesy, "roles": roles, "seniority": seniority},
    "lead": {"gate": gate},
    "follow": {"coins": coins},
}


@pytest.mark.parametrize("part", [*DOMAIN.subcategories, "lead", "follow"])
def test_the_text_allows_only_the_key(part):
    check_sole_answers(DOMAIN, part, SOLVERS[part])


def test_the_solver_passes_the_false_belief_test():
    story = (
        "Nothing changes while they are out. Sally and Anne are present. It is put in the basket. "
        "Sally leaves. It is put in the box. Sally returns. Where does {} it is?"
    )
    assert nested_belief(story.format("Sally think")) == ["basket"]
    assert nested_belief(story.format("Anne think")) == ["box"]
    assert nested_belief(story.format("Anne think Sally thinks")) == ["basket"]
