"""Soft sand: a drag on each wheel that touches it."""

from math import cos, floor

from bikes.dunes.bike import Bike
from bikes.dunes.height_map import get_height_map
from bikes.dunes.physics import World
from bikes.dunes.sensors import CELLS_PER_METRE
from bikes.dunes.terrain.obstacle import Obstacle
from bikes.dunes.terrain.track import APRON

SAND_DRAG = 30.0  # N per m/s, on each wheel
CONTACT_MARGIN = 0.15  # m above the ground within which a wheel is in the sand


class SandDrag:
    """Sets the damping of the wheels of `bike`, which must be the bike now in `world`."""

    def __init__(self, world: World, bike: Bike) -> None:
        self._wheels = [
            (wheel, wheel.position, radius)  # the position is a live view
            for wheel, radius in zip(world.wheels, bike.radii, strict=True)
        ]
        self._height_map = get_height_map(world.track)
        self.is_dragging = [False, False]  # on the rear and the front wheel

    def update(self, obstacle: Obstacle | None) -> None:
        """Set the drag for the next decision. `obstacle` is the one that the bike is at."""
        patch = obstacle.patch if obstacle else None
        if patch and patch.material == "sand":
            heights, angles = self._height_map.heights, self._height_map.angles
            for side, (_, position, radius) in enumerate(self._wheels):
                cell = floor(((x := position.x) + APRON) * CELLS_PER_METRE)
                clearance = (position.y - heights[cell]) * cos(angles[cell]) - radius
                self._set_drag(side, patch.left <= x <= patch.right and clearance < CONTACT_MARGIN)
        elif any(self.is_dragging):
            self._set_drag(0, False)
            self._set_drag(1, False)

    def _set_drag(self, side: int, is_dragging: bool) -> None:
        if is_dragging != self.is_dragging[side]:
            self.is_dragging[side], wheel = is_dragging, self._wheels[side][0]
            wheel.linearDamping = is_dragging * SAND_DRAG / wheel.mass
