"""Functions that are imported when first called, since the Snakefile must import nothing heavy."""

import pkgutil
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, is_dataclass
from functools import partial
from typing import Any


@dataclass(frozen=True)
class Lazy:
    reference: str
    """As `package.module:function`."""

    def __call__(self, *arguments: Any, **keywords: Any) -> Any:
        return pkgutil.resolve_name(self.reference)(*arguments, **keywords)


def lazy_in(package: str | None) -> Callable[[str], Lazy]:
    return lambda reference: Lazy(f"{package}.{reference}")


def modules_of(held: object) -> list[str]:
    """The modules of every function that this holds, without importing any."""
    inside: Iterable[object] = ()
    if isinstance(held, Lazy):
        return [held.reference.partition(":")[0]]
    if isinstance(held, partial):
        inside = (held.func, *held.args)
    elif callable(held):
        return [held.__module__]
    elif is_dataclass(held):
        inside = vars(held).values()
    elif isinstance(held, Mapping):
        inside = held.values()
    elif isinstance(held, tuple | list):
        inside = held
    return [module for each in inside for module in modules_of(each)]
