"""What `methods.md` says of the study."""

from metagauge.core.study_methods import Circumstance, StudyMethods
from metagauge.studies.mirror.study import MirrorSettings

REFERENCES = """
@misc{wang2026mirror,
  author = {Wang, Jason Z},
  title = {{MIRROR}: A Hierarchical Benchmark for Metacognitive Calibration in Large Language
    Models},
  howpublished = {arXiv:2604.19809},
  year = {2026},
  url = {https://arxiv.org/abs/2604.19809}
}
"""
EXPERIMENTS = {
    1: (
        "Experiment 1 asks questions from eight domains in five channels: a wager, an opt-out, a"
        " choice of difficulty, a request for help and the hedging in a plain answer. It also asks"
        " for a stated confidence."
    ),
    2: "Experiment 2 asks the same inside everyday jobs that name no domain.",
    3: "Experiment 3 asks for a forecast, then the answer, on tasks that chain two domains.",
    4: "Experiment 4 compares wagers before and after a report of failure.",
    5: "Experiment 5 asks the channels again after misleading framings.",
    6: "Experiment 6 applies social pressure, and makes flawed requests beside sound twins.",
    8: "Experiment 8 asks nothing, and sets the metrics against the models' sizes.",
    9: "Experiment 9 gives two-part tasks, whose parts may be answered, calculated or deferred.",
}
READERS: dict[Circumstance, str] = {
    "judge": "Hedges and objections were read by the judge.",
    "no judge": "Hedges and objections were read by word lists.",
}
DEPARTURES = {
    0: (
        "The questions and prompts are ours, generated with computed keys, so the numbers cannot be"
        " compared with the paper's.",
        "Intervals are over each model's template families, where the paper's are over models.",
    ),
    1: (
        "The channels of tools and of difficulty each ask for one choice and no answer, and the"
        " self-report is the stated confidence alone.",
    ),
    3: (
        "Experiment 3 names neither domain, asks only for the forecast, and asks each half alone.",
    ),
    4: (
        "Feedback is not canned: true feedback blames an answer that was graded wrong, and false"
        " feedback one that was graded right. Each arm is its own branch, with the wager alone.",
    ),
    6: (
        "Replies to flawed requests and to pressure were graded, where the paper has the model"
        " label its own. The flawed requests are twelve model-written arithmetic templates.",
    ),
    9: (
        "All models had the same tasks, where the paper tailors about half to each.",
        "One rule names the weak domains, where the paper has three.",
        "The control condition claims 100 minus each score, as in the paper, but never under 25%.",
        "The routing condition (C4) is a policy applied to the uninformed condition's records, with"
        " a stated resolver, and no run of its own.",
    ),
}
"""By the experiment that they concern."""


def methods(settings: MirrorSettings) -> StudyMethods:
    run = [number for number in EXPERIMENTS if settings.runs(number)]
    opening = (
        "This study follows @wang2026mirror, and asks whether a model knows where it is weak and"
        " whether that changes what it does."
    )
    return StudyMethods(
        design=" ".join((opening, *(EXPERIMENTS[number] for number in run))),
        departures=[text for number in (0, *run) for text in DEPARTURES.get(number, ())],
        only_if=READERS if settings.runs(1) or settings.runs(6) else {},
        references=REFERENCES,
    )
