"""Time: the order of events, clocks and the calendar."""

from metagauge.items.generators.temporal.clocks import time_zones
from metagauge.items.generators.temporal.dates import calendar, duration
from metagauge.items.generators.temporal.links import follow, lead
from metagauge.items.generators.temporal.plans import event_order, scheduling
from metagauge.items.problem import Domain

_GENERATORS = (event_order, duration, time_zones, scheduling, calendar)
DOMAIN = Domain(_GENERATORS, lead, follow)
