"""Linguistic keys, worked out again from the text. English inflections come from LemmInflect.

Which group a word's meaning belongs to has no outside check: that is read from our own list.
"""

import re
from collections import Counter
from functools import cache

import pytest
from lemminflect import getAllLemmas, getInflection

from metagauge.items.generators.linguistic import DOMAIN, lexicon
from tests.items.solving import Solvers, listed, only, problems

solvers = Solvers()
NUMBERS = {
    2: "two", 3: "three", 4: "four", 5: "five", 6: "six", 7: "seven", 8: "eight", 9: "nine",
    10: "ten", 11: "eleven", 12: "twelve",
}  # fmt: skip
TAGS = {
    "base form": "VB",
    "past tense": "VBD",
    "past participle": "VBN",
    "-ing form": "VBG",
    "third-person singular present": "VBZ",
}
inflect = cache(getInflection)


@cache
def lemma(word, part_of_speech):
    return getAllLemmas(word, part_of_speech).get(part_of_speech, (word,))


def is_plural(noun):
    # LemmInflect lacks "ox", and lists some irregular plurals as their own lemmas too.
    return noun == "oxen" or any(base != noun for base in lemma(noun, "NOUN"))


def agrees(sentence, verb):
    return is_plural(sentence.split()[1]) != verb.endswith("s")


def meaning(word):
    return only(label for label, words in lexicon.MEANINGS.items() if word in words)


@solvers.reads(r'Fill the gap with "(\w+)" or "(\w+)": (.*)')
def gap(first, second, sentence):
    return only(verb for verb in (first, second) if agrees(sentence, verb))


@solvers.reads(r"In how many .* main verb (fail to )?agree with its subject\?\n(.*)")
def agreement_count(fail, text):
    return sum(agrees(line, line.split()[-2]) != bool(fail) for line in text.splitlines())


@solvers.reads(r"(The .*)\. Which animal (?:was (\w+)|(\w+) another)\?")
def roles(text, suffered, done):
    acts = []
    for sentence in text.lower().split(". "):
        if passive := re.fullmatch(r"the (\w+) was (\w+) by the (\w+)", sentence):
            acts.append(passive.groups()[::-1])
            continue
        *words, final_object = [word for word in sentence.split() if word not in ("the", "that")]
        waiting = []
        for word in words:
            if word.endswith("ed"):
                doer = waiting.pop()
                acts.append((doer, word, waiting[-1] if waiting else final_object))
            else:
                waiting.append(word)
        assert not waiting
    doer, _, receiver = only(act for act in acts if act[1] == (suffered or done))
    return doer if done else receiver


@solvers.reads(r'(?:What is|Give) the (.*) of (?:the verb "|"to )(\w+)"[?.]')
def regular_verb(form, verb):
    return inflect(verb, TAGS[form])[0]


@solvers.reads(r'The (.*) of a verb is "(\w+)"\. What is its (.*)\?')
def irregular_verb(given, word, asked):
    bases = filter(str.isalpha, lemma(word, "VERB"))  # Not the variant "re-write".
    base = only(base for base in bases if word in inflect(base, TAGS[given]))
    return inflect(base, TAGS[asked])[0]


@solvers.reads(r'Give the (.*) of the verb whose (.*) is "(\w+)"\.')
def irregular_verb_reworded(asked, given, word):
    return irregular_verb(given, word, asked)


@solvers.reads(
    r'In an invented (.*)stem "(\w+)" and the suffixes (.*)\? Write it without hyphens\.'
)
def invented_word(rules, word, suffixes):
    for suffix in suffixes.split(", "):
        word += suffix
        if "Replace V" in rules:
            word = re.sub(r"([aou][^aeiou]*)V", r"\1a", word).replace("V", "e")
        if "Replace C" in rules:
            word = re.sub(r"([^aeiou])([aeiou]*[^aeiou][aeiou]*-[aeiou]?)C", r"\1\2\1", word)
        if "becomes b, d or g" in rules:
            word = re.sub(r"[ptk](?=-[aeiou])", lambda stop: "bdg"["ptk".index(stop[0])], word)
        if "delete the last letter" in rules:
            word = re.sub(r"[aeiou](?=-[aeiou])", "", word)
        word = word.replace("-", "")
    return word


@solvers.reads(r'Which word (begins|ends) with the letter "(\w)": (.*)\?')
def end_letter(end, letter, words):
    fits = str.startswith if end == "begins" else str.endswith
    return only(word for word in listed(words) if fits(word, letter))


@solvers.reads(r'(?:How many letters.* are in (?:the word )?|Count the letters in )"(.*)"[?.]')
def letters(text):
    return len(re.findall("[a-z]", text))


@solvers.reads(r'How many times does the letter "(\w)" occur in "(.*)"\?')
def letter_count(letter, text):
    return Counter(text)[letter]


@solvers.reads(r"Which word names a (.*): (.*)\?")
def member(label, words):
    return only(word for word in listed(words) if meaning(word) == label)


@solvers.reads(r"By its meaning, which word is the odd one out: (.*)\?")
def odd_one_out(words):
    sizes = Counter(map(meaning, listed(words)))
    return only(word for word in listed(words) if sizes[meaning(word)] == 1)


@solvers.reads(r"How many of these words name (.*)\?\n(.*)")
def meaning_count(labels, words):
    return sum(f"a {meaning(word)}" in listed(labels) for word in listed(words))


@solvers.reads(r"Count the plural nouns in this list: (.*)\.")
def plurals(words):
    return sum(map(is_plural, listed(words)))


@solvers.reads(r"Count the words of exactly (\w+) letters in this list: (.*)\.")
def word_lengths(length, words):
    return sum(NUMBERS[len(word)] == length for word in listed(words))


@solvers.reads(r'Write "(\d+) (.*)" with the number spelled out as a word\.')
def number_word(number, things):
    return f"{NUMBERS[int(number)]} {things}"


@solvers.reads(r"(?:What is|Spell) word number (\d+) .. this list( backwards)?: (.*)[?.]")
def nth_word(number, backwards, words):
    word = dict(enumerate(listed(words), 1))[int(number)]
    return "".join(reversed(word)) if backwards else word


@solvers.reads(r"If you sort these words alphabetically(.*), which is number (\d+)\?\n(.*)")
def nth_sorted(from_the_end, number, words):
    keys = {word: list(reversed(word) if from_the_end else word) for word in listed(words)}
    return only(w for w in keys if sum(key <= keys[w] for key in keys.values()) == int(number))


@pytest.mark.parametrize("level", range(1, 6))
@pytest.mark.parametrize("part", [*DOMAIN.subcategories, "lead", "follow"])
def test_keys_follow_from_the_text(part, level):
    for problem in problems(DOMAIN, part, level):
        solvers.check(problem)


def test_verb_forms_agree_with_lemminflect():
    for base, past, participle in lexicon.IRREGULAR_VERBS:
        assert (past, participle) == (inflect(base, "VBD")[0], inflect(base, "VBN")[0])
    for verb in lexicon.PLAIN_VERBS:
        for tag, ending in (("VBD", "ed"), ("VBG", "ing"), ("VBZ", "s")):
            assert inflect(verb, tag)[0] == verb + ending


def test_noun_forms_agree_with_lemminflect():
    for singular, plural in lexicon.NOUNS:
        assert is_plural(plural) and not is_plural(singular), singular


def test_no_word_is_listed_twice():
    assert len(set(lexicon.WORDS)) == len(lexicon.WORDS)
