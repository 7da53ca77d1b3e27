"""A model's way to its vendor's batches, old and new."""

import contextlib
import hashlib
import secrets
from collections.abc import AsyncIterator
from functools import cached_property
from pathlib import Path

from metagauge.models.providers.hosted.batches.anthropic import AnthropicBatches
from metagauge.models.providers.hosted.batches.api import BatchApi
from metagauge.models.providers.hosted.batches.client import Client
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


def _digest(label: str, private: str) -> str:
    return hashlib.sha256(f"{label} {private}".encode()).hexdigest()[:8]
