"""Fingerprints of the code and the user's files behind a job.

Snakemake notices an edited script but not an edited package, so each rule takes the hash of the
modules that it imports as a parameter. Hashes, unlike file times, survive a fresh checkout.
"""

import hashlib
import re
from collections.abc import Iterable
from functools import cache
from importlib.util import find_spec
from pathlib import Path

PACKAGE = Path(__file__).parent.parent
IMPORT = re.compile(r"^ *from metagauge((?:\.\w+)*) import (\([^)]*\)|.*)", re.MULTILINE)
FOR_TYPES_ONLY = re.compile(r"^if TYPE_CHECKING:\n(?: .*\n|\n)*", re.MULTILINE)
QUOTED_NAME = re.compile(r'"([\w.-]+)"')


@cache
def fingerprint(*modules: str, without: tuple[str, ...] = ()) -> str:
    """A hash of these modules or whole packages, all that they import, and their data files."""
    skipped = {file for module in without for file in _files(module)}
    pending = [file for module in modules for file in _files(module)]
    reached: set[Path] = set()
    while pending:
        file = pending.pop()
        if file not in reached and file not in skipped:
            reached.add(file)
            pending += _needs(file)
    return hashlib.sha256("".join(sorted(map(_digest, reached))).encode()).hexdigest()


def contents(files: Iterable[str]) -> list[str]:
    """A corrected file counts even if it comes with an older time, as from a backup."""
    return [_digest(path) for path in map(Path, files) if path.is_file()]


@cache
def _files(module: str) -> list[Path]:
    """A plugin's imports are not followed, so its whole package counts."""
    top, *inner = module.split(".")
    if top == "metagauge":
        path = PACKAGE.joinpath(*inner)
        return list(path.rglob("*.py")) if path.is_dir() else _module_file(path)
    spec = find_spec(top)
    if spec and spec.submodule_search_locations:
        return [file for each in spec.submodule_search_locations for file in _within(Path(each))]
    return _within(Path(spec.origin)) if spec and spec.origin else []


def _within(path: Path) -> list[Path]:
    found = (path, *path.rglob("*"))
    return [file for file in found if file.is_file() and file.parent.name != "__pycache__"]


def _module_file(path: Path) -> list[Path]:
    return [file for file in (path / "__init__.py", path.with_suffix(".py")) if file.is_file()]


@cache
def _digest(file: Path) -> str:
    with file.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()


@cache
def _needs(file: Path) -> list[Path]:
    """Our modules that a file imports, and the data beside it whose name it quotes."""
    if file.suffix != ".py":
        return []
    source = FOR_TYPES_ONLY.sub("", file.read_text(encoding="utf-8", errors="replace"))
    needs = [each for module, names in IMPORT.findall(source) for each in _imported(module, names)]
    quoted = _data_in(file.parent) & set(QUOTED_NAME.findall(source))
    return needs + [each for name in quoted for each in _within(file.parent / name)]


@cache
def _imported(module: str, names: str) -> list[Path]:
    path = PACKAGE.joinpath(*module.split("."))
    inside: Iterable[str] = re.findall(r"\w+", names) if path.is_dir() else ()
    return [file for each in (path, *(path / n for n in inside)) for file in _module_file(each)]


@cache
def _data_in(folder: Path) -> set[str]:
    entries = (entry for entry in folder.iterdir() if entry.suffix != ".py")
    return {entry.name for entry in entries if not (entry / "__init__.py").exists()}
