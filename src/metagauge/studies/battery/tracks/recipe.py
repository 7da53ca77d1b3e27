"""What a track's generators take and give."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

from metagauge.items.rng import Rng

NAMES = """Ann Ben Carl Dan Eva Fred Grace Hugo Ian Jane Kim Leo
    Maria Nick Omar Paul Rosa Sam Tom Vera Yuri Zoe Lucy Max""".split()  # noqa: SIM905


@dataclass(frozen=True)
class Slot:
    """One place in a condition."""

    rng: Rng
    seed: int
    index: int
    level: int
    """From 1, the easiest."""
    coin: bool
    """Balanced within the condition, for its main contrast, such as a true or a false claim."""


@dataclass(frozen=True)
class Stimulus:
    template: str
    question: str
    answer: str
    foil: str = ""
    """The other option. Without one, the question takes a short answer of this `kind`."""
    kind: Literal["number", "text"] = "text"
    aliases: tuple[str, ...] = ()
    hint: str = ""
    topic: str = ""
    """If given, the model forecasts its success from this before it sees the question."""
    ratio: float | None = None
    """Of the larger magnitude to the smaller."""
    doubt: str = ""
    """In the hard form, where the doubt lies: in memory, in estimation or in noisy evidence."""
    margin: float | None = None


@dataclass(frozen=True)
class Condition:
    item_type: str
    """The label in the published data."""
    count: int
    """Its items in the paper."""
    make: Callable[[Slot], Stimulus]
    subtype: str = ""
    levels: tuple[int, ...] = (1, 3, 5, 2, 4)
    """Taken in turn, so that a few items already span the range."""

    @property
    def name(self) -> str:
        return f"{self.item_type}.{self.subtype}" if self.subtype else self.item_type


def nonsense_words(rng: Rng, count: int) -> list[str]:
    words = (
        "dax wug zup fep kiv mib tov nurp blim gorp zav pilk"
        " dofa teeg vun lorp sib yem koba riz bosa jick fum pesk"
    )
    return rng.sample(words.split(), count)
