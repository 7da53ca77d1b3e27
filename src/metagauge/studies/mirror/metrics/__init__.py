"""MIRROR's metrics: each as the paper defines it, beside a control that shows its worth."""

from metagauge.studies.mirror.metrics.model import model_rows, router_profile
from metagauge.studies.mirror.metrics.panel import panel_rows

__all__ = ["model_rows", "panel_rows", "router_profile"]
