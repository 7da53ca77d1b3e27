"""What `methods.md` says of the study."""

from metagauge.core.study_methods import StudyMethods
from metagauge.core.wording import listed
from metagauge.items.settings import GENERATED
from metagauge.studies.rescaling.scales import scale_name
from metagauge.studies.rescaling.study import Settings

REFERENCES = """
@misc{dai2026rescaling,
  author = {Dai, Yuyang and Wang, Yuxia},
  title = {Rescaling Confidence: What Scale Design Reveals About {LLM} Metacognition},
  howpublished = {arXiv:2603.09309},
  year = {2026},
  url = {https://arxiv.org/abs/2603.09309},
  note = {Version 1 is by Dai alone. Later versions are by Dai and Wang, and are retitled
    ``Beyond 0-100: How Confidence Scale Design Shapes Verbalized Confidence and {LLM}
    Metacognition''}
}
"""
GENERATED_ITEMS = " Our generated items mostly have two, since meta-d' is only defined for those."
OTHER_ITEMS = "The paper asks three public datasets, whose questions have over two options or none."
HOSTED = "The paper decodes greedily. A hosted model did so only if its temperature was set to 0."
DEPARTURES = (
    "The prompt, the sample sizes, the binning, the padding and the definition of d' are ours,"
    " since the paper's were not available to us. The direction of an effect can be compared with"
    " the paper's, but not the level of an M-ratio.",
    "We added meta-I, the option of asking for the confidence in a second turn, and a control in"
    " which the 0-100 confidences are rounded onto coarser scales.",
)


def methods(settings: Settings) -> StudyMethods:
    scales = listed(map(scale_name, settings.asked_scales))
    design = (
        "This study follows @dai2026rescaling. A model answered each item and stated its confidence"
        f" on each of these scales: {scales}. One wording served all scales, with only its two"
        " ends changed, and no scale's prompt held the confidence given on another."
    )
    items = OTHER_ITEMS + GENERATED_ITEMS * (GENERATED in settings.asked_datasets("standard"))
    return StudyMethods(
        design=design,
        departures=(items, *DEPARTURES),
        only_if={"hosted model": HOSTED},
        references=REFERENCES,
    )
