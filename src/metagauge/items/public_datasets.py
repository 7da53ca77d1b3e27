"""The entry points of the built-in datasets."""

from functools import partial

from metagauge.core.dataset import Dataset
from metagauge.core.lazy import Lazy

MMLU, GSM8K, TRUTHFULQA = (
    Dataset(partial(Lazy("metagauge.items.datasets:dataset_items"), name), source=name)
    for name in ("mmlu", "gsm8k", "truthfulqa")
)
