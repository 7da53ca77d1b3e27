"""The public data that is no one study's. A study declares its own in `Study.sources`."""

from contextlib import suppress
from functools import partial
from pathlib import Path

from metagauge.core.source import Source
from metagauge.core.study import STUDIES
from metagauge.errors import UserError

_CHECKSUMS = Path(__file__).with_name("SHA256SUMS")
_MMLU = "https://people.eecs.berkeley.edu/~hendrycks/data.tar"
_on_github = partial(Source.on_github, checksums=_CHECKSUMS)

ATLAS = _on_github(
    "atlas",
    "Jon-Paul Cacioli, arXiv 2605.06673",
    "CC BY 4.0",
    "synthiumjp/metacognitive-profile-atlas",
    "ca3118061d1e1811cae2358cbee68056133985b3",
)
SOURCES = {
    source.name: source
    for source in (
        ATLAS,
        Source("mmlu", "Hendrycks et al. 2021", "MIT", _MMLU, _MMLU, _CHECKSUMS),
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


def source_named(name: str) -> Source:
    """One of the above, or an installed study's."""
    known = dict(SOURCES)
    for study in STUDIES if name not in known else ():
        with suppress(UserError):  # a broken plugin stops only the runs that ask for it
            known = {source.name: source for source in STUDIES[study].sources} | known
    if name not in known:
        raise UserError(f"There is no source {name!r}. The sources are {', '.join(known)}.")
    return known[name]
