"""A figure's files. One that a page cannot hold continues in `name-2.pdf`, `name-3.pdf` and so on.

How many pages there are depends on the results, so rules declare only the first.
"""

from itertools import count, takewhile
from pathlib import Path


def page(folder: Path, name: str, number: int, suffix: str) -> Path:
    return folder / (f"{name}.{suffix}" if number == 1 else f"{name}-{number}.{suffix}")


def pages(folder: Path, name: str, suffix: str) -> list[Path]:
    """The first page, and those after it that exist."""
    later = (page(folder, name, number, suffix) for number in count(2))
    return [page(folder, name, 1, suffix), *takewhile(Path.exists, later)]
