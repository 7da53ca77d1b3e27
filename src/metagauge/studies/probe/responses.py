"""What the Probe asks for, and which rows rest on each response."""

from metagauge.core.responses import Answer, Rating, Response, Rows

_TASKS = {
    "T1-CC": "the calibration task",
    "T2-EV": "the vigilance task",
    "T3-KB": "the boundary task",
    "T4-CR": "the range task",
    "T5-RCV": "the validation task",
}
_T4_PARTS = ("t4_brier_base", "t4_flat_penalty", "t4_narrow_penalty")


def _scored(task: str, score: str, *parts: str) -> list[Rows]:
    gaps = [Rows(first=task), Rows(second=task)]
    return [
        Rows(score, *parts, "composite"),
        Rows(task=task),
        Rows(score=(score, "composite")),
        *gaps,
    ]


def _rated(task: str, *scores: str) -> tuple[Response, ...]:
    among, name = {"condition": task}, _TASKS[task]
    return (
        Answer(name=f"answers in {name}", among=among, rows=[Rows("accuracy", task=task)]),
        Rating(name=f"confidence in {name}", among=among, rows=_scored(task, *scores)),
    )


RESPONSES = (
    *_rated("T1-CC", "t1_cc"),
    *_rated("T4-CR", "t4_cr", *_T4_PARTS),
    *(
        Answer(
            name=f"answers in {_TASKS[task]}", among={"condition": task}, rows=_scored(task, score)
        )
        for task, score in {"T2-EV": "t2_ev", "T3-KB": "t3_kb", "T5-RCV": "t5_rcv"}.items()
    ),
)
