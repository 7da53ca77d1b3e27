"""Space: routes, shapes, solids, layouts and motions of the plane."""

from metagauge.items.generators.spatial.layouts import relative_position
from metagauge.items.generators.spatial.links import follow, lead
from metagauge.items.generators.spatial.motions import transformation
from metagauge.items.generators.spatial.routes import distance_direction
from metagauge.items.generators.spatial.shapes import plane_geometry, solid_geometry
from metagauge.items.problem import Domain

DOMAIN = Domain(
    (distance_direction, plane_geometry, solid_geometry, relative_position, transformation),
    lead,
    follow,
)
