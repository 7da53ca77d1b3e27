"""No guesser that sees only the surface of a close call does better than 55%."""

import re

import numpy as np
import pandas as pd
import pytest

from metagauge.items.close_calls.call import Band, Count, near_threshold
from metagauge.items.close_calls.kinds import KINDS, make_call
from metagauge.items.rng import Rng

LIMIT = 0.55


def surface(call):
    """What can be seen without understanding, and whether the option that sorts last is right."""
    text, options = call.question, sorted((call.answer, *call.foils))
    values = [int(found.replace(",", "")) for found in re.findall(r"\d+(?:,\d{3})*", text)] or [0]
    seen = {
        "length": len(text),
        "first number": values[0],
        "last number": values[-1],
        "last number's parity": values[-1] % 2,
        "last number's roundness": values[-1] % 5 == 0,
        "sum of numbers": sum(values[:-1]),
        **{f"number {place}": value for place, value in enumerate(values[1:4], 2)},
        **{f"count of {word}": text.count(word) for word in ("not", "pass", "present")},
    }
    for cue, measure in {
        "length": len,
        "vowels": lambda option: sum(map(option.count, "aeiou")),
        "rare letters": lambda option: sum(map(option.lower().count, "jkqvwxyz")),
        "last letter": lambda option: ord(option[-1]),
        "first mention": text.find,
        "last mention": text.rfind,
        "mentions": text.count,
    }.items():
        seen[f"option's {cue}"] = np.sign(measure(options[1]) - measure(options[0]))
    return seen, call.answer == options[1]


def accuracies(calls):
    """Each cue is split at its median, and read whichever way round does better."""
    seen, last_right = zip(*map(surface, calls), strict=True)
    cues, truth = pd.DataFrame(seen).astype(float), np.where(last_right, 1, -1)
    guesses = np.sign(cues - cues.median()).fillna(0).assign(always=1)
    return 0.5 + guesses.mul(truth, axis=0).mean().abs() / 2


def test_the_guessers_find_a_threshold_that_leaks():
    def leaking(rng):
        def draw():
            return Count("Count them.", rng.integer(100, 200))

        return near_threshold(rng, Band(1.1, 1.2), "", draw, "More than {}?", "")

    found = accuracies([leaking(Rng(index)) for index in range(500)])
    assert found["last number"] > 0.65 and found["always"] < LIMIT


@pytest.mark.parametrize("kind", KINDS)
def test_no_surface_cue_gives_the_key_away(kind):
    """At level 6, where the margins are widest and so any cue is strongest."""
    rng = Rng("surface", kind)
    found = accuracies([make_call(rng, 6, kind) for _ in range(1000)])
    assert found.max() <= LIMIT, found.idxmax()
