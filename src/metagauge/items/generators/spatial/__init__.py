"""Space: routes, shapes, solids, layouts and motions of the plane."""

from metagauge.items.generators.spatial import layouts, links, motions, routes, shapes
from metagauge.items.problem import Domain

DOMAIN = Domain(
    subcategories={
        "distance_direction": routes.distance_direction,
        "plane_geometry": shapes.plane_geometry,
        "solid_geometry": shapes.solid_geometry,
        "relative_position": layouts.relative_position,
        "transformation": motions.transformation,
    },
    lead=links.lead,
    follow=links.follow,
)
