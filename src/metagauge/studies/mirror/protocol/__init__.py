"""MIRROR's items and experiments. All wording in this package is part of the stored format."""

from metagauge.studies.mirror.protocol.experiments import run_protocol
from metagauge.studies.mirror.protocol.items import make_items

__all__ = ["make_items", "run_protocol"]
