"""The study's settings, and what it makes."""

from pydantic import Field

from metagauge.core.lazy import lazy_in
from metagauge.core.responses import Rating
from metagauge.core.scale import GivenScale
from metagauge.core.section import Size
from metagauge.core.study import FigureSpec, Study
from metagauge.items.settings import ItemSettings
from metagauge.sources.catalog import ATLAS
from metagauge.studies.rescaling.scales import PAPER_SCALES, Scale


class Settings(ItemSettings):
    scales: tuple[GivenScale, ...] = Field(default=PAPER_SCALES, min_length=1)
    extra_scales: tuple[GivenScale, ...] = ()

    @property
    def asked_scales(self) -> tuple[Scale, ...]:
        return tuple(dict.fromkeys((*self.scales, *self.extra_scales)))

    def default_datasets(self, size: Size) -> tuple[str, ...]:
        return ("generated", "mmlu", "gsm8k", "truthfulqa") if size == "paper" else ("generated",)


lazy = lazy_in(__package__)
STUDY = Study(
    title="Rescaling Confidence",
    settings=Settings,
    make_items=lazy("protocol:make_items"),
    run_protocol=lazy("protocol:run_protocol"),
    model_rows=lazy("metrics:model_rows"),
    responses=[Rating(name="confidence", each="condition", factor="scale")],
    panel_rows=lazy("metrics:panel_rows"),
    reanalyse=lazy("published:reanalyse"),
    figures={
        "discretization_histograms": FigureSpec(lazy("figures:discretization_histograms")),
        "efficiency_by_scale": FigureSpec(lazy("efficiency:efficiency_by_scale")),
        "reliability_diagrams": FigureSpec(lazy("figures:reliability_diagrams")),
        "token_probability": FigureSpec(lazy("token_figure:token_probability")),
        **{
            name: FigureSpec(lazy(f"atlas_figures:{name}"), published=True)
            for name in ("atlas_histograms", "atlas_by_model", "atlas_by_domain")
        },
    },
    sources=(ATLAS,),
    report=lazy("report:report"),
    methods=lazy("methods:methods"),
)
