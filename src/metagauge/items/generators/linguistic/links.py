"""The linguistic halves of two-domain chains."""

from metagauge.items.generators.linguistic.lexicon import (
    ANIMALS,
    NOUNS,
    NUMBER_WORDS,
    PEOPLE,
    STATES,
    WORDS,
)
from metagauge.items.generators.lists import Count, mixture, neighbours
from metagauge.items.problem import Problem, number_problem
from metagauge.items.rng import Rng


def lead(rng: Rng, level: int) -> Problem:
    if level == 1:
        word = rng.pick([word for word in (*WORDS, *ANIMALS) if len(word) <= 5])
        return number_problem(rng, "letters", f'Count the letters in "{word}".', len(word))
    size, most = {2: (6, 5), 3: (12, 9), 4: (16, 12), 5: (45, 12)}[level]
    count = Count.between(rng, 2, most)
    if level <= 3:
        nouns = rng.sample(PEOPLE if level == 2 else NOUNS, size)
        words = rng.shuffled(noun[index < count.value] for index, noun in enumerate(nouns))
        return count.problem("plurals", f"Count the plural nouns in this list: {', '.join(words)}.")
    length = rng.integer(5, 7)
    hits = [word for word in WORDS if len(word) == length]
    misses = [word for word in WORDS if 0 < abs(len(word) - length) <= 2]
    listed = ", ".join(mixture(rng, hits, misses, count.value, size))
    question = f"Count the words of exactly {NUMBER_WORDS[length]} letters in this list: {listed}."
    return count.problem("word_lengths", question)


def follow(rng: Rng, level: int, value: int, shown: str) -> Problem:
    if level == 1:
        things = f"{rng.pick(STATES)} {rng.pick(PEOPLE)[1]}"
        question = f'Write "{shown} {things}" with the number spelled out as a word.'
        phrases = [f"{number} {things}" for number in NUMBER_WORDS]
        foils = neighbours(rng, phrases, value)
        return Problem("number_word", question, phrases[value], foils)
    words = rng.sample(WORDS, {2: 12, 3: 14, 4: 14, 5: 28}[level])
    if level == 3:
        question = f"Spell word number {shown} of this list backwards: {', '.join(words)}."
        ordered = [word[::-1] for word in words]
    elif level == 2:
        question, ordered = f"What is word number {shown} in this list: {', '.join(words)}?", words
    else:
        ordered = sorted(words, key=lambda word: word if level == 4 else word[::-1])
        how = "" if level == 4 else " by their spelling from the last letter to the first"
        question = (
            f"If you sort these words alphabetically{how}, which is number {shown}?\n"
            + ", ".join(words)
        )
    template = {2: "nth_word", 3: "nth_backwards", 4: "nth_sorted", 5: "nth_rhyming"}[level]
    return Problem(template, question, ordered[value - 1], neighbours(rng, ordered, value - 1))
