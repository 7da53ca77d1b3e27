"""`references.bib`: the entries that the text cites, and no others."""

import re
from collections.abc import Iterable
from importlib.metadata import version
from pathlib import Path

GENERAL = Path(__file__).with_name("references.bib")
_CITATION = re.compile(r"(?<=[\[ ])@([\w:.-]*\w)")


def entries(bibtex: str) -> dict[str, str]:
    """By key. Each entry starts a line."""
    parts = re.split(r"^[ \t]*(?=@\w+\s*\{)", bibtex, flags=re.MULTILINE)
    keys = (re.match(r"@\w+\s*\{\s*([^,\s]+)\s*,", part) for part in parts)
    return {key[1]: part.strip() for key, part in zip(keys, parts, strict=True) if key}


def bibliography(text: str, declared: Iterable[str]) -> str:
    known = entries(GENERAL.read_text(encoding="utf-8").replace("VERSION", version("metagauge")))
    for bibtex in declared:
        known = entries(bibtex) | known
    cited = sorted(known.keys() & set(_CITATION.findall(text)))
    return "\n\n".join(known[key] for key in cited) + "\n"
