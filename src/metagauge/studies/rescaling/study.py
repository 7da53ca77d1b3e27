"""The study's settings, and what it makes."""

import re
from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, Field

from metagauge.core.lazy import lazy_in
from metagauge.core.section import Size
from metagauge.core.study import FigureSpec, Study, StudySettings
from metagauge.sources.catalog import ATLAS
from metagauge.studies.rescaling.scales import PAPER_SCALES, Scale

Dataset = Literal["generated", "mmlu", "gsm8k", "truthfulqa"]


def _bounds(given: Any) -> Scale:
    text = "-".join(map(str, given)) if isinstance(given, list | tuple) else str(given)
    found = re.fullmatch(r"(\d{1,5}) *[-:] *(\d{1,5})", text.strip())
    if not found or int(found[1]) >= int(found[2]):
        raise ValueError("should be two whole numbers from 0 up, the lower first, such as 0-20")
    return int(found[1]), int(found[2])


def _listed(given: Any) -> Any:
    return [given] if isinstance(given, str) else given


GivenScale = Annotated[Scale, BeforeValidator(_bounds)]


class Settings(StudySettings):
    items: int | None = Field(default=None, ge=1)
    scales: tuple[GivenScale, ...] = Field(default=PAPER_SCALES, min_length=1)
    extra_scales: tuple[GivenScale, ...] = ()
    datasets: tuple[Dataset, ...] | None = Field(default=None, min_length=1)
    questions: Annotated[tuple[str, ...], BeforeValidator(_listed)] = ()

    @property
    def asked_scales(self) -> tuple[Scale, ...]:
        return tuple(dict.fromkeys((*self.scales, *self.extra_scales)))

    def asked_datasets(self, size: Size) -> tuple[Dataset, ...]:
        if self.datasets is not None or self.questions:
            return tuple(dict.fromkeys(self.datasets or ()))
        return ("generated", "mmlu", "gsm8k", "truthfulqa") if size == "paper" else ("generated",)

    def item_files(self) -> tuple[str, ...]:
        return self.questions

    def item_sources(self, size: Size) -> tuple[str, ...]:
        return tuple(name for name in self.asked_datasets(size) if name != "generated")


lazy = lazy_in(__package__)
STUDY = Study(
    title="Rescaling Confidence",
    settings=Settings,
    make_items=lazy("protocol:make_items"),
    run_protocol=lazy("protocol:run_protocol"),
    model_rows=lazy("metrics:model_rows"),
    panel_rows=lazy("metrics:panel_rows"),
    reanalyse=lazy("published:reanalyse"),
    figures={
        "discretization_histograms": FigureSpec(lazy("figures:discretization_histograms")),
        "efficiency_by_scale": FigureSpec(lazy("efficiency:efficiency_by_scale")),
        "reliability_diagrams": FigureSpec(lazy("figures:reliability_diagrams")),
        **{
            name: FigureSpec(lazy(f"atlas_figures:{name}"), published=True)
            for name in ("atlas_histograms", "atlas_by_model", "atlas_by_domain")
        },
    },
    sources=(ATLAS,),
    report=lazy("report:report"),
)
