"""A scripted HTTP server on a loopback socket, light enough to serve the benchmarks too."""

import asyncio
import hashlib
import json
import re
import threading
import time
from dataclasses import dataclass, field


@dataclass
class Call:
    number: int
    path: str
    headers: dict
    content: bytes
    time: float

    @property
    def body(self):
        return json.loads(self.content)


@dataclass
class Answer:
    body: object = None
    status: int = 200
    headers: dict = field(default_factory=dict)
    delay: float = 0.0
    behaviour: str = "send"
    """Or `drop` the connection, `cut` the body short, `drip` blank lines for ever, or `hang`."""


def chat(content, finish="stop", **message):
    return {
        "id": "chatcmpl-1",
        "object": "chat.completion",
        "created": 0,
        "model": "served-2026-01",
        "choices": [
            {
                "index": 0,
                "message": {"role": "assistant", "content": content, **message},
                "finish_reason": finish,
            }
        ],
        "usage": {"prompt_tokens": 100, "completion_tokens": 10, "total_tokens": 110},
    }


def error(status, message="No.", headers=None, **fields):
    return Answer({"error": {"message": message, **fields}}, status, headers or {})


def guess(call, delay=0.0):
    """A well-formed reply that depends on the conversation alone."""
    messages = call.body["messages"]
    a, b, *_ = hashlib.sha256(json.dumps(messages).encode()).digest()
    asked = messages[-1]["content"]
    shown = re.search(r"^Options: (.*)", asked, re.M)
    options = shown[1].split(" | ") if shown else re.findall(r"^([A-D])\. ", asked, re.M) or "0123"
    pick = options[a % len(options)]
    return Answer(chat(f"Answer: {pick}\nConfidence: {b % 6}"), delay=delay)


class Server:
    """`respond` maps a `Call` to an `Answer`, and may be replaced while the server runs."""

    def __init__(self, respond=guess, record=True):
        self.respond = respond
        self.calls = []
        self.count = self.open = self.most_open = self.connections = 0
        self._record = record

    def __enter__(self):
        ready = threading.Event()
        self._thread = threading.Thread(target=lambda: asyncio.run(self._serve(ready)), daemon=True)
        self._thread.start()
        ready.wait()
        return self

    def __exit__(self, *_):
        self._loop.call_soon_threadsafe(self._done.set)
        self._thread.join()

    def script(self, *answers):
        """These answers in turn, and the last one ever after."""
        start = self.count
        self.respond = lambda call: answers[min(call.number - start, len(answers) - 1)]

    def wait_for(self, count, seconds=120):
        end = time.monotonic() + seconds
        while self.count < count:
            assert time.monotonic() < end, f"{self.count} of {count} requests came"
            time.sleep(0.02)

    async def _serve(self, ready):
        self._loop, self._done = asyncio.get_running_loop(), asyncio.Event()
        server = await asyncio.start_server(self._connection, "127.0.0.1", 0, backlog=1024)
        self.url = f"http://127.0.0.1:{server.sockets[0].getsockname()[1]}/v1"
        ready.set()
        await self._done.wait()
        server.close()

    async def _connection(self, reader, writer):
        self.connections += 1
        try:
            while await self._exchange(reader, writer):
                pass
        except (OSError, asyncio.IncompleteReadError, asyncio.CancelledError):
            pass
        finally:
            writer.close()

    async def _exchange(self, reader, writer):
        first, *lines = (await reader.readuntil(b"\r\n\r\n")).decode().strip().split("\r\n")
        headers = {name.lower(): value for name, _, value in (x.partition(": ") for x in lines)}
        content = await reader.readexactly(int(headers.get("content-length", 0)))
        call = Call(self.count, first.split()[1], headers, content, time.monotonic())
        if self._record:
            self.calls.append(call)
        answer = self.respond(call)
        self.count += 1
        self.open += 1
        self.most_open = max(self.most_open, self.open)
        try:
            await asyncio.sleep(answer.delay)
            return await self._send(answer, reader, writer)
        finally:
            self.open -= 1

    async def _send(self, answer, reader, writer):
        if answer.behaviour == "hang":
            await reader.read()
        if answer.behaviour in ("drop", "hang"):
            return False
        body = answer.body if isinstance(answer.body, bytes) else json.dumps(answer.body).encode()
        length = len(body) + 10**6 * (answer.behaviour != "send")
        headers = {"content-type": "application/json", "content-length": length, **answer.headers}
        head = "".join(f"{name}: {value}\r\n" for name, value in headers.items())
        writer.write(f"HTTP/1.1 {answer.status} X\r\n{head}\r\n".encode() + body)
        await writer.drain()
        while answer.behaviour == "drip":
            await asyncio.sleep(0.02)
            writer.write(b"\n")
            await writer.drain()
        return answer.behaviour == "send"
