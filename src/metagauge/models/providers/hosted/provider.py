"""The one retry loop, for every vendor."""

import asyncio
import contextlib
import dataclasses
import json
import os
import random
import re
import time
from urllib.parse import urlsplit

import httpx

from metagauge.models.exchange import ModelStoppedError, Reply, Request, RequestFailedError
from metagauge.models.providers.hosted import anthropic, gemini, openai, wire
from metagauge.models.providers.hosted.connections import Connections, OversizeError, Response
from metagauge.models.providers.hosted.faults import Fault, classify, error_in
from metagauge.models.providers.hosted.pace import LONGEST_PAUSE, Pace
from metagauge.models.providers.hosted.settings import HostedSettings
from metagauge.models.store.records import encodable

DIALECTS: dict[str, wire.Dialect] = {"openai": openai, "anthropic": anthropic, "gemini": gemini}
FIRST_BACKOFF = 0.5
LONGEST_BACKOFF = 30.0
FIRST_CONTACT_RETRIES = 2
"""A server that has never answered is more likely a wrong address than an outage."""
SHORTEST_SECRET = 8
"""Servers without keys take a placeholder such as `x`, which must not be cut out of replies."""


class HostedProvider:
    def __init__(self, settings: HostedSettings) -> None:
        self._settings = settings
        self._dialect = DIALECTS[settings.provider]
        self._key = _api_key(settings)
        self._connections = Connections(
            settings.root, settings.endpoint, self._dialect.headers(self._key)
        )
        account = f"{urlsplit(settings.root).netloc} {self._key}"
        self._pace = Pace(account, settings.requests_per_minute)
        self._slots = asyncio.Semaphore(settings.concurrency)
        self._halted = asyncio.Event()
        self._cause = ""
        self._reached = False
        self._replies = 0
        self._down = False

    async def complete(self, request: Request) -> Reply:
        settings = self._settings
        conversation = wire.sendable(request.conversation, settings.system_role)
        body = wire.merged(self._dialect.body(settings, conversation), settings.extra_body)
        async with self._slots:
            return await self._retry(json.dumps(body).encode())

    def halt(self, cause: str) -> None:
        """Send nothing more. Requests that are with the server are paid for, so they finish."""
        self._cause = self._cause or cause
        self._halted.set()

    async def close(self) -> None:
        await self._connections.close()
        self._pace.close()

    async def _retry(self, content: bytes) -> Reply:
        settings = self._settings
        retries, replies, at_start = 0, self._replies, self._replies
        await self._turn()
        deadline = time.monotonic() + settings.deadline
        while True:
            result = await self._attempt(
                content, min(settings.timeout, deadline - time.monotonic())
            )
            if isinstance(result, Reply):
                self._replies += 1
                self._down = False
                return result
            message = self._redacted(result.message)
            if cause := self._stopping(result, message, retries):
                self.halt(cause)
                raise ModelStoppedError(self._cause)
            if result.action == "fail":
                raise RequestFailedError(message)
            wait = min(LONGEST_BACKOFF, FIRST_BACKOFF * 2**retries) * random.uniform(0.5, 1)
            if result.wait is not None:
                wait = result.wait + random.uniform(0, 0.1 * min(wait, 5))
                if result.action == "throttle":
                    self._pace.pause(result.wait)
            # Being told to wait while others get through is queueing, not failing.
            queueing = result.action == "throttle" and result.wait and self._replies > replies
            retries, replies = retries + (not queueing), self._replies
            if retries > (min(1, settings.retries) if self._down else settings.retries):
                # If nothing else got through either, the next requests need not try for as long.
                self._down = self._replies == at_start
                raise RequestFailedError(f"{message} (given up after its `retries`)")
            if time.monotonic() + wait < deadline:
                await self._sleep(wait)
                await self._turn()
                if time.monotonic() < deadline:
                    continue
            raise RequestFailedError(f"{message} (given up at the `deadline`)")

    def _stopping(self, fault: Fault, message: str, retries: int) -> str:
        """Why this fault ends the model's run, if it does."""
        if fault.action == "stop":
            return message
        if fault.action == "throttle" and (fault.wait or 0) > LONGEST_PAUSE:
            return f"The server asks for a wait of {fault.wait:.0f} s: run again then. {message}"
        patience = min(FIRST_CONTACT_RETRIES, self._settings.retries)
        if fault.action == "unreachable" and not self._reached and retries >= patience:
            root = self._settings.root
            return (
                f"{root} cannot be reached ({message}): check `base_url` and that the server runs."
            )
        return ""

    async def _attempt(self, content: bytes, seconds: float) -> Reply | Fault:
        start = time.monotonic()
        try:
            # A clock on the whole attempt: a read timeout is reset by every keep-alive line.
            async with asyncio.timeout(seconds):
                response = await self._connections.post(content)
        except TimeoutError:
            return Fault("retry", f"no reply within the `timeout` of {seconds:.3g} s")
        except (httpx.ConnectError, httpx.ConnectTimeout, httpx.ProxyError) as error:
            return Fault("unreachable", str(error) or type(error).__name__)
        except (httpx.HTTPError, OSError) as error:
            self._reached = True
            return Fault("retry", f"the connection broke: {str(error) or type(error).__name__}")
        except OversizeError as error:
            return Fault("fail", str(error))
        self._reached = True
        raw = self._redacted(response.text)
        result = self._read(response._replace(text=raw))
        if isinstance(result, Fault):
            if result.action != "refused" and result.action != "truncated":
                return result
            result = Reply("", result.action)
        return dataclasses.replace(
            result, text=encodable(result.text), raw=raw, seconds=round(time.monotonic() - start, 3)
        )

    def _read(self, response: Response) -> Reply | Fault:
        status, headers, text = response
        try:
            parsed = json.loads(text.removeprefix("\ufeff"))
        except (ValueError, RecursionError):
            parsed = None
        # Google wraps some errors in a list.
        body = next(iter(wire.mappings(parsed)), wire.mapping(parsed))
        error = error_in(body)
        if status != 200 or error:
            return classify(self._settings, status, headers, error, text)
        if parsed is None:
            return Fault("retry", f"the body is not JSON: {text.strip()[:100]!r}")
        try:
            return self._dialect.read(body)
        except wire.NoReplyError as no_reply:
            return Fault("retry", str(no_reply))

    async def _turn(self) -> None:
        if not self._halted.is_set():
            await self._pace.turn(self._sleep)
        if self._halted.is_set():
            raise ModelStoppedError(self._cause)

    async def _sleep(self, seconds: float) -> None:
        with contextlib.suppress(TimeoutError):
            async with asyncio.timeout(seconds):
                await self._halted.wait()
            raise ModelStoppedError(self._cause)

    def _redacted(self, text: str) -> str:
        return text.replace(self._key, "[key]") if len(self._key) >= SHORTEST_SECRET else text


def _api_key(settings: HostedSettings) -> str:
    variable = settings.key_variable
    if variable is None:
        return ""
    key = os.environ.get(variable, "").strip()
    if not key:
        raise ModelStoppedError(f"{variable} is not set: export the key, or correct `api_key_env`.")
    if not re.fullmatch(r"[!-~]+", key):
        raise ModelStoppedError(f"{variable} holds a space or another character that no key has.")
    return key
