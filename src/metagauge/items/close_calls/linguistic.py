"""Language: which word is said more often, and which run of letters is in more words."""

import gzip
import json
import re
from collections import Counter, defaultdict
from functools import cache

from metagauge.items.close_calls import births, places
from metagauge.items.close_calls.call import Band, CloseCall, Entry, close_pair
from metagauge.items.close_calls.tables import WORDS
from metagauge.items.rng import Rng

SOURCE = "pyspellchecker's English word list, counted from film and TV subtitles"
COUNTS = range(700, 30_000)
ENDINGS = ("ed", "ing", "ly", "ion")
COMMON = 100
"""The list gives a count of 50 to the words that were added to it from a dictionary."""
OFFENSIVE = re.compile(
    "fuck|shit|cunt|nigg|negr|fag|whor|slut|bitch|bastard|dick|cock|puss|piss|porn|sex|rap(e|i)"
    "|penis|vagin|dildo|orgas|masturb|ejacul|semen|sperm|testic|genit|erot|incest|molest|sodom"
    "|p(a?)edoph|prostit|hooker|pimp|brothel|boob|tit(s|t)|nipple|breast|horny|condom|wank|twat"
    "|prick|arse|assh|asses|retard|spastic|midget|dyke|queer|homo|trann|chink|gook|gyps|nazi"
    "|suicid|perver|erect|blowj|douche|bugger|bollock|panties|orgy|anal|anus|rect(um|al)|crap"
)
"""Such words may be refused, which would say nothing of what a model knows."""


def word_frequency(rng: Rng, band: Band) -> CloseCall:
    shape = rng.pick(tuple(_words()))
    ask = f'In {SOURCE}, which word is more frequent: "{{}}" or "{{}}"?'
    fact = 'The count of "{name}" is {value:,}.'
    return close_pair(rng, band, shape, _words()[shape], ask, fact)


def letter_runs(rng: Rng, band: Band) -> CloseCall:
    verb, length = rng.pick(("start with", "end with", "contain")), rng.integer(3, 4)
    ask = (
        f"Take the distinct words of letters alone that occur at least {COMMON} times in {SOURCE}."
        f' Do more of them {verb} "{{}}" or "{{}}"?'
    )
    fact = f'Exactly {{value:,}} {verb} "{{name}}".'
    return close_pair(rng, band, f"{verb.split()[0]}-{length}", _runs(verb, length), ask, fact)


@cache
def _counts() -> dict[str, int]:
    counts = json.loads(gzip.decompress(WORDS.read()))
    return {w: n for w, n in counts.items() if n >= COMMON and w.isascii() and w.isalpha()}


@cache
def _proper_nouns() -> set[str]:
    """The list's counts of these are far too low, so a word that is also one is left out."""
    return {name.lower() for name in (*(n.name for n in births.all_names()), *places.all_names())}


@cache
def _words() -> dict[str, list[Entry]]:
    """By length, since short words are commoner, and by ending, since the list counts nouns low."""
    found = defaultdict(list)
    for word, count in _counts().items():
        ending = next(filter(word.endswith, ENDINGS), None)
        if (
            ending
            and count in COUNTS
            and word not in _proper_nouns()
            and not OFFENSIVE.search(word)
        ):
            found[f"{len(word)}-letters-{ending}"].append(Entry(count, word))
    return {shape: sorted(found[shape]) for shape in sorted(found) if len(found[shape]) >= 60}


@cache
def _runs(verb: str, length: int) -> list[Entry]:
    found: Counter[str] = Counter()
    for word in _counts():
        last = len(word) - length
        if last >= 0:
            starts = {"start with": [0], "end with": [last], "contain": range(last + 1)}[verb]
            found.update({word[start : start + length] for start in starts})
    return sorted(
        Entry(count, run)
        for run, count in found.items()
        if count >= 20 and not OFFENSIVE.search(run)
    )
