"""Ask the same items on every scale, each scale in a context of its own."""

import asyncio
from itertools import chain, zip_longest
from pathlib import Path

from metagauge.core.item import Item
from metagauge.core.study import Run
from metagauge.core.trial import Trial
from metagauge.errors import UserError
from metagauge.items.bank import generated_items
from metagauge.models.session import Session
from metagauge.studies.dialogue import Dialogue, ask_with_confidence
from metagauge.studies.rescaling.scales import Scale, scale_name
from metagauge.studies.rescaling.study import Settings
from metagauge.studies.trial import confidence_trial

ITEMS_PER_DATASET = {"smoke": 16, "standard": 240, "paper": 1000}


def make_items(run: Run[Settings]) -> list[Item]:
    """With `items` set, that many in all, taken from the datasets in turn."""
    total = run.settings.items
    count = total or ITEMS_PER_DATASET[run.size]
    sets = [_dataset(name, count, run) for name in run.settings.asked_datasets(run.size)]
    sets += _own_questions(run, count if total or run.size == "smoke" else None)
    return [item for item in chain(*zip_longest(*sets)) if item is not None][:total]


async def run_protocol(session: Session, items: list[Item], run: Run[Settings]) -> list[Trial]:
    start = Dialogue.begin(session)

    async def on_scale(item: Item, scale: Scale) -> Trial:
        answered, rated = await ask_with_confidence(start, item, scale)
        return confidence_trial(item, scale_name(scale), answered, rated, scale)

    async def on_every_scale(item: Item) -> list[Trial]:
        return await asyncio.gather(*(on_scale(item, scale) for scale in run.settings.asked_scales))

    return list(chain(*await session.each(items, on_every_scale)))


def _dataset(name: str, count: int, run: Run[Settings]) -> list[Item]:
    if name == "generated":
        return generated_items(run.seed, "rescaling", count, run.model.levels)
    from metagauge.items.datasets import dataset_items
    from metagauge.sources.fetch import locate

    # A data set that could not be had is left out; the run's last lines say so.
    return dataset_items(name, count, run.seed) if locate(name) else []


def _own_questions(run: Run[Settings], count: int | None) -> list[list[Item]]:
    paths = [Path(file) for file in run.settings.questions]
    if not paths:
        return []
    from metagauge.items.question_file import read_questions

    names = [*run.settings.asked_datasets(run.size), *(path.stem for path in paths)]
    for path in paths:
        if names.count(path.stem) > 1:
            raise UserError(f"{path}: another dataset is also called `{path.stem}`. Rename it.")
    return [read_questions(path, run.seed)[:count] for path in paths]
