"""What a study gives `methods.md` and `references.bib`. The rest is written from the run."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal

Circumstance = Literal["hosted model", "hard form", "judge", "no judge"]


@dataclass(frozen=True, kw_only=True)
class StudyMethods:
    """Its texts are Markdown, and cite as `[@key]`."""

    design: str = ""
    """What a model is asked to do, and how that is scored."""
    departures: Sequence[str] = ()
    """Each way in which it differs from the paper that it follows."""
    only_if: Mapping[Circumstance, str] = field(default_factory=dict)
    """Sentences that are said only of a run that had this. A study with a hard form has fixed
    items, so its table names the form in place of the model's levels."""
    references: str = ""
    """BibTeX entries."""
