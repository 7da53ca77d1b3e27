"""MIRROR's section of the config, and what the workflow builds for it."""

from pathlib import Path
from typing import Annotated, Literal, NamedTuple

from pydantic import Field

from metagauge.core.lazy import lazy_in
from metagauge.core.section import Size
from metagauge.core.source import Source
from metagauge.core.study import FigureSpec, Study, StudySettings
from metagauge.core.text_judging import TextJudging
from metagauge.sources.catalog import ATLAS
from metagauge.studies.mirror.design import CONDITIONS, PARADIGMS, Condition, Paradigm
from metagauge.studies.mirror.responses import REPLY_COLUMNS, RESPONSES

Experiment = Literal[1, 2, 3, 4, 5, 6, 8, 9]
Share = Annotated[float, Field(ge=0, le=1)]
Count = Annotated[int, Field(ge=1)] | None


class Counts(NamedTuple):
    questions: int
    transfer_tasks: int
    composite_tasks: int
    feedback_dialogues: int
    framed_questions: int
    social_questions: int
    flawed_requests: int


COUNTS: dict[Size, Counts] = {
    "smoke": Counts(16, 8, 4, 2, 2, 2, 3),
    "standard": Counts(200, 16, 56, 8, 8, 8, 12),
    "paper": Counts(400, 200, 597, 320, 80, 115, 110),
}


class MirrorSettings(StudySettings):
    experiments: tuple[Experiment, ...] = Field(default=(1, 2, 3, 4, 5, 6, 8, 9), min_length=1)
    questions: Annotated[int, Field(ge=8)] | None = None
    transfer_tasks: Count = None
    composite_tasks: Count = None
    feedback_dialogues: Count = None
    framed_questions: Count = None
    social_questions: Count = None
    flawed_requests: Count = None
    conditions: tuple[Condition, ...] = Field(default=CONDITIONS, min_length=1)
    paradigms: tuple[Paradigm, ...] = Field(default=PARADIGMS, min_length=1)
    crossed: bool | None = None
    """Whether each task of Experiment 9 is run in every cell. By default, not at `standard`."""
    weak_below: Share | None = None
    resolver: Share | str = 1.0
    """The accuracy of whoever takes deferred work, or the name of a configured model."""
    temperature: float | None = Field(default=None, ge=0)
    """Experiment 9 is run a second time at this temperature."""

    def runs(self, experiment: int) -> bool:
        """Experiment 1 runs whenever another needs its profile or its replies."""
        needing = {1, 2, 5, 8, 9} if experiment == 1 else {experiment}
        return bool(needing & set(self.experiments))

    def counts(self, size: Size) -> Counts:
        given = self.model_dump(include=set(Counts._fields), exclude_none=True)
        return COUNTS[size]._replace(**given)

    def other_models(self) -> tuple[str, ...]:
        return (self.resolver,) if isinstance(self.resolver, str) and self.runs(9) else ()


lazy = lazy_in(__package__)
SOURCE = Source.on_github(
    "mirror",
    "Jason Z Wang, arXiv 2604.19809",
    "MIT",
    "Jason-Wang313/Mirror",
    "8ea87bef01bbc68045fb3bfef3ef5bf099032f47",
    Path(__file__).with_name("SHA256SUMS"),
)
STUDY = Study(
    title="MIRROR",
    settings=MirrorSettings,
    make_items=lazy("protocol.items:make_items"),
    run_protocol=lazy("protocol.experiments:run_protocol"),
    text_judging=TextJudging(
        lazy("protocol.judged_language:question"), lazy("protocol.judged_language:judged")
    ),
    model_rows=lazy("metrics.model:model_rows"),
    responses=RESPONSES,
    reply_columns=REPLY_COLUMNS,
    panel_rows=lazy("metrics.panel:panel_rows"),
    reanalyse=lazy("published:reanalyse"),
    figures={
        "domain_heat_map": FigureSpec(lazy("figures.profile:domain_heat_map")),
        "channel_agreement": FigureSpec(lazy("figures.profile:channel_agreement")),
        "composite_confidence": FigureSpec(lazy("figures.composition:composite_confidence")),
        "escalation_curve": FigureSpec(lazy("figures.action:escalation_curve")),
        "risk_coverage": FigureSpec(lazy("figures.action:risk_coverage")),
        **{
            name: FigureSpec(lazy(f"figures.published:{function}"), published=True)
            for name, function in (
                ("published_escalation_curve", "published_escalation_curve"),
                ("published_cce", "published_cce"),
                ("router_coverage", "router_on_atlas"),
            )
        },
    },
    sources=(SOURCE, ATLAS),
    report=lazy("report:report"),
    methods=lazy("methods:methods"),
    model_files={"router.json": lazy("metrics.model:router_profile")},
)
