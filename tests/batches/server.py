"""A loopback server for the three vendors' batch APIs, which counts what is bought.

test_server.py proves it against each vendor's own SDK. The routes are in vendors.py.
"""

import contextlib
import json
import random
import re
import threading
from collections import Counter
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, unquote, urlsplit

from tests.batches.replies import conversation, reply_body
from tests.batches.vendors import ROUTES, RefusalError

KEY = "sk-dummy/0123456789abcdef"


@dataclass
class Fate:
    """How a batch ends."""

    ending: str = "completed"
    """Or `expired`, `cancelled`, or `failed` with the code in `cause`."""
    share: float = 1.0
    """Of its requests, those that are reached."""
    cause: str = ""


@dataclass
class Batch:
    vendor: str
    number: int
    size: int
    fate: Fate
    results: list
    """(id, status, body) in no order. The status of a request that was not reached is None."""
    details: dict
    looks: int = 0
    ended: bool = False
    archived: bool = False


@dataclass
class Call:
    method: str
    path: str
    query: dict
    headers: dict
    content: bytes = field(repr=False)

    @property
    def body(self):
        return json.loads(self.content)


class BatchServer:
    """`before` and `after` get the name of each step. They may wait or raise a `RefusalError`,
    and a `ConnectionError` from either drops the connection."""

    def __init__(self):
        self.key = KEY
        self.bought = Counter()
        self.direct = 0
        self.batches = []
        self.files = {}
        self.steps = []
        self.fates = []
        """For the next batches, in turn."""
        self.respond = lambda form, body: (200, reply_body(form, body))
        self.before = self.after = lambda step: None
        self.held = False
        """While it is set, no batch ends."""
        self.looks = 1
        """A batch is still running the first time that it is looked at."""
        self.page = 100
        self.most_requests = {"openai": 50_000, "anthropic": 100_000, "gemini": float("inf")}
        self.most_bytes = {"openai": 200e6, "anthropic": 256e6, "gemini": 2e9}
        self.required = {}
        """Headers or query parameters that every call must have."""
        self.cut_results = 0
        """So many downloads lose their last line."""
        self._lock = threading.Lock()

    def __enter__(self):
        self._http = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
        self._http.owner = self
        self.origin = f"http://127.0.0.1:{self._http.server_port}"
        threading.Thread(target=self._http.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self._http.shutdown()
        self._http.server_close()

    def url(self, vendor):
        return f"{self.origin}/{'v1beta' if vendor == 'gemini' else 'v1'}"

    @property
    def bought_twice(self):
        return [asked for asked, times in self.bought.items() if times > 1]

    def sell(self, form, body):
        status, reply = self.respond(form, body)
        if status == 200:
            temperature = body.get("generationConfig", body).get("temperature")
            self.bought[body.get("model"), temperature, conversation(form, body)] += 1
        return status, reply

    def add_batch(self, vendor, form, requests, fate=None, **details):
        """Its replies are paid for at once, whether or not anybody comes for them."""
        fate = fate or (self.fates.pop(0) if self.fates else Fate())
        lost = fate.ending == "failed" or (vendor, fate.ending) == ("gemini", "expired")
        reached = 0 if lost else round(fate.share * len(requests))
        results = [
            (name, *(self.sell(form, body) if place < reached else (None, None)))
            for place, (name, body) in enumerate(requests)
        ]
        random.Random(len(self.batches)).shuffle(results)
        self.batches.append(Batch(vendor, len(self.batches), len(requests), fate, results, details))
        return self.batches[-1]

    def look_at(self, batch):
        batch.looks += 1
        batch.ended = batch.ended or (batch.looks > self.looks and not self.held)
        return batch

    def answer(self, call):
        for method, pattern, step, route in ROUTES:
            if method == call.method and (found := re.fullmatch(pattern, call.path)):
                self._admit(call, step)
                self.steps.append(step)
                self.before(step)
                with self._lock:
                    answer = route(self, call, *found.groups())
                self.after(step)
                return answer
        raise RefusalError(404, f"no route {call.method} {call.path}")

    def _admit(self, call, step):
        given = {
            call.headers.get(name) for name in ("authorization", "x-api-key", "x-goog-api-key")
        }
        if not given & {self.key, f"Bearer {self.key}"} and step != "upload bytes":
            raise RefusalError(401, f"Incorrect API key: {' '.join(filter(None, given))}")
        if "/messages" in call.path and "anthropic-version" not in call.headers:
            raise RefusalError(400, "anthropic-version: header is required")
        if not self.required.items() <= (call.headers | call.query).items():
            raise RefusalError(403, "a header or a query parameter is missing")


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def handle(self):
        with contextlib.suppress(ConnectionError):
            super().handle()

    def do_GET(self):
        url, length = urlsplit(self.path), int(self.headers.get("content-length", 0))
        content = self.rfile.read(length)
        if len(content) < length:
            raise ConnectionError
        headers = {name.lower(): value for name, value in self.headers.items()}
        call = Call(self.command, unquote(url.path), dict(parse_qsl(url.query)), headers, content)
        try:
            status, body, extra = self.server.owner.answer(call)
        except RefusalError as refusal:
            status, body, extra = refusal.status, refusal.body, {}
        is_file = isinstance(body, bytes)
        body = body if is_file else json.dumps(body).encode()
        kind = "application/binary" if is_file else "application/json"
        self.send_response(status)
        for name, value in {"content-type": kind, "content-length": len(body), **extra}.items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(body)

    do_POST = do_GET  # noqa: N815

    def log_message(self, *_):
        pass
