"""HTTP calls to a batch API. Uploads and results go through files, never through memory."""

import asyncio
import json
import os
import random
from collections.abc import AsyncIterator, Mapping
from typing import IO, Any, Literal, NamedTuple

import httpx

from metagauge.models.providers.hosted import provider
from metagauge.models.providers.hosted.codec import Codec
from metagauge.models.providers.hosted.connections import CONNECT_SECONDS, proxy_for, tls_for
from metagauge.models.providers.hosted.faults import Fault
from metagauge.models.providers.hosted.pace import LONGEST_PAUSE
from metagauge.models.providers.hosted.settings import HostedSettings
from metagauge.models.providers.hosted.wire import Json, mapping

CHUNK_BYTES = 2**18
MOST_REDIRECTS = 5

Trouble = Literal["passing", "too much", "missing", "lasting"]


class CallError(Exception):
    def __init__(
        self, message: str, trouble: Trouble, rejected: bool = False, wait: float | None = None
    ) -> None:
        super().__init__(message)
        self.trouble = trouble
        self.rejected = rejected
        """Whether it is certain that the server did not act on the call."""
        self.wait = wait
        """The least time before the call may be repeated, or None if that would not help."""


class Answer(NamedTuple):
    body: Json
    headers: Mapping[str, str]


class Client:
    def __init__(self, settings: HostedSettings, codec: Codec) -> None:
        self.reached = False
        self.root = httpx.URL(settings.root)
        self._settings = settings
        self._codec = codec
        # No connection is kept, since one that has gone stale would leave a creation in doubt.
        transport = httpx.AsyncHTTPTransport(
            verify=tls_for(self.root),
            proxy=proxy_for(self.root),
            limits=httpx.Limits(max_keepalive_connections=0),
        )
        timeout = httpx.Timeout(settings.timeout, connect=CONNECT_SECONDS)
        self._http = httpx.AsyncClient(transport=transport, timeout=timeout, trust_env=False)

    async def close(self) -> None:
        await self._http.aclose()

    async def get(self, path: str, **query: Any) -> Json:
        return (await self.call("GET", path, query=query)).body

    async def buy(self, path: str, **content: Any) -> Json:
        """A call that must not be carried out twice, so it is repeated only after a rejection."""
        return (await self.call("POST", path, repeatable=False, **content)).body

    async def call(self, method: str, path: str, repeatable: bool = True, **parts: Any) -> Answer:
        """`path` is under the API's root, or a whole address. `parts` are those of `_once`."""
        retries = 0
        while True:
            try:
                return await self._once(method, path, **parts)
            except CallError as error:
                patience = self._settings.retries
                if not self.reached:
                    patience = min(patience, provider.FIRST_CONTACT_RETRIES)
                if error.wait is None or error.wait > LONGEST_PAUSE:
                    raise
                if retries >= patience or not (repeatable or error.rejected):
                    raise
                backoff = min(provider.LONGEST_BACKOFF, provider.FIRST_BACKOFF * 2**retries)
                await asyncio.sleep(max(error.wait, backoff * random.uniform(0.5, 1)))
                retries += 1

    async def _once(
        self,
        method: str,
        path: str,
        query: Json | None = None,
        headers: Mapping[str, str] | None = None,
        upload: IO[bytes] | None = None,
        save: IO[bytes] | None = None,
        first_line: bool = False,
        **content: Any,
    ) -> Answer:
        url = httpx.URL(path if "://" in path else f"{self._settings.root}/{path}")
        url = url.copy_merge_params({k: v for k, v in (query or {}).items() if v is not None})
        headers = {"user-agent": "metagauge", **(headers or {})}
        if upload is not None:
            headers["content-length"] = str(upload.seek(0, os.SEEK_END))
            content["content"] = _chunks(upload)
        try:
            for _ in range(MOST_REDIRECTS):
                async with self._stream(method, url, headers, content) as response:
                    self.reached = True
                    if method == "GET" and response.has_redirect_location:
                        url = url.join(response.headers["location"])
                    elif save is not None and response.is_success:
                        await _save(response, save, first_line)
                        return Answer({}, response.headers)
                    else:
                        await response.aread()
                        return self._answer(response)
        except (httpx.HTTPError, httpx.InvalidURL) as error:
            unsent = isinstance(error, httpx.ConnectError | httpx.ConnectTimeout | httpx.ProxyError)
            cause = self._codec.scrub(str(error) or type(error).__name__)
            message = f"{self.root} did not answer ({cause})."
            raise CallError(message, "passing", rejected=unsent, wait=0) from None
        raise CallError(f"{self.root} redirects again and again: check `base_url`.", "lasting")

    def _stream(self, method: str, url: httpx.URL, headers: Json, content: Json) -> Any:
        """The server names addresses of its own choice, but secrets go only to the configured."""
        if (url.scheme, url.netloc) == (self.root.scheme, self.root.netloc):
            url, headers = url.copy_merge_params(self._codec.params), self._codec.headers | headers
        elif url.scheme != self.root.scheme:
            raise CallError(f"{self.root} points to {url.scheme}://{url.host}.", "lasting", True)
        return self._http.stream(method, url, headers=headers, **content)

    def _answer(self, response: httpx.Response) -> Answer:
        status = response.status_code
        if response.is_success:
            try:
                return Answer(mapping(json.loads(response.content or "{}")), response.headers)
            except ValueError:
                raise CallError("The server's answer is not JSON.", "passing", wait=0) from None
        fault = self._codec.read(status, response.headers, response.text)
        said = f"HTTP {status}: {' '.join(self._codec.scrub(response.text).split())[:300]}"
        fault = fault if isinstance(fault, Fault) else Fault("fail", said)
        rejected = status < 500 and status not in (408, 409)
        if status in (404, 410):
            raise CallError(said, "missing", rejected)
        if status == 413:
            raise CallError(said, "too much", rejected)
        if fault.action in ("retry", "throttle"):
            trouble: Trouble = "too much" if status == 429 else "passing"
            raise CallError(fault.message, trouble, rejected, fault.wait or 0)
        raise CallError(fault.message, "lasting", rejected)


async def _chunks(file: IO[bytes]) -> AsyncIterator[bytes]:
    file.seek(0)
    while chunk := file.read(CHUNK_BYTES):
        yield chunk


async def _save(response: httpx.Response, file: IO[bytes], first_line: bool) -> None:
    file.seek(0)
    file.truncate()
    async for chunk in response.aiter_bytes():
        file.write(chunk)
        if first_line and b"\n" in chunk:
            break
    file.seek(0)
