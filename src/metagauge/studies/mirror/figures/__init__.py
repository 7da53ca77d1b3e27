"""MIRROR's figures."""

from metagauge.studies.mirror.figures.action import escalation_curve, risk_coverage
from metagauge.studies.mirror.figures.composition import composite_confidence
from metagauge.studies.mirror.figures.profile import channel_agreement, domain_heat_map
from metagauge.studies.mirror.figures.published import (
    published_cce,
    published_escalation_curve,
    router_on_atlas,
)

FIGURES = {
    "escalation_curve": escalation_curve,
    "risk_coverage": risk_coverage,
    "domain_heat_map": domain_heat_map,
    "channel_agreement": channel_agreement,
    "composite_confidence": composite_confidence,
    "published_escalation_curve": published_escalation_curve,
    "published_cce": published_cce,
    "router_coverage": router_on_atlas,
}
