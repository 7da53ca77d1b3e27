"""Time: the order of events, clocks and the calendar."""

from metagauge.items.generators.temporal import clocks, dates, links, plans
from metagauge.items.problem import Domain

DOMAIN = Domain(
    subcategories={
        "event_order": plans.event_order,
        "duration": dates.duration,
        "time_zones": clocks.time_zones,
        "scheduling": plans.scheduling,
        "calendar": dates.calendar,
    },
    lead=links.lead,
    follow=links.follow,
)
