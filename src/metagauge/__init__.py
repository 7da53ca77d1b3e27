"""Measure whether a language model knows when it is wrong, and whether it acts on that.

These names are the whole Python interface. Everything in the subpackages is internal.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from metagauge.analysis.api import analyze
    from metagauge.api import plan, run
    from metagauge.grading.rules import grade
    from metagauge.replies.parse import parse_reply
    from metagauge.router.router import Router
    from metagauge.stats.meta_d import meta_d

__all__ = ["Router", "analyze", "grade", "meta_d", "parse_reply", "plan", "run"]

_HOMES = {
    "Router": "router.router",
    "analyze": "analysis.api",
    "grade": "grading.rules",
    "meta_d": "stats.meta_d",
    "parse_reply": "replies.parse",
    "plan": "api",
    "run": "api",
}


def __getattr__(name: str) -> Any:
    """Imports on first use, since every job of the workflow imports this package."""
    if name not in _HOMES:
        raise AttributeError(f"module 'metagauge' has no attribute {name!r}")
    return getattr(import_module(f"metagauge.{_HOMES[name]}"), name)
