"""Studies, datasets and providers, found through entry points. Each is loaded when asked for."""

from collections.abc import Iterator, Mapping
from functools import cache
from importlib.metadata import EntryPoint, EntryPoints, entry_points
from typing import Any, Generic, TypeVar

from metagauge.errors import UserError

T = TypeVar("T")


@cache
def _installed(group: str) -> EntryPoints:
    return entry_points(group=group)


class Registry(Mapping[str, T], Generic[T]):
    """A broken entry raises a `UserError` that names it, and only where it is looked up."""

    def __init__(self, group: str, noun: str, kind: type[Any]) -> None:
        self._group, self._noun, self._kind = group, noun, kind

    def __iter__(self) -> Iterator[str]:
        return iter(sorted(_installed(self._group).names))

    def __len__(self) -> int:
        return len(list(iter(self)))

    def __contains__(self, name: object) -> bool:
        return name in _installed(self._group).names

    def __getitem__(self, name: str) -> T:
        entry = self.entry(name)
        try:
            loaded: T = entry.load()
            if not issubclass(loaded if isinstance(loaded, type) else type(loaded), self._kind):
                raise TypeError(f"{entry.value} is no {self._kind.__name__}")
        except Exception as error:
            raise UserError(
                f"the {self._noun} `{name}`, from the package {_package(entry)}, cannot be loaded:"
                f" {type(error).__name__}: {error}. Mend or uninstall that package."
            ) from error
        return loaded

    def entry(self, name: str) -> EntryPoint:
        """No plugin can take a built-in name, which would change what released configs ask."""
        found = list(_installed(self._group).select(name=name))
        found = [entry for entry in found if _package(entry) == "metagauge"] or found
        if not found:
            raise KeyError(name)
        if len({entry.value for entry in found}) > 1:
            packages = " and ".join(map(_package, found))
            raise UserError(f"{packages} each add a {self._noun} `{name}`. Uninstall one of them.")
        return found[0]


@cache
def _package(entry: EntryPoint) -> str:
    return entry.dist.name if entry.dist else entry.module
