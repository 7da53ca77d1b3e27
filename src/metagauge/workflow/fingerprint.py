"""Fingerprints of the code behind a job.

Snakemake notices an edited script but not an edited package, so each rule takes the hash of the
modules that it imports as a parameter. Hashes, unlike file times, survive a fresh checkout.
"""

import hashlib
import re
from collections.abc import Iterable
from functools import cache
from pathlib import Path

PACKAGE = Path(__file__).parent.parent
IMPORT = re.compile(r"^ *from metagauge((?:\.\w+)*) import (\([^)]*\)|.*)", re.MULTILINE)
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
            pending += _read(file)[1]
    return hashlib.sha256("".join(sorted(_read(file)[0] for file in reached)).encode()).hexdigest()


def _files(module: str) -> list[Path]:
    path = PACKAGE.joinpath(*module.split("."))
    return list(path.rglob("*.py")) if path.is_dir() else _module_file(path)


def _module_file(path: Path) -> list[Path]:
    return [file for file in (path / "__init__.py", path.with_suffix(".py")) if file.is_file()]


@cache
def _read(file: Path) -> tuple[str, list[Path]]:
    """A file's hash, and the files that it needs."""
    content = file.read_bytes()
    needs: list[Path] = []
    if file.suffix == ".py":
        source = content.decode()
        for module, names in IMPORT.findall(source):
            needs += _imported(module, names)
        beside = _data_beside(file.parent)
        for name in beside.keys() & set(QUOTED_NAME.findall(source)):
            needs += beside[name]
    return hashlib.sha256(content).hexdigest(), needs


@cache
def _imported(module: str, names: str) -> list[Path]:
    path = PACKAGE.joinpath(*module.split("."))
    inside: Iterable[str] = re.findall(r"\w+", names) if path.is_dir() else ()
    return [file for each in (path, *(path / n for n in inside)) for file in _module_file(each)]


@cache
def _data_beside(folder: Path) -> dict[str, list[Path]]:
    """A folder's data files and folders of data, by the name that a module would quote."""
    return {
        entry.name: [entry] if entry.is_file() else [f for f in entry.rglob("*") if f.is_file()]
        for entry in folder.iterdir()
        if entry.suffix != ".py" and not (entry / "__init__.py").exists()
    }
