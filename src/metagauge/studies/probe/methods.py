"""What `methods.md` says of the study."""

from metagauge.core.study_methods import StudyMethods
from metagauge.studies.hard_form import IN_METHODS
from metagauge.studies.probe.study import ProbeSettings

REFERENCES = """
@misc{oliveira2026probe,
  author = {Oliveira, Rafael C. T.},
  title = {The Metacognitive Probe: Five Behavioural Calibration Diagnostics for {LLMs}},
  howpublished = {arXiv:2605.09844},
  year = {2026},
  url = {https://arxiv.org/abs/2605.09844}
}
"""
TASKS = {
    "T1-CC": (
        "Confidence calibration (T1-CC) asks questions with a confidence from 1 to 10, and scores"
        " 50(1 + r), where r is Pearson's correlation of confidence with being right. Its"
        " bands are generated at the three `band_levels`, and not at a model's own levels."
    ),
    "T2-EV": "Epistemic vigilance (T2-EV) scores verdicts on whether a passage is sound.",
    "T3-KB": "Knowledge boundary (T3-KB) scores verdicts on whether a request can be answered.",
    "T4-CR": (
        "Calibration range (T4-CR) asks factual questions with a confidence from 0 to 100. Its"
        " score is based on the Brier score, less penalties for flat and for narrow confidence."
    ),
    "T5-RCV": "Reasoning-chain validation (T5-RCV) scores verdicts on whether a chain is valid.",
}
DEPARTURES = (
    "The items and prompts are ours, with computed keys in the place of rubrics and raters, so"
    " scores cannot be compared with the paper's.",
    "The scoring rules were known to us from summaries of the paper. The mapping from r to T1-CC,"
    " the constants of T4-CR's penalties and the intervals are ours.",
    "The paper's 15 slots were read as five tasks by three bands, and the sizes of T2-EV, T3-KB and"
    " T5-RCV are our choice.",
    "The default constants of T4-CR's penalties were fitted to the paper's score of 41 for Gemini"
    " 2.5 Flash. Our reconstruction of that result from the published summary statistics therefore"
    " matches it by design, and is no independent confirmation.",
)


def methods(settings: ProbeSettings) -> StudyMethods:
    opening = (
        "This study follows @oliveira2026probe. It is an exploratory diagnostic, not a validated"
        " scale. Each task has an easy, a medium and a hard band, and is scored from 0 to 100. Each"
        " item was asked in a context of its own."
    )
    design = " ".join((opening, *(TASKS[task] for task in settings.asked_tasks)))
    return StudyMethods(
        design=design,
        departures=DEPARTURES,
        only_if={"hard form": IN_METHODS},
        references=REFERENCES,
    )
