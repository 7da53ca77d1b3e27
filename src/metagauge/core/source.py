"""Public data: where it comes from, and whom to credit."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path


@dataclass(frozen=True)
class Source:
    name: str
    credit: str
    licence: str
    address: str
    """A pinned folder that serves each file under its path, or a tar archive that holds them."""
    page: str
    """Where a person can get the files."""
    checksums: Path
    """A file as `sha256sum` writes it, whose paths begin with the source's name."""

    @classmethod
    def on_github(
        cls, name: str, credit: str, licence: str, repository: str, commit: str, checksums: Path
    ) -> "Source":
        address = f"https://raw.githubusercontent.com/{repository}/{commit}"
        page = f"https://github.com/{repository}/tree/{commit}"
        return cls(name, credit, licence, address, page, checksums)

    @cached_property
    def files(self) -> dict[str, str]:
        """The SHA-256 of each file, by its path upstream, which is also its path in our folder."""
        lines = self.checksums.read_text("utf-8").splitlines()
        parts = (line.partition(f"  {self.name}/") for line in lines)
        return {path: digest for digest, _, path in parts if path}
