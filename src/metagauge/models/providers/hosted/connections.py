"""HTTP connections to one server."""

import asyncio
import ssl
import urllib.request
from collections.abc import Mapping
from typing import NamedTuple
from urllib.parse import quote

import httpx

LARGEST_BODY = 32 * 2**20
CONNECT_SECONDS = 10.0
POLL_SECONDS = 0.5
KEEP_ALIVE_SECONDS = 4.0  # common servers close an idle connection after five


class OversizeError(Exception):
    pass


class Response(NamedTuple):
    status: int
    headers: Mapping[str, str]
    text: str


class Connections:
    """Each request in flight has a pool of its own, holding one connection.

    httpcore rescans a pool whenever a request enters or leaves it, which at 64 connections
    takes most of the processor.
    """

    def __init__(
        self, root: str, endpoint: str, headers: Mapping[str, str], query: Mapping[str, str]
    ) -> None:
        self._root = root
        self._url = httpx.URL(endpoint, params=query or None)
        self._headers = {"content-type": "application/json", "user-agent": "metagauge", **headers}
        self._proxy = proxy_for(self._url)
        self._tls = tls_for(self._url)
        self._idle: list[httpx.AsyncHTTPTransport] = []

    async def post(self, content: bytes) -> Response:
        pool = self._idle.pop() if self._idle else self._new_pool()
        try:
            response = await self._send(pool, "POST", self._url, content)
            # NVIDIA's hosted endpoints answer a slow request with a ticket.
            ticket = response.headers.get("nvcf-reqid")
            while response.status == 202 and ticket:
                await asyncio.sleep(POLL_SECONDS)
                status = httpx.URL(f"{self._root}/status/{quote(ticket, safe='')}")
                response = await self._send(pool, "GET", status, None)
            return response
        finally:
            self._idle.append(pool)

    async def close(self) -> None:
        while self._idle:
            await self._idle.pop().aclose()

    def _new_pool(self) -> httpx.AsyncHTTPTransport:
        limits = httpx.Limits(keepalive_expiry=KEEP_ALIVE_SECONDS)
        return httpx.AsyncHTTPTransport(verify=self._tls, limits=limits, proxy=self._proxy)

    async def _send(
        self, pool: httpx.AsyncHTTPTransport, method: str, url: httpx.URL, content: bytes | None
    ) -> Response:
        timeout = {"timeout": {"connect": CONNECT_SECONDS}}
        request = httpx.Request(
            method, url, headers=self._headers, content=content, extensions=timeout
        )
        response = await pool.handle_async_request(request)
        body = bytearray()
        try:
            async for chunk in response.aiter_bytes():
                body += chunk
                if len(body) > LARGEST_BODY:
                    raise OversizeError(f"the reply is larger than {LARGEST_BODY // 2**20} MB")
        finally:
            await response.aclose()
        return Response(response.status_code, response.headers, body.decode(errors="replace"))


def tls_for(url: httpx.URL) -> ssl.SSLContext:
    plain = url.scheme == "http"  # loading certificates takes a while
    return ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT) if plain else httpx.create_ssl_context()


def proxy_for(url: httpx.URL) -> str | None:
    if url.host in ("localhost", "127.0.0.1", "::1") or urllib.request.proxy_bypass(url.host):
        return None
    proxies = urllib.request.getproxies()
    proxy = proxies.get(url.scheme) or proxies.get("all")
    return f"http://{proxy}" if proxy and "://" not in proxy else proxy
