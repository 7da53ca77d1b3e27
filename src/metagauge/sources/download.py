"""Downloading a source's files. Only a file with the pinned hash reaches its place."""

import hashlib
import io
import queue
import tarfile
import tempfile
import threading
import time
import uuid
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import IO
from urllib.parse import quote

import httpx

from metagauge.sources.catalog import Source

REACH_SECONDS = 6.0
"""How long the server may take to show that it is there."""
RETRY_SECONDS = (0.5, 2.0)
_STALL_SECONDS = 15.0
_LARGEST_BYTES = 500_000_000


class DownloadError(Exception):
    """The message is a clause that gives the cause."""


def download(source: Source, paths: list[str], folder: Path) -> None:
    try:
        timeout = httpx.Timeout(_STALL_SECONDS, connect=REACH_SECONDS)
        with httpx.Client(timeout=timeout, follow_redirects=True) as client:
            _reach(client, _address(source, paths[0]))
            if source.is_archive:
                _download_archive(client, source, paths, folder)
                return
            with ThreadPoolExecutor(8) as pool:
                # The first failure cancels the files that have not started.
                list(pool.map(lambda path: _download_file(client, source, path, folder), paths))
    except (OSError, ImportError, ValueError, tarfile.TarError, httpx.InvalidURL) as error:
        raise DownloadError(str(error)) from error  # A full disk, or an unusable proxy setting.


def _address(source: Source, path: str) -> str:
    return source.address if source.is_archive else f"{source.address}/{quote(path)}"


def _reach(client: httpx.Client, address: str) -> None:
    """Fail soon without a network. In a thread, because no timeout covers looking up a name."""
    outcome: queue.SimpleQueue[Exception | None] = queue.SimpleQueue()

    def knock() -> None:
        try:
            client.head(address)
            outcome.put(None)
        except Exception as error:
            outcome.put(error)

    threading.Thread(target=knock, daemon=True).start()
    host = httpx.URL(address).host
    try:
        error = outcome.get(timeout=REACH_SECONDS)
    except queue.Empty:
        raise DownloadError(f"{host} did not answer in {REACH_SECONDS:g} seconds") from None
    if error:
        raise DownloadError(f"{host} cannot be reached ({error or type(error).__name__})")


def _download_file(client: httpx.Client, source: Source, path: str, folder: Path) -> None:
    content = io.BytesIO()
    _receive(client, _address(source, path), content)
    _keep(content.getvalue(), source, path, folder)


def _download_archive(client: httpx.Client, source: Source, paths: list[str], folder: Path) -> None:
    remaining = set(paths)
    with tempfile.TemporaryFile() as content:
        _receive(client, source.address, content)
        content.seek(0)
        with tarfile.open(fileobj=content) as archive:
            for member in archive:
                path = member.name.removeprefix("./")
                if path in remaining and member.isfile() and (file := archive.extractfile(member)):
                    _keep(file.read(_LARGEST_BYTES), source, path, folder)
                    remaining.remove(path)
    if remaining:
        raise DownloadError(f"the archive lacks {min(remaining)}")


def _receive(client: httpx.Client, address: str, content: IO[bytes]) -> None:
    for pause in (*RETRY_SECONDS, None):
        content.seek(0)
        content.truncate()
        try:
            with client.stream("GET", address) as response:
                if response.status_code == 200:
                    for chunk in response.iter_bytes():
                        content.write(chunk)
                        if content.tell() > _LARGEST_BYTES:
                            raise DownloadError(f"{address} is far larger than the pinned file")
                    return
                cause = f"{address} gave HTTP {response.status_code}"
                may_pass = response.status_code == 429 or response.is_server_error
        except httpx.HTTPError as error:
            cause = f"{address} broke off ({type(error).__name__})"
            may_pass = not isinstance(error, httpx.TimeoutException)
        if pause is None or not may_pass:
            raise DownloadError(cause)
        time.sleep(pause)


def _keep(content: bytes, source: Source, path: str, folder: Path) -> None:
    if hashlib.sha256(content).hexdigest() != source.files[path]:
        raise DownloadError(f"{path} does not have the pinned SHA-256")
    target = folder / path
    target.parent.mkdir(parents=True, exist_ok=True)
    partial = target.with_name(f".{uuid.uuid4().hex}.partial")
    try:
        partial.write_bytes(content)
        partial.replace(target)
    finally:
        partial.unlink(missing_ok=True)
