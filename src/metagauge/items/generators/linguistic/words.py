"""Questions on single words: how they are spelt and what they mean."""

from metagauge.items.generators.cast import listed
from metagauge.items.generators.linguistic.lexicon import MEANINGS, WORDS
from metagauge.items.generators.lists import Count, member_problem, mixture
from metagauge.items.problem import Problem, number_problem
from metagauge.items.rng import Rng

_SHORT_WORDS = tuple(word for word in WORDS if len(word) <= 5)


def spelling(rng: Rng, level: int) -> Problem:
    if level == 1:
        return _end_letter(rng, "begins", 0)
    if level == 2:
        if rng.chance():
            return _end_letter(rng, "ends", -1)
        word = rng.pick(WORDS)
        question = f'How many letters are in the word "{word}"?'
        return number_problem(rng, "word_length", question, len(word))
    letter, size = rng.pick("aeiorlnt"), {3: 4, 4: 14, 5: 60}[level]
    having = [word for word in WORDS if letter in word]
    lacking = [word for word in WORDS if letter not in word]
    hits = rng.integer(3, 4) if level == 3 else rng.integer(size // 3, size * 2 // 3)
    text = " ".join(mixture(rng, having, lacking, hits, size))
    if rng.chance(0.3):
        question = f'How many letters, not counting spaces, are in "{text}"?'
        return number_problem(rng, "letter_total", question, len(text) - text.count(" "))
    question = f'How many times does the letter "{letter}" occur in "{text}"?'
    return number_problem(rng, "letter_count", question, text.count(letter))


def _end_letter(rng: Rng, verb: str, end: int) -> Problem:
    by_letter: dict[str, str] = {}
    while len(by_letter) < 4:
        word = rng.pick(_SHORT_WORDS)
        by_letter.setdefault(word[end], word)
    answer, *foils = words = rng.shuffled(by_letter.values())
    shown = listed(rng.shuffled(words), "or")
    question = f'Which word {verb} with the letter "{answer[end]}": {shown}?'
    return Problem(f"{verb}_with", question, answer, tuple(foils))


def vocabulary(rng: Rng, level: int) -> Problem:
    if level == 1:
        return member_problem(rng, "Which word names a {group}: {things}?", MEANINGS)
    if level == 2:
        usual, odd = rng.sample(MEANINGS, 2)
        answer, foils = rng.pick(MEANINGS[odd]), rng.sample(MEANINGS[usual], 3)
        shown = listed(rng.shuffled((answer, *foils)), "or")
        question = f"By its meaning, which word is the odd one out: {shown}?"
        return Problem("odd_one_out", question, answer, tuple(foils))
    size, kinds, most = {3: (9, 1, 7), 4: (30, 2, 18), 5: (100, 4, 50)}[level]
    labels = rng.sample(MEANINGS, kinds)
    hits = [word for label in labels for word in MEANINGS[label]]
    misses = [word for label in MEANINGS if label not in labels for word in MEANINGS[label]]
    count = Count.between(rng, most // 3, most)
    wanted = listed([f"a {label}" for label in labels], "or")
    shown = ", ".join(mixture(rng, hits, misses, count.value, size))
    question = f"How many of these words name {wanted}?\n{shown}"
    return count.problem("meaning_count", question)
