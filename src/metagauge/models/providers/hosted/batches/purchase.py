"""Buying a batch once: the intention is on disk before the order leaves."""

import asyncio
import time
from typing import IO

from metagauge.models.exchange import ModelStoppedError
from metagauge.models.providers.hosted.batches.account import Account
from metagauge.models.providers.hosted.batches.client import CallError
from metagauge.models.providers.hosted.batches.ledger import PendingBatch

SETTLE_SECONDS = 30.0
"""An order without an answer is taken to show in the vendor's list within this time, and a second
for each megabyte, if it was carried out at all."""


async def buy(account: Account, batch: PendingBatch, upload: IO[bytes]) -> None:
    """After an error the batch is still in the ledger, without an id, if it may have been made."""
    prepared = await account.api.prepare(batch, upload)
    seconds = account.settings.deadline
    batch.created_by = time.time() + seconds
    account.ledger.write(batch)
    try:
        async with asyncio.timeout(seconds):
            batch.id = await account.api.create(batch, upload, prepared)
    except TimeoutError:
        raise CallError(
            "The order for a batch had no answer by the `deadline`.", "passing"
        ) from None
    except CallError as error:
        if error.rejected:
            account.ledger.remove(batch.label)
        raise
    account.ledger.write(batch)


async def trace(account: Account, label: str) -> PendingBatch | None:
    """Look for a batch without an id. None, once it is known that there is none to wait for."""
    async with account.turn():  # whoever ordered it is done or dead
        batch = account.ledger.read(label)
        if batch is None or batch.id is not None:
            return batch
        now = time.time()
        if batch.created_by > now:
            batch.created_by = now
            account.ledger.write(batch)
        search = await account.api.find(batch)
        if search.id is not None:
            batch.id = search.id
            account.ledger.write(batch)
        elif not account.has_key_of(batch):
            raise ModelStoppedError(
                "It was ordered with another key, and this key's account does not have it:"
                " run with the other key."
            )
        elif search.certain and now >= batch.created_by + SETTLE_SECONDS + batch.size / 1e6:
            account.ledger.remove(label)
            return None
        return batch
