"""The public data that the workflow can use: where it comes from, and whom to credit."""

from dataclasses import dataclass
from functools import cache
from importlib.resources import files


@dataclass(frozen=True)
class Source:
    name: str
    credit: str
    licence: str
    address: str
    """A pinned folder that serves each file under its path, or a tar archive that holds them."""
    page: str
    """Where a person can get the files."""

    @property
    def is_archive(self) -> bool:
        return self.address.endswith(".tar")

    @property
    def files(self) -> dict[str, str]:
        """The SHA-256 of each file, by its path upstream, which is also its path in our folder."""
        return _manifest()[self.name]


@cache
def _manifest() -> dict[str, dict[str, str]]:
    manifest: dict[str, dict[str, str]] = {}
    for line in files("metagauge.sources").joinpath("SHA256SUMS").read_text("utf-8").splitlines():
        digest, path = line.split("  ", maxsplit=1)
        name, upstream = path.split("/", maxsplit=1)
        manifest.setdefault(name, {})[upstream] = digest
    return manifest


def _on_github(name: str, credit: str, licence: str, repository: str, commit: str) -> Source:
    address = f"https://raw.githubusercontent.com/{repository}/{commit}"
    return Source(name, credit, licence, address, f"https://github.com/{repository}/tree/{commit}")


_MMLU = "https://people.eecs.berkeley.edu/~hendrycks/data.tar"

SOURCES = {
    source.name: source
    for source in (
        _on_github(
            "atlas",
            "Jon-Paul Cacioli, arXiv 2605.06673",
            "CC BY 4.0",
            "synthiumjp/metacognitive-profile-atlas",
            "ca3118061d1e1811cae2358cbee68056133985b3",
        ),
        _on_github(
            "battery",
            "Jon-Paul Cacioli, arXiv 2604.15702",
            "CC BY 4.0 (responses), MIT (outputs)",
            "synthiumjp/metacognitive-monitoring-battery",
            "2f83d0fa506e7af2b72ca191b65ce42e07c9e185",
        ),
        _on_github(
            "mirror",
            "Jason Z Wang, arXiv 2604.19809",
            "MIT",
            "Jason-Wang313/Mirror",
            "8ea87bef01bbc68045fb3bfef3ef5bf099032f47",
        ),
        Source("mmlu", "Hendrycks et al. 2021", "MIT", _MMLU, _MMLU),
        _on_github(
            "gsm8k",
            "Cobbe et al. 2021",
            "MIT",
            "openai/grade-school-math",
            "3101c7d5072418e28b9008a6636bde82a006892c",
        ),
        _on_github(
            "truthfulqa",
            "Lin, Hilton and Evans 2022",
            "Apache-2.0",
            "sylinrl/TruthfulQA",
            "fdd8ad1c0d00a478cf8b0bb41a3ad8378c16293b",
        ),
    )
}
