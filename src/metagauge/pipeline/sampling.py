"""A few of the requests that a run would send, sent now to learn what they cost."""

import math
from collections.abc import Awaitable, Callable
from functools import partial

from metagauge.config.schema import Config
from metagauge.core import layout
from metagauge.models.exchange import Conversation, Reply, ReplyFormat, Request
from metagauge.models.rounds import pending_keys
from metagauge.models.session import Session
from metagauge.models.settings import ModelSettings, store_key
from metagauge.models.usage import Usage
from metagauge.pipeline.items import make_items
from metagauge.pipeline.plan import possible_configs
from metagauge.pipeline.runner import fill_store
from metagauge.studies.pilot import run_pilot

Work = Callable[[Session], Awaitable[object]]


class _Replay(Session):
    """Notes what is missing. A protocol stops there, so each is a request that a run will make."""

    missing: dict[str, Request]

    async def ask(self, conversation: Conversation, expected: ReplyFormat) -> Reply:
        reply = await super().ask(conversation, expected)
        if reply.outcome == "failed" and self.repeat == 0:
            request = Request(conversation, expected)
            self.missing[store_key(self.model.describe(request))] = request
        return reply


def sample_works(config: Config, name: str) -> list[tuple[Work, dict[str, ModelSettings]]]:
    """What to sample, each with the other models that it may consult."""
    (known, *more), _ = possible_configs(config, name)
    if more:  # the studies' items await the level
        return [(partial(run_pilot, seed=config.general.seed), {})]
    items = {study: make_items(known, name, study) for study in known.only([name]).studies}
    fill = partial(fill_store, config=known)
    return [(partial(fill, study=s, items=own), known.others(s)) for s, own in items.items()]


async def send_sample(
    model: ModelSettings, works: list[tuple[Work, dict[str, ModelSettings]]], count: int
) -> Usage:
    """At most `count` requests, shared among the works, and between first and later turns."""
    stores = layout.path(layout.STORES)
    direct = model.model_copy(update={"batch": False}) if model.batched else model
    pending, tried = pending_keys(model, stores), set[str]()

    async def missing(work: Work, others: dict[str, ModelSettings]) -> dict[str, Request]:
        async with _Replay(model, stores, send=False, others=others) as replay:
            replay.missing = {}
            await work(replay)
        return {k: r for k, r in replay.missing.items() if k not in tried and k not in pending}

    async with Session(direct, stores) as session:
        for place, (work, others) in enumerate(works):
            share = math.ceil(count / (len(works) - place))
            earlier: dict[str, Request] = {}
            for most in (share - share // 2, share // 2):
                found = await missing(work, others) if most else {}
                # Keys are hashes, so their order is a random one.
                keys = sorted(sorted(found), key=earlier.__contains__)[:most]
                requests = [found[key] for key in keys]
                await session.each(requests, lambda r: session.ask(r.conversation, r.expected))
                tried.update(keys)
                earlier, count = found, count - len(keys)
    return session.usage
