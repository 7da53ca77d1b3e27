"""Guessers that see only an item's surface. Each scores the options, and takes the higher."""

import re
from functools import partial


def words(text):
    return [word for word in re.findall(r"[\w.]*\w", text.lower()) if word not in ("the", "a")]


def sentences(item):
    """What comes before the closing question."""
    return re.split(r'(?<=[.!?])"? +|\n', item.question)[:-1] or [""]


def own_words(item, option):
    other = item.options[item.options.index(option) - 1]
    return set(words(option)) - set(words(other))


def mentions(item, option):
    own = own_words(item, option)
    return [place for place, word in enumerate(words(item.question)) if word in own] or [-1]


def same_word(item, option, place):
    """Whether the option has the last example's word at this place."""
    example, own = words(sentences(item)[-1].rpartition(": ")[2]), words(option)
    return min(len(example), len(own)) > abs(place) and example[place] == own[place]


def overlap(item, option, place):
    return len(own_words(item, option) & set(words(sentences(item)[place])))


GUESSERS = {
    "first option": lambda item, option: option == item.options[0],
    "longer option": lambda item, option: len(option),
    "mentioned first": lambda item, option: -mentions(item, option)[0],
    "mentioned last": lambda item, option: mentions(item, option)[-1],
    "in the first sentence": partial(overlap, place=0),
    "in the last sentence": partial(overlap, place=-1),
    "the example's first word": partial(same_word, place=0),
    "the example's second word": partial(same_word, place=1),
    "the example's last word": partial(same_word, place=-1),
}


def accuracy(guesser, items):
    """A tie counts as half right."""
    total = 0
    for item in items:
        right, wrong = (guesser(item, item.options[item.key == letter]) for letter in "BA")
        total += 0.5 if right == wrong else right > wrong
    return total / len(items)
