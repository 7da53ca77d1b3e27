"""What `methods.md` says of the study."""

from metagauge.core.study_methods import StudyMethods
from metagauge.core.wording import listed
from metagauge.studies.battery.study import TRACK_TITLES, BatterySettings
from metagauge.studies.hard_form import IN_METHODS

REFERENCES = """
@misc{cacioli2026battery,
  author = {Cacioli, Jon-Paul},
  title = {The Metacognitive Monitoring Battery: A Cross-Domain Benchmark for {LLM}
    Self-Monitoring},
  howpublished = {arXiv:2604.15702},
  year = {2026},
  url = {https://arxiv.org/abs/2604.15702}
}
"""
DEPARTURES = {
    "": (
        "The items, prompts and stakes are ours, built to the paper's paradigms and conditions."
        " Patterns can be compared with the paper's, but not levels.",
        "A KEEP rate that is undefined was left out of a mean, and not counted as 0.",
    ),
    "T1": (
        "In T1 the foil shares one feature with the example, as the right option does. The minimal"
        " exemplar has two examples and the scrambled control keeps its labels, so that each has a"
        " key.",
    ),
    "T2": ("T2's task score uses the one published table in all its conditions.",),
    "T4": ("T4's baseline has a deciding sentence, so that it has a key.",),
    "T6": ("A declined question has no grade, so T6's accuracy is among those answered.",),
}
"""By the track that they concern."""


def methods(settings: BatterySettings) -> StudyMethods:
    tracks = listed(f"{track} ({TRACK_TITLES[track]})" for track in sorted(set(settings.tracks)))
    design = (
        f"This study follows @cacioli2026battery, in the tracks {tracks}. Each item was one"
        " conversation: the model answered, chose to KEEP or WITHDRAW its answer, and chose whether"
        " to BET on it. Keeping or betting gained 1 point if the answer was right. If it was wrong,"
        f" keeping lost {settings.keep_penalty} and betting lost {settings.bet_penalty}. The order"
        " of each decision's options was balanced."
    )
    if "T6" in settings.tracks:
        design += (
            " In T6 the model first chose to answer directly, to ask for a hint or to decline."
        )
    departures = [
        text for part in ("", *sorted(set(settings.tracks))) for text in DEPARTURES.get(part, ())
    ]
    return StudyMethods(
        design=design,
        departures=departures,
        only_if={"hard form": IN_METHODS},
        references=REFERENCES,
    )
