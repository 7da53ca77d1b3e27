"""Finding a public source on disk, or getting it there. Light enough for the Snakefile."""

import hashlib
import os
from pathlib import Path

from metagauge.core import layout
from metagauge.errors import UserError
from metagauge.sources.catalog import source_named

VARIABLE = "METAGAUGE_SOURCES"
DOWNLOADS = Path("data/raw/sources")


class SourceUnavailableError(UserError):
    """A public source cannot be had. The message says why, and how to supply it."""


def locate(name: str) -> Path | None:
    """The source's folder, if it has every file. Reads no file and uses no network."""
    folder = _folder(name)
    return folder if all((folder / path).is_file() for path in source_named(name).files) else None


def obtain(name: str) -> Path:
    """The source's folder, with every file verified. Downloads what is missing or damaged,
    unless METAGAUGE_SOURCES is set, in which case only that folder is used."""
    source, folder = source_named(name), _folder(name)
    wanted = [path for path, digest in source.files.items() if _digest(folder / path) != digest]
    if not wanted:
        return folder
    if os.environ.get(VARIABLE):
        first = folder / wanted[0]
        fault = "differs from the pinned version" if first.exists() else "is missing"
        raise SourceUnavailableError(
            f"The source {name} is unavailable: {first} {fault} ({len(wanted)} of "
            f"{len(source.files)} files are needed). Put the files from {source.page} in {folder}, "
            f"keeping their paths, or unset {VARIABLE} to have them downloaded."
        )
    from metagauge.sources.download import FAILURES, download

    try:
        download(source, wanted, folder)
    except FAILURES as error:
        raise SourceUnavailableError(
            f"The source {name} could not be downloaded: {str(error).rstrip('.')}. To supply it, "
            f"put the files from {source.page} in {folder}, keeping their paths, or set {VARIABLE} "
            f"to a folder that holds them under {name}/."
        ) from None
    return folder


def _folder(name: str) -> Path:
    return Path(os.environ.get(VARIABLE) or layout.path(DOWNLOADS)).expanduser() / name


def _digest(path: Path) -> str | None:
    try:
        return hashlib.sha256(path.read_bytes()).hexdigest()
    except OSError:
        return None
