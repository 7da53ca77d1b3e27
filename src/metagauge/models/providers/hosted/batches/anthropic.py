"""Anthropic's Message Batches."""

from collections.abc import AsyncIterator
from contextlib import aclosing
from datetime import datetime
from typing import IO

from metagauge.models.providers.hosted.batches.api import (
    BatchApi,
    Result,
    Search,
    State,
    Status,
    text_of,
)
from metagauge.models.providers.hosted.batches.client import CallError
from metagauge.models.providers.hosted.batches.ledger import PendingBatch
from metagauge.models.providers.hosted.wire import Json, count, mapping, mappings, string

PATH = "messages/batches"
STATUSES = {
    "invalid_request_error": 400,
    "authentication_error": 401,
    "billing_error": 402,
    "permission_error": 403,
    "not_found_error": 404,
    "request_too_large": 413,
    "rate_limit_error": 429,
}


class AnthropicBatches(BatchApi):
    most_requests = 100_000
    most_bytes = 256_000_000
    envelope = b'{"requests":[', b",", b"]}"

    def request(self, name: str, body: Json) -> Json:
        return {"custom_id": name, "params": body}

    async def prepare(self, batch: PendingBatch, upload: IO[bytes]) -> str:
        for newest in mappings((await self._client.get(PATH, limit=1)).get("data"))[:1]:
            batch.previous_id = text_of(newest, "id")
            batch.previous_time = _created(newest).isoformat()
        return ""

    async def create(self, batch: PendingBatch, upload: IO[bytes], prepared: str) -> str:
        headers = {"content-type": "application/json"}
        return text_of(await self._client.buy(PATH, upload=upload, headers=headers), "id")

    async def find(self, batch: PendingBatch) -> Search:
        """A batch has no label, and its requests' ids show only when it has ended.

        Until then, one of the right age and size may as well be a colleague's.
        """
        later = [each async for each in self._since_previous(batch)]
        certain = True
        for each in reversed(later):
            if sum(map(count, mapping(each.get("request_counts")).values())) != batch.requests:
                continue
            status = self._status(each)
            name = "" if status.state == "running" else await self._first_id(status)
            if name.startswith(f"{batch.label}-"):
                return Search(text_of(each, "id"))
            certain = certain and bool(name)
        return Search(certain=certain)

    async def status(self, batch_id: str) -> Status:
        return self._status(await self._client.get(f"{PATH}/{batch_id}"))

    def result(self, line: Json) -> Result:
        name, result = string(line.get("custom_id")), mapping(line.get("result"))
        if result.get("type") == "succeeded":
            return Result(name, 200, mapping(result.get("message")))
        if result.get("type") in ("expired", "canceled"):
            return Result(name, None, {})
        body = mapping(result.get("error"))
        return Result(name, STATUSES.get(string(mapping(body.get("error")).get("type")), 500), body)

    def _status(self, body: Json) -> Status:
        if text_of(body, "processing_status") != "ended":
            return Status("running")
        counts = {kind: count(n) for kind, n in mapping(body.get("request_counts")).items()}
        state: State = "expired" if counts.get("expired") else "completed"
        # Behind a gateway, `results_url` names the vendor, for whom we have no key.
        results = string(body.get("results_url"))
        if not results.startswith(str(self._client.root.join("/"))):
            results = f"{PATH}/{text_of(body, 'id')}/results"
        done = counts.get("succeeded", 0)
        return Status("cancelled" if counts.get("canceled") else state, done, (results,))

    async def _since_previous(self, batch: PendingBatch) -> AsyncIterator[Json]:
        """The newest first. The time serves if the previous batch has been deleted."""
        moment = batch.previous_time
        async for each in self._listed(PATH, 1000, "after_id"):
            older = moment and _created(each) < datetime.fromisoformat(moment)
            if older or each["id"] == batch.previous_id:
                return
            yield each

    async def _first_id(self, status: Status) -> str:
        async with aclosing(self.results(status.files[0], first_line=True)) as results:
            async for result in results:
                return result.id
        raise CallError("A batch's results came without a line.", "passing")


def _created(body: Json) -> datetime:
    try:
        return datetime.fromisoformat(text_of(body, "created_at"))
    except ValueError:
        raise CallError("The server's `created_at` is not a time.", "lasting") from None
