"""T1-CC: questions from eight domains, at three levels of the common generators."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import chain, zip_longest

from metagauge.core.item import Form, Item
from metagauge.items.bank import generated_items
from metagauge.studies.probe.study import BANDS

FORMS: tuple[Form, ...] = ("multiple_choice", "short_answer")


def items(seed: int, count: int, band_levels: Sequence[int]) -> list[Item]:
    bands = [
        [
            # The band stands for the level, which a model's own `levels` do not move.
            replace(item, level=None, details={"task": "T1-CC", "band": band})
            for item in generated_items(
                seed, "probe", len(range(place, count, len(BANDS))), [level], FORMS
            )
        ]
        for place, (band, level) in enumerate(zip(BANDS, band_levels, strict=True))
    ]
    return [item for item in chain(*zip_longest(*bands)) if item is not None]
