"""Which trials a number is about."""

from collections.abc import Iterator, Mapping
from functools import cache
from urllib.parse import unquote

_ESCAPES = {ord(mark): f"%{ord(mark):02X}" for mark in "%;=\r\n"}


class Slice(Mapping[str, str]):
    """Factors and their values, such as `Slice(scale="0-20", domain="spatial")`.

    Values are kept as text. The order of the factors matters only when the slice is written.
    """

    def __init__(self, factors: Mapping[str, object] | None = None, /, **more: object) -> None:
        self._values = {str(k): str(v) for k, v in {**(factors or {}), **more}.items()}

    def __getitem__(self, factor: str) -> str:
        return self._values[factor]

    def __iter__(self) -> Iterator[str]:
        return iter(self._values)

    def __len__(self) -> int:
        return len(self._values)

    def __hash__(self) -> int:
        return hash(frozenset(self._values.items()))

    def __or__(self, other: Mapping[str, object]) -> "Slice":
        return Slice({**self._values, **other})

    def __repr__(self) -> str:
        return f"Slice({self._values})"

    def __str__(self) -> str:
        """`all`, or `key=value` pairs joined by `;`. Any `%;=` or line break is percent-encoded."""
        pairs = ("=".join(x.translate(_ESCAPES) for x in pair) for pair in self._values.items())
        return ";".join(pairs) or "all"

    @staticmethod
    @cache
    def parse(text: str) -> "Slice":
        """The inverse of `str`, for a table that is read from a file."""
        pairs = [] if text == "all" else [part.partition("=") for part in text.split(";")]
        return Slice({unquote(key): unquote(value) for key, _, value in pairs})


ALL = Slice()
SCREENED = Slice(rows="screened")
"""Published trials, without those that the data checks distrust."""
SHARED = Slice(items="shared")
"""The items that every model of one origin was asked. Models are ranked on these rows."""
