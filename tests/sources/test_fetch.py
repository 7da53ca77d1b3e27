import hashlib
import io
import socket
import subprocess
import sys
import tarfile
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace
from urllib.parse import unquote

import pytest

from metagauge.core.source import Source
from metagauge.sources import catalog, download
from metagauge.sources.fetch import SourceUnavailableError, locate, obtain

FILES = {"data/a (1).csv": b"first", "b.csv": b"second"}


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        path = unquote(self.path[1:])
        self.server.asked.append(path)
        found = 200 if path in self.server.files else 404
        self.send_response(self.server.statuses.pop() if self.server.statuses else found)
        self.end_headers()
        self.wfile.write(self.server.files.get(path, b""))

    def log_message(self, *_):
        pass


@pytest.fixture
def pin(monkeypatch, tmp_path, tmp_path_factory):
    """Pins a source called toy to a loopback port."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("METAGAUGE_SOURCES", raising=False)
    monkeypatch.setenv("no_proxy", "*")
    monkeypatch.setattr("pooch.core.time", SimpleNamespace(sleep=lambda _: None))
    sums = tmp_path_factory.mktemp("pinned") / "SHA256SUMS"
    sums.write_text(
        "".join(f"{hashlib.sha256(c).hexdigest()}  toy/{p}\n" for p, c in FILES.items())
    )

    def pin(port, path=""):
        source = Source("toy", "", "", f"http://127.0.0.1:{port}{path}", "its page", sums)
        monkeypatch.setitem(catalog.SOURCES, "toy", source)

    return pin


@pytest.fixture
def server(pin):
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.files, server.asked, server.statuses = dict(FILES), [], []
        pin(server.server_port)
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()


def contents(folder):
    files = (path for path in folder.rglob("*") if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in files}


def test_only_what_is_missing_or_damaged_is_downloaded(server):
    assert locate("toy") is None
    server.statuses = [503]
    folder = obtain("toy")
    assert contents(folder) == FILES
    assert locate("toy") == folder
    assert (folder / "b.csv").stat().st_mode & 0o666 == folder.stat().st_mode & 0o666
    server.asked.clear()
    (folder / "b.csv").write_text("edited")
    assert contents(obtain("toy")) == FILES
    assert server.asked == ["b.csv"]


@pytest.mark.parametrize(("served", "cause"), [({"b.csv": b"other"}, "SHA256"), ({}, "404")])
def test_a_wrong_file_is_never_kept(server, tmp_path, served, cause):
    del server.files["b.csv"]
    server.files |= served
    with pytest.raises(SourceUnavailableError, match=f"{cause}.*its page.*METAGAUGE_SOURCES"):
        obtain("toy")
    assert not list(tmp_path.rglob("b.csv"))
    assert locate("toy") is None


def test_only_pinned_files_leave_an_archive(server, pin, tmp_path):
    packed = io.BytesIO()
    with tarfile.open(fileobj=packed, mode="w") as archive:
        for path, content in {**FILES, "../stray": b"x"}.items():
            member = tarfile.TarInfo(path)
            member.size = len(content)
            archive.addfile(member, io.BytesIO(content))
    server.files = {"all.tar": packed.getvalue()}
    pin(server.server_port, "/all.tar")
    assert contents(obtain("toy")) == FILES
    assert len(contents(tmp_path)) == len(FILES)


@pytest.mark.parametrize(("listens", "cause"), [(True, "timed out"), (False, "refused")])
def test_a_silent_or_absent_server_is_given_up(pin, monkeypatch, listens, cause):
    monkeypatch.setattr(download, "TIMEOUT_SECONDS", 0.2 if listens else 30)
    with socket.socket() as port:
        port.bind(("127.0.0.1", 0))
        if listens:
            port.listen()
        pin(port.getsockname()[1])
        with pytest.raises(SourceUnavailableError, match=cause):
            obtain("toy")


def test_a_named_folder_is_used_alone(server, monkeypatch, tmp_path):
    folder = obtain("toy").rename(tmp_path / "toy")
    server.asked.clear()
    monkeypatch.setenv("METAGAUGE_SOURCES", str(tmp_path))
    assert obtain("toy") == folder
    (folder / "b.csv").write_text("edited")
    with pytest.raises(SourceUnavailableError, match=r"b\.csv differs"):
        obtain("toy")
    (folder / "b.csv").unlink()
    with pytest.raises(SourceUnavailableError, match=r"b\.csv is missing"):
        obtain("toy")
    assert server.asked == []


@pytest.mark.parametrize("name", [*catalog.SOURCES, "battery", "mirror"])
def test_the_manifest_matches_the_public_files(sources, name):
    assert obtain(name).resolve() == sources / name


def test_locating_imports_nothing_heavy():
    check = "import sys, metagauge.sources.fetch; assert not {'pooch', 'numpy'} & {*sys.modules}"
    subprocess.run([sys.executable, "-c", check], check=True)
