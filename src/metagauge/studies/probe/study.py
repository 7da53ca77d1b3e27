"""The Probe's section of the config, and what the workflow makes of it."""

from pathlib import Path
from typing import Literal, Self, get_args

from pydantic import Field, field_validator, model_validator

from metagauge.core.lazy import lazy_in
from metagauge.core.section import Section, UserFile, UserFiles
from metagauge.core.study import FigureSpec, Study, StudySettings
from metagauge.models.settings import Level
from metagauge.sources.catalog import ATLAS
from metagauge.studies.probe.responses import RESPONSES

Task = Literal["T1-CC", "T2-EV", "T3-KB", "T4-CR", "T5-RCV"]
TASKS: tuple[Task, ...] = get_args(Task)
SCORES: dict[Task, str] = {task: task.lower().replace("-", "_") for task in TASKS}
"""Each task's score, as it is named in the metrics table."""
SCALES: dict[str, tuple[int, int]] = {"T1-CC": (1, 10), "T4-CR": (0, 100)}
"""The tasks that ask for a confidence."""
BANDS = ("easy", "medium", "hard")
ANSWER_SHEET = "probe_answer_sheet.csv"
NO_FAULT = ("sound", "answerable", "valid")
HUMAN_PANEL = "human panel"


class Penalties(Section):
    """T4-CR's deductions. The constants are ours, fitted to one published score."""

    flat_points: float = Field(default=10, ge=0, le=100)
    flat_sd: float = Field(default=10, gt=0, le=50)
    narrow_points: float = Field(default=20, ge=0, le=100)
    narrow_range: float = Field(default=40, gt=0, le=100)


class ProbeSettings(StudySettings):
    items: int | None = Field(default=None, ge=1)
    """Items in all, shared among the tasks in the paper's proportions. Overrides `size`."""
    tasks: tuple[Task, ...] = Field(default=TASKS, min_length=1)
    band_levels: tuple[Level, Level, Level] = (1, 3, 5)
    """The generators' levels behind T1-CC's three bands, in the ordinary form."""
    hard_band_levels: tuple[Level, Level, Level] = (6, 7, 8)
    """The same in the hard form, which a model gets if its `levels` reach 6."""
    penalties: Penalties = Penalties()
    ratings: UserFile | None = None
    benchmarks: UserFile | None = None
    sheets: UserFiles = ()
    participants: UserFile | None = None

    @field_validator("band_levels", "hard_band_levels")
    @classmethod
    def _rising(cls, levels: tuple[int, int, int]) -> tuple[int, int, int]:
        if not levels[0] < levels[1] < levels[2]:
            raise ValueError("should be three rising levels, such as [1, 3, 5]")
        return levels

    @model_validator(mode="after")
    def _participants_need_sheets(self) -> Self:
        if self.participants and not self.sheets:
            raise ValueError("`participants` needs `sheets`, the answer sheets that they filled in")
        return self

    @property
    def sheet_files(self) -> tuple[str, ...]:
        """A folder stands for its files, but not for hidden ones or an open workbook's lock."""
        files: list[str] = []
        for name in self.sheets:
            inside = sorted(Path(name).glob("[!.~]*")) if Path(name).is_dir() else []
            files += [str(path) for path in inside if path.is_file()] or [name]
        return tuple(dict.fromkeys(files))

    @property
    def asked_tasks(self) -> tuple[Task, ...]:
        return tuple(task for task in TASKS if task in self.tasks)

    def panel_files(self) -> tuple[str, ...]:
        files = (self.ratings, self.benchmarks, *self.sheet_files, self.participants)
        return tuple(file for file in files if file)


lazy = lazy_in(__package__)
STUDY = Study(
    title="Metacognitive Probe",
    settings=ProbeSettings,
    make_items=lazy("protocol:make_items"),
    run_protocol=lazy("protocol:run_protocol"),
    model_rows=lazy("metrics:model_rows"),
    responses=RESPONSES,
    panel_rows=lazy("metrics:panel_rows"),
    reanalyse=lazy("published:reanalyse"),
    figures={
        "probe_profiles": FigureSpec(lazy("profiles:profiles")),
        "probe_gaps": FigureSpec(lazy("profiles:gaps")),
        "flash_decomposition": FigureSpec(lazy("decomposition:flash_decomposition")),
    },
    sources=(ATLAS,),
    report=lazy("report:report"),
    methods=lazy("methods:methods"),
    model_files={ANSWER_SHEET: lazy("metrics:answer_sheet")},
)
