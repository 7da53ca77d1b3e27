"""The one retry loop, for every vendor."""

import asyncio
import contextlib
import dataclasses
import json
import random
import time
from collections.abc import Awaitable, Callable

import httpx

from metagauge.models.exchange import ModelStoppedError, Reply, Request, RequestFailedError
from metagauge.models.providers.hosted.codec import Codec
from metagauge.models.providers.hosted.connections import Connections, OversizeError
from metagauge.models.providers.hosted.faults import Fault
from metagauge.models.providers.hosted.pace import LONGEST_PAUSE, Pace
from metagauge.models.providers.hosted.settings import HostedSettings

FIRST_BACKOFF = 0.5
LONGEST_BACKOFF = 30.0
FIRST_CONTACT_RETRIES = 2
"""A server that has never answered is more likely a wrong address than an outage."""
BILLED_RETRIES = 3
"""An attempt that is billed and gives no reply is repeated at most this often."""


class HostedProvider:
    def __init__(self, settings: HostedSettings) -> None:
        self.on_discard: Callable[[Request, Reply], None] = lambda request, billed: None
        self.readmit: Callable[[Request], Awaitable[None]] = lambda request: asyncio.sleep(0)
        self._settings = settings
        self._codec = codec = Codec(settings)
        self._connections = Connections(
            settings.root, settings.endpoint, codec.headers, codec.params
        )
        self._pace = Pace(codec.account, settings.requests_per_minute)
        self._slots = asyncio.Semaphore(settings.concurrency)
        self._halted = asyncio.Event()
        self._cause = ""
        self._reached = False
        self._replies = 0
        self._down = False

    async def complete(self, request: Request) -> Reply:
        async with self._slots:
            return await self._retry(request, json.dumps(self._codec.body(request)).encode())

    def halt(self, cause: str) -> None:
        """Send nothing more. Requests that are with the server are paid for, so they finish."""
        self._cause = self._cause or cause
        self._halted.set()

    async def close(self) -> None:
        await self._connections.close()
        self._pace.close()

    async def _retry(self, request: Request, content: bytes) -> Reply:
        settings = self._settings
        retries, replies, at_start = 0, self._replies, self._replies
        billed = 0
        await self._turn()
        deadline = time.monotonic() + settings.deadline
        while True:
            result = await self._attempt(
                request, content, min(settings.timeout, deadline - time.monotonic())
            )
            if isinstance(result, Reply):
                self._replies += 1
                self._down = False
                return result
            message = self._codec.scrub(result.message)
            if cause := self._stopping(result, message, retries):
                self.halt(cause)
            if result.billed is not None:
                billed += 1
                self.on_discard(request, result.billed)
            if cause:
                raise ModelStoppedError(self._cause)
            if result.action == "fail":
                raise RequestFailedError(message)
            if billed > BILLED_RETRIES:
                raise RequestFailedError(f"{message} (given up after {billed} billed attempts)")
            wait = min(LONGEST_BACKOFF, FIRST_BACKOFF * 2**retries) * random.uniform(0.5, 1)
            if result.wait is not None:
                wait = result.wait + random.uniform(0, 0.1 * min(wait, 5))
                if result.action == "throttle":
                    self._pace.pause(result.wait)
            # Being told to wait while others get through is queueing, not failing.
            queueing = result.action == "throttle" and result.wait != 0 and self._replies > replies
            retries, replies = retries + (not queueing), self._replies
            if retries > (min(1, settings.retries) if self._down else settings.retries):
                # If nothing else got through either, the next requests need not try for as long.
                self._down = self._replies == at_start
                raise RequestFailedError(f"{message} (given up after its `retries`)")
            if time.monotonic() + wait < deadline:
                await self._sleep(wait)
                if result.billed is not None:
                    await self._readmitted(request)
                await self._turn()
                if time.monotonic() < deadline:
                    continue
            raise RequestFailedError(f"{message} (given up at the `deadline`)")

    async def _readmitted(self, request: Request) -> None:
        self._slots.release()  # the requests that it waits for may need the slot
        try:
            await self.readmit(request)
        finally:
            await self._slots.acquire()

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

    async def _attempt(self, request: Request, content: bytes, seconds: float) -> Reply | Fault:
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
        result = self._codec.read(*response, request)
        if isinstance(result, Fault):
            return result
        return dataclasses.replace(result, seconds=round(time.monotonic() - start, 3))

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
