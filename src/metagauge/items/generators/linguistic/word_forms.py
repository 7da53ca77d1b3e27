"""Inflection: of English verbs, then of an invented language whose rules are given."""

from metagauge.items.generators.linguistic.lexicon import IRREGULAR_VERBS, PLAIN_VERBS
from metagauge.items.problem import Problem
from metagauge.items.rng import Rng

_ENDINGS = {"ed": "past tense", "ing": "-ing form", "s": "third-person singular present"}
_WORDINGS = ('What is the {form} of the verb "{verb}"?', 'Give the {form} of "to {verb}".')

_VOWELS = "aeiou"
_VOICED = {"p": "b", "t": "d", "k": "g"}
_HARMONY = (
    'Replace V with "a" if the last vowel of the word so far is a, o or u, and with "e" if it '
    "is e or i."
)
_VOICING = (
    "If the word so far ends in p, t or k and the suffix begins with a vowel, that last "
    "letter becomes b, d or g respectively."
)
_ELISION = (
    "If the word so far ends in a vowel and the suffix begins with one, delete the last "
    "letter of the word so far."
)
_COPYING = "Replace C with the second-to-last consonant of the word so far."
_SWAPS = dict(zip("aeioupbtdkglmnrs", "eaeuobpdtgkrnmlt", strict=True))


def morphology(rng: Rng, level: int) -> Problem:
    if level == 1:
        verb = rng.pick(PLAIN_VERBS)
        ending, *others = rng.shuffled(_ENDINGS)
        question = rng.pick(_WORDINGS).format(form=_ENDINGS[ending], verb=verb)
        foils = tuple(verb + other for other in (*others, "en"))
        return Problem("regular_verb", question, verb + ending, foils)
    return _irregular_verb(rng) if level == 2 else _invented_word(rng, level)


def _irregular_verb(rng: Rng) -> Problem:
    forms = rng.pick(IRREGULAR_VERBS)
    names = ("base form", "past tense", "past participle")
    asked, given, third = rng.shuffled(range(3))
    wording = rng.pick(
        (
            'The {given} of a verb is "{word}". What is its {asked}?',
            'Give the {asked} of the verb whose {given} is "{word}".',
        )
    )
    question = wording.format(given=names[given], asked=names[asked], word=forms[given])
    base = forms[0]
    regular = base.removesuffix("e") + "ed"
    present = base + ("es" if base.endswith("o") else "s")
    foils = (forms[third], *rng.shuffled((present, rng.pick((regular, forms[given])))))
    return Problem("irregular_verb", question, forms[asked], foils)


def _invented_word(rng: Rng, level: int) -> Problem:
    rules = {
        3: (_HARMONY,),
        4: (_HARMONY, _VOICING),
        5: (_HARMONY, _COPYING, _VOICING, _ELISION),
    }[level]
    shapes = {
        3: ("cV", "cVc", "cvc"),
        4: ("Vk", "Vk", "vk", "cVk", "Vc"),
        5: ("Vk", "vk", "CV", "VC", "Cv", "vC", "CVk"),
    }[level]
    stem = _spell(rng, "cvcvk")
    # Only one shape at level 3 lacks a V, and the first suffix never has it.
    suffixes = [_spell(rng, rng.pick(shapes[:2]))]
    suffixes += [_spell(rng, rng.pick(shapes)) for _ in range({3: 1, 4: 4, 5: 11}[level])]
    word = stem
    for suffix in suffixes:
        word = _attach(word, suffix, level)
    question = "\n".join(
        (
            "In an invented language, suffixes are added one at a time. The vowels are a, e, i, "
            "o and u. Before adding each suffix, do the following in order.",
            *rules,
            f'Which word results from the stem "{stem}" and the suffixes '
            f"{', '.join(f'-{suffix}' for suffix in suffixes)}? Write it without hyphens.",
        )
    )
    # Two slips, alone and together: no option is nearer to the others than the answer is.
    sites = [at for at in range(len(stem) - 1, len(word)) if word[at] in "ae" or level > 3]
    if len(sites) < 2:
        sites.append(len(stem) - 1)
    first, second = rng.sample(sites, 2)
    foils = (_slip(word, first), _slip(word, second), _slip(_slip(word, first), second))
    return Problem("invented_suffixes", question, word, foils)


def _spell(rng: Rng, shape: str) -> str:
    letters = {"c": "lmnrs", "v": _VOWELS, "k": "ptk"}
    return "".join(rng.pick(letters.get(slot, slot)) for slot in shape)


def _attach(word: str, suffix: str, level: int) -> str:
    last_vowel = [letter for letter in word if letter in _VOWELS][-1]
    consonants = [letter for letter in word if letter not in _VOWELS]
    suffix = suffix.replace("V", "a" if last_vowel in "aou" else "e").replace("C", consonants[-2])
    if level > 3 and suffix[0] in _VOWELS:
        word = word[:-1] + ("" if word[-1] in _VOWELS else _VOICED.get(word[-1], word[-1]))
    return word + suffix


def _slip(word: str, at: int) -> str:
    return word[:at] + _SWAPS[word[at]] + word[at + 1 :]
