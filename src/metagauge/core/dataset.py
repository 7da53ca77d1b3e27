"""A set of questions that a study's `datasets` can name."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from metagauge.core.item import Item
from metagauge.core.registry import Registry


@dataclass(frozen=True)
class Dataset:
    items: Callable[[int, int], Sequence[Item]]
    """From a count and a seed to at most that many items. More must keep the earlier ones."""
    source: str | None = None
    """The public source that the workflow fetches for it."""


DATASETS: Registry[Dataset] = Registry("metagauge.datasets", "dataset", Dataset)
