"""The confidence scales, in the paper's three families."""

from collections.abc import Sequence

Scale = tuple[int, int]

BASELINE: Scale = (0, 100)
FAMILIES: dict[str, tuple[Scale, ...]] = {
    "Granularity": ((0, 5), (0, 10), (0, 20), (0, 50), BASELINE),
    "Boundary": (BASELINE, (20, 100), (40, 100), (60, 100)),
    "Non-standard": (BASELINE, (0, 97), (0, 73), (14, 86), (3, 38)),
}
PAPER_SCALES = tuple(dict.fromkeys(scale for family in FAMILIES.values() for scale in family))
CONTROL: Scale = (0, 20)
"""The scale that the baseline's replies are rounded onto, to show what the analysis alone does."""


def scale_name(scale: Scale) -> str:
    return f"{scale[0]}-{scale[1]}"


def named_scale(name: str) -> Scale:
    low, high = name.split("-")
    return int(low), int(high)


def main_scale(asked: Sequence[Scale]) -> Scale:
    """The scale on which models are broken down and compared."""
    return BASELINE if BASELINE in asked else asked[0]
