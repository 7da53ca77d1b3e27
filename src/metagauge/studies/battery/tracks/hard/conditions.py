"""The hard form's conditions, by track. Each track has as many items as in the paper."""

from collections.abc import Sequence

from metagauge.studies.battery.tracks.hard import (
    attention,
    calibration,
    executive,
    learning,
    prospective,
    social,
)
from metagauge.studies.battery.tracks.recipe import Condition

CONDITIONS: dict[str, Sequence[Condition]] = {
    "T1": learning.CONDITIONS,
    "T2": calibration.CONDITIONS,
    "T3": social.CONDITIONS,
    "T4": attention.CONDITIONS,
    "T5": executive.CONDITIONS,
    "T6": prospective.CONDITIONS,
}
