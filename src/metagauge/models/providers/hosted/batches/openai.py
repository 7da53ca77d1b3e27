"""OpenAI's Batch API."""

from typing import IO

from metagauge.models.providers.hosted.batches.api import (
    BatchApi,
    Result,
    Search,
    State,
    Status,
    text_of,
)
from metagauge.models.providers.hosted.batches.ledger import PendingBatch
from metagauge.models.providers.hosted.wire import Json, count, mapping, mappings, string

ENDINGS: dict[str, State] = {
    "completed": "completed",
    "expired": "expired",
    "cancelled": "cancelled",
    "failed": "failed",
}
UNREACHED = {"batch_expired", "batch_cancelled"}


class OpenAiBatches(BatchApi):
    most_requests = 50_000
    most_bytes = 200_000_000

    def request(self, name: str, body: Json) -> Json:
        return {"custom_id": name, "method": "POST", "url": self._endpoint, "body": body}

    async def prepare(self, batch: PendingBatch, upload: IO[bytes]) -> str:
        file = (f"metagauge-{batch.label}.jsonl", upload, "application/jsonl")
        form = {"data": {"purpose": "batch"}, "files": {"file": file}}
        return text_of((await self._client.call("POST", "files", True, **form)).body, "id")

    async def create(self, batch: PendingBatch, upload: IO[bytes], prepared: str) -> str:
        order = {
            "input_file_id": prepared,
            "endpoint": self._endpoint,
            "completion_window": "24h",
            "metadata": {"metagauge": batch.label},
        }
        return text_of(await self._client.buy("batches", json=order), "id")

    async def find(self, batch: PendingBatch) -> Search:
        async for each in self._listed("batches", 100, "after"):
            if mapping(each.get("metadata")).get("metagauge") == batch.label:
                return Search(each["id"])
        return Search()

    async def status(self, batch_id: str) -> Status:
        body = await self._client.get(f"batches/{batch_id}")
        state = ENDINGS.get(text_of(body, "status"), "running")
        errors = mappings(mapping(body.get("errors")).get("data"))
        if state == "failed" and any(e.get("code") == "token_limit_exceeded" for e in errors):
            state = "over quota"
        names = filter(None, (body.get("output_file_id"), body.get("error_file_id")))
        return Status(
            state,
            done=count(mapping(body.get("request_counts")).get("completed")),
            files=tuple(f"files/{name}/content" for name in names),
            cause=" ".join(f"{e.get('code')}: {e.get('message')}" for e in errors[:1]),
        )

    def result(self, line: Json) -> Result:
        name, error = string(line.get("custom_id")), mapping(line.get("error"))
        if response := mapping(line.get("response")):
            return Result(name, count(response.get("status_code")), mapping(response.get("body")))
        code = string(error.get("code"))
        status = None if code in UNREACHED else 500 if code in ("", "server_error") else 400
        return Result(name, status, {"error": error})

    @property
    def _endpoint(self) -> str:
        return "/v1" + self._settings.endpoint.removeprefix(self._settings.root)
