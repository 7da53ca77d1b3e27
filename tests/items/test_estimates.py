import re

import numpy as np
import pytest

from metagauge.items.estimates import COUNTS, SIZES, rounded_count
from metagauge.items.rng import Rng
from tests.items.estimating import exact_count


@pytest.mark.parametrize("name", COUNTS)
def test_a_rounded_count_is_the_nearest_multiple_and_never_a_tie(name):
    for seed in range(6):
        question, answer, step = rounded_count(Rng(seed), name, 0.2 + seed / 4)
        text, asked = re.fullmatch(r"What is (.*), rounded .* of (\d+)\?", question).groups()
        assert answer % step == 0 and step == int(asked)
        assert abs(exact_count(text) - answer) < step / 2


@pytest.mark.parametrize("name", COUNTS)
def test_counts_lie_about_their_size(name):
    counts = {size: COUNTS[name](Rng(size), size) for size in range(*SIZES, 5)}
    misses = np.array([(count.value - size) / count.spread for size, count in counts.items()])
    assert abs(misses.mean()) < 0.5 and 0.7 < misses.std() < 1.3
