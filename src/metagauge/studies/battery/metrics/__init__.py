"""The Battery's metrics. Our own trials and the published ones go through the same code."""

from metagauge.studies.battery.metrics.model import model_rows
from metagauge.studies.battery.metrics.panel import panel_rows

__all__ = ["model_rows", "panel_rows"]
