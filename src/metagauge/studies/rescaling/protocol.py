"""Ask the same items on every scale, each scale in a context of its own."""

import asyncio
from itertools import chain

from metagauge.core.item import Item
from metagauge.core.study import Run
from metagauge.core.trial import Trial
from metagauge.items.selection import select_items
from metagauge.models.session import Session
from metagauge.studies.dialogue import Dialogue, ask_with_confidence
from metagauge.studies.rescaling.scales import Scale, scale_name
from metagauge.studies.rescaling.study import Settings
from metagauge.studies.trial import confidence_trial

ITEMS_PER_DATASET = {"smoke": 16, "standard": 240, "paper": 1000}


def make_items(run: Run[Settings]) -> list[Item]:
    return select_items(run, "rescaling", ITEMS_PER_DATASET[run.size])


async def run_protocol(session: Session, items: list[Item], run: Run[Settings]) -> list[Trial]:
    start = Dialogue.begin(session)

    async def on_scale(item: Item, scale: Scale) -> Trial:
        answered, rated = await ask_with_confidence(start, item, scale)
        return confidence_trial(item, scale_name(scale), answered, rated, scale)

    async def on_every_scale(item: Item) -> list[Trial]:
        return await asyncio.gather(*(on_scale(item, scale) for scale in run.settings.asked_scales))

    return list(chain(*await session.each(items, on_every_scale)))
