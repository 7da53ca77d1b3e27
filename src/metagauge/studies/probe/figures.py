"""The Probe's figures, by name."""

from metagauge.studies.probe.decomposition import flash_decomposition
from metagauge.studies.probe.profiles import gaps, profiles

FIGURES = {
    "probe_profiles": profiles,
    "probe_gaps": gaps,
    "flash_decomposition": flash_decomposition,
}
