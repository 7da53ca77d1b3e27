"""Gemini's Batch API. Requests go by file, so that results come as lines."""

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
    "SUCCEEDED": "completed",
    "EXPIRED": "expired",
    "CANCELLED": "cancelled",
    "FAILED": "failed",
}
CANCELLED = 1
STATUSES = {3: 400, 5: 404, 7: 403, 8: 429, 9: 400, 11: 400, 16: 401}
"""From gRPC's codes, which errors within a batch have."""


class GeminiBatches(BatchApi):
    most_requests = 50_000
    """The vendor states none, but nothing is kept of a batch that expires."""
    most_bytes = 2_000_000_000

    def request(self, name: str, body: Json) -> Json:
        return {"key": name, "request": body}

    async def prepare(self, batch: PendingBatch, upload: IO[bytes]) -> str:
        host, _, version = self._settings.root.rpartition("/")
        start = {
            "x-goog-upload-protocol": "resumable",
            "x-goog-upload-command": "start",
            "x-goog-upload-header-content-length": str(batch.size),
            "x-goog-upload-header-content-type": "application/jsonl",
        }
        file = {"file": {"displayName": _name(batch)}}
        started = await self._client.call(
            "POST", f"{host}/upload/{version}/files", headers=start, json=file
        )
        whole = {"x-goog-upload-command": "upload, finalize", "x-goog-upload-offset": "0"}
        address = text_of(dict(started.headers), "x-goog-upload-url")
        done = await self._client.call("POST", address, headers=whole, upload=upload)
        return text_of(mapping(done.body.get("file")), "name")

    async def create(self, batch: PendingBatch, upload: IO[bytes], prepared: str) -> str:
        address = self._settings.endpoint.replace(":generateContent", ":batchGenerateContent")
        order = {"batch": {"displayName": _name(batch), "inputConfig": {"fileName": prepared}}}
        return text_of(await self._client.buy(address, json=order), "name")

    async def find(self, batch: PendingBatch) -> Search:
        token = None
        while True:
            page = await self._client.get("batches", pageSize=100, pageToken=token)
            for each in mappings(page.get("operations")):
                if mapping(each.get("metadata")).get("displayName") == _name(batch):
                    return Search(text_of(each, "name"))
            if not (token := page.get("nextPageToken")):
                return Search()

    async def status(self, batch_id: str) -> Status:
        body = await self._client.get(batch_id)
        metadata, error = mapping(body.get("metadata")), mapping(body.get("error"))
        state = ENDINGS.get(text_of(metadata, "state").rpartition("_STATE_")[2], "running")
        if state == "failed" and STATUSES.get(count(error.get("code"))) == 429:
            state = "over quota"
        output = mapping(metadata.get("output") or body.get("response"))
        file = string(output.get("responsesFile"))
        done = str(mapping(metadata.get("batchStats")).get("successfulRequestCount"))
        # What an expired batch counts as done is not handed out.
        counted = done.isdecimal() and (file or state in ("running", "completed"))
        files = (f"{file}:download?alt=media",) if file else ()
        return Status(state, int(done) if counted else 0, files, string(error.get("message")))

    def result(self, line: Json) -> Result:
        name, error = string(line.get("key")), mapping(line.get("error"))
        if not error:
            return Result(name, 200, mapping(line.get("response")))
        code = count(error.get("code"))
        status = code if code >= 400 else STATUSES.get(code, 500)
        return Result(name, None if code == CANCELLED else status, {"error": error})


def _name(batch: PendingBatch) -> str:
    return f"metagauge-{batch.label}"
