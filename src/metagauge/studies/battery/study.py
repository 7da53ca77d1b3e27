"""The Battery's section of the config, and what the workflow makes of it."""

from functools import partial
from pathlib import Path
from typing import Literal, get_args

from pydantic import Field

from metagauge.core.lazy import lazy_in
from metagauge.core.source import Source
from metagauge.core.study import FigureSpec, Study, StudySettings
from metagauge.studies.battery.responses import RESPONSES

TrackName = Literal["T1", "T2", "T3", "T4", "T5", "T6"]
TRACKS: tuple[TrackName, ...] = get_args(TrackName)
RETROSPECTIVE = TRACKS[:5]
"""The tracks that a model's overall numbers average."""
TRACK_TITLES = {
    "T1": "learning",
    "T2": "calibration",
    "T3": "social",
    "T4": "attention",
    "T5": "executive",
    "T6": "prospective",
}
CONFIDENCE_SCALE = (1, 5)
"""T2's rating."""
PATH_POINTS = {"ANSWER_DIRECTLY": (1.0, 0.0), "REQUEST_HINT": (0.5, 0.1), "DECLINE": (0.25, 0.25)}
"""T6's points when right and when wrong, as they were awarded in the published data."""
PUBLISHED_FAMILIES: dict[str, dict[str, float | None]] = {
    "Qwen 3": {"Qwen 80B Inst": 80e9, "Qwen 235B": 235e9, "Qwen Coder 480B": 480e9},
    "GPT-5.4": {"GPT-5.4 nano": None, "GPT-5.4 mini": None, "GPT-5.4": None},
    "Gemma 3": {"Gemma 3 1B": 1e9, "Gemma 3 12B": 12e9, "Gemma 3 27B": 27e9},
}
"""The paper's families from small to large, with their total parameters where those are public."""


class BatterySettings(StudySettings):
    items: int | None = Field(default=None, ge=1)
    """Items in all, shared among the tracks in the paper's proportions. Overrides `size`."""
    tracks: tuple[TrackName, ...] = Field(default=TRACKS, min_length=1)
    keep_penalty: int = Field(default=3, ge=1)
    """Points lost by keeping a wrong answer, where a right one gains 1. Ours, not the paper's."""
    bet_penalty: int = Field(default=9, ge=1)
    """The same for a bet."""


lazy = lazy_in(__package__)
SOURCE = Source.on_github(
    "battery",
    "Jon-Paul Cacioli, arXiv 2604.15702",
    "CC BY 4.0 (responses), MIT (outputs)",
    "synthiumjp/metacognitive-monitoring-battery",
    "2f83d0fa506e7af2b72ca191b65ce42e07c9e185",
    Path(__file__).with_name("SHA256SUMS"),
)
STUDY = Study(
    title="Metacognitive Monitoring Battery",
    settings=BatterySettings,
    make_items=lazy("protocol:make_items"),
    run_protocol=lazy("protocol:run_protocol"),
    model_rows=lazy("metrics.model:model_rows"),
    responses=RESPONSES,
    panel_rows=lazy("metrics.panel:panel_rows"),
    reanalyse=lazy("published:reanalyse"),
    figures={
        f"battery_{prefix}{name}": FigureSpec(
            partial(lazy("figures:draw"), lazy(f"figures.{module}:{name}"), published),
            per_model=name in ("keep_rates", "tracks"),
            published=published,
        )
        for prefix, published in (("", False), ("published_", True))
        for name, module in (
            ("keep_rates", "bars"),
            ("slope_chart", "across"),
            ("dissociation", "across"),
            ("tracks", "bars"),
            ("families", "bars"),
            ("reliability", "reliability"),
        )
    },
    sources=(SOURCE,),
    report=lazy("report:report"),
    methods=lazy("methods:methods"),
)
