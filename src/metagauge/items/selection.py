"""From a study's `items`, `datasets` and `questions` to what it asks."""

from collections.abc import Sequence
from itertools import chain, zip_longest
from typing import Any

from metagauge.core.dataset import DATASETS
from metagauge.core.item import Item
from metagauge.core.study import Run
from metagauge.errors import UserError
from metagauge.items.bank import generated_items
from metagauge.items.settings import GENERATED, ItemSettings
from metagauge.sources.fetch import locate


def select_items(run: Run[Any], partition: str, per_dataset: int) -> list[Item]:
    """With `items` set, that many in all, taken from the datasets and files in turn. Without it,
    `per_dataset` from each dataset, and each file whole unless the run is a smoke test.

    `run.settings` are `ItemSettings`. `partition` names the study's stream of generated items.
    """
    settings: ItemSettings = run.settings
    count = settings.items or per_dataset
    datasets = settings.asked_datasets(run.size)
    sets = [_dataset(name, count, partition, run) for name in datasets]
    names = [*datasets, *(file.dataset for file in settings.questions)]
    for file in settings.questions:
        from metagauge.items.question_file import read_questions  # It imports pandas.

        if names.count(file.dataset) > 1:
            raise UserError(
                f"{file.path}: another dataset is also called `{file.dataset}`. Give it a `name`."
            )
        whole = not settings.items and run.size != "smoke"
        sets.append(read_questions(file, run.seed)[: None if whole else count])
    return [item for item in chain(*zip_longest(*sets)) if item is not None][: settings.items]


def _dataset(name: str, count: int, partition: str, run: Run[Any]) -> Sequence[Item]:
    if name == GENERATED:
        return generated_items(run.seed, partition, count, run.model.levels)
    dataset = DATASETS[name]
    # A dataset that could not be had is left out; the run's last lines say so.
    return dataset.items(count, run.seed) if not dataset.source or locate(dataset.source) else []
