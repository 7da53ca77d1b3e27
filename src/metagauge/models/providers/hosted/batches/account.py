"""A model's way to its vendor's batches, old and new."""

import asyncio
import contextlib
import hashlib
import secrets
import time
from collections.abc import AsyncIterator
from functools import cached_property
from pathlib import Path
from typing import IO

from metagauge.models.exchange import ModelStoppedError
from metagauge.models.providers.hosted.batches.anthropic import AnthropicBatches
from metagauge.models.providers.hosted.batches.api import BatchApi
from metagauge.models.providers.hosted.batches.client import CallError, Client
from metagauge.models.providers.hosted.batches.gemini import GeminiBatches
from metagauge.models.providers.hosted.batches.ledger import Ledger, PendingBatch
from metagauge.models.providers.hosted.batches.openai import OpenAiBatches
from metagauge.models.providers.hosted.codec import Codec
from metagauge.models.providers.hosted.settings import HostedSettings
from metagauge.models.store.replies import ReplyStore
from metagauge.models.turn import Turn

APIS: dict[str, type[BatchApi]] = {
    "openai": OpenAiBatches,
    "anthropic": AnthropicBatches,
    "gemini": GeminiBatches,
}
SETTLE_SECONDS = 30.0
"""An order without an answer is taken to show in the vendor's list within this time, and a second
for each megabyte, if it was carried out at all."""


class Account:
    """The key is read only when a call needs it."""

    def __init__(self, settings: HostedSettings, store: Path) -> None:
        self.settings = settings
        self.ledger = Ledger(store)
        self.store = store
        self._client: Client | None = None

    @cached_property
    def codec(self) -> Codec:
        return Codec(self.settings)

    @cached_property
    def api(self) -> BatchApi:
        self._client = Client(self.settings, self.codec)
        return APIS[self.settings.provider](self.settings, self._client, self.store)

    @property
    def reached(self) -> bool:
        return self._client is not None and self._client.reached

    async def close(self) -> None:
        if self._client is not None:
            await self._client.close()

    @contextlib.asynccontextmanager
    async def turn(self) -> AsyncIterator[ReplyStore]:
        """The store, while no other job sends to this model or changes its ledger."""
        with ReplyStore(self.store) as store:
            async with Turn(store, lambda: False):
                yield store

    def new_batch(self) -> PendingBatch:
        label, settings = secrets.token_hex(8), self.settings
        return PendingBatch(
            label=label,
            provider=settings.provider,
            model=settings.model,
            api=settings.api,
            address=_digest(label, settings.root),
            account=_digest(label, self.codec.account),
        )

    def pending(self) -> list[PendingBatch]:
        """Those at today's address. The others' replies have other keys, so nobody awaits them."""
        settings = self.settings
        return [
            batch
            for batch in self.ledger.pending()
            if (batch.provider, batch.address)
            == (settings.provider, _digest(batch.label, settings.root))
        ]

    def has_key_of(self, batch: PendingBatch) -> bool:
        return batch.account == _digest(batch.label, self.codec.account)

    def codec_of(self, batch: PendingBatch) -> Codec:
        """The config may have changed since the batch was bought."""
        return Codec(self.settings.model_copy(update={"model": batch.model, "api": batch.api}))

    async def buy(self, batch: PendingBatch, upload: IO[bytes]) -> None:
        """Buy it once: the intention is on disk before the order leaves.

        After an error the batch is still in the ledger, without an id, if it may have been made.
        """
        prepared = await self.api.prepare(batch, upload)
        seconds = self.settings.deadline
        batch.created_by = time.time() + seconds
        self.ledger.write(batch)
        try:
            async with asyncio.timeout(seconds):
                batch.id = await self.api.create(batch, upload, prepared)
        except TimeoutError:
            raise CallError(
                "The order for a batch had no answer by the `deadline`.", "passing"
            ) from None
        except CallError as error:
            if error.rejected:
                self.ledger.remove(batch.label)
            raise
        self.ledger.write(batch)

    async def trace(self, label: str) -> PendingBatch | None:
        """Look for a batch without an id. None, once it is known that there is none to await."""
        async with self.turn():  # whoever ordered it is done or dead
            batch = self.ledger.read(label)
            if batch is None or batch.id is not None:
                return batch
            now = time.time()
            if batch.created_by > now:
                batch.created_by = now
                self.ledger.write(batch)
            search = await self.api.find(batch)
            if search.id is not None:
                batch.id = search.id
                self.ledger.write(batch)
            elif not self.has_key_of(batch):
                raise ModelStoppedError(
                    "It was ordered with another key, and this key's account does not have it:"
                    " run with the other key."
                )
            elif search.certain and now >= batch.created_by + SETTLE_SECONDS + batch.size / 1e6:
                self.ledger.remove(label)
                return None
            return batch


def _digest(label: str, private: str) -> str:
    return hashlib.sha256(f"{label} {private}".encode()).hexdigest()[:8]
