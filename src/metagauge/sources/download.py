"""Downloading a source's files. Only a file with the pinned hash reaches its place."""

import tarfile
import tempfile
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from urllib.parse import quote

import pooch

from metagauge.core.source import Source

TIMEOUT_SECONDS = (6.0, 15.0)
"""To connect, and to stay silent after that."""
FAILURES = (OSError, ValueError, tarfile.TarError)
"""Of the network or the disk, of a hash or a proxy setting, and of an archive."""


def download(source: Source, paths: list[str], folder: Path) -> None:
    pooch.get_logger().setLevel("WARNING")
    urls = {path: f"{source.address}/{quote(path)}" for path in paths}
    files = pooch.Pooch(folder, "", source.files, urls, retry_if_failed=1)
    http = pooch.HTTPDownloader(timeout=TIMEOUT_SECONDS, chunk_size=1 << 16)
    for path in paths:
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
    if not source.address.endswith(".tar"):
        with ThreadPoolExecutor(8) as pool:
            # The first failure cancels the files that have not started.
            list(pool.map(lambda path: files.fetch(path, _shared, http), paths))
        return
    with tempfile.TemporaryFile() as content:
        http(source.address, content, None)
        content.seek(0)
        with tarfile.open(fileobj=content) as archive:
            members = {each.name.removeprefix("./"): each for each in archive if each.isfile()}
            for path in paths:
                if path not in members or not (member := archive.extractfile(members[path])):
                    raise ValueError(f"the archive lacks {path}")
                files.fetch(path, _shared, partial(_write, member.read()))


def _shared(file: str, _action: str, _files: object) -> None:
    """As readable as its folder, since pooch leaves a file to its owner alone."""
    Path(file).chmod(Path(file).parent.stat().st_mode & 0o666)


def _write(content: bytes, _url: str, target: str, _files: object) -> None:
    Path(target).write_bytes(content)
