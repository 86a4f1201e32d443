"""The bike's motion relative to the track: the input of both the sensors and the rules."""

from math import floor, hypot, remainder, tau
from typing import Any

from bikes.dunes.height_map import HULL_REACH, get_height_map
from bikes.dunes.physics import World
from bikes.dunes.sensors import CELLS_PER_METRE
from bikes.dunes.terrain.obstacle import Obstacle
from bikes.dunes.terrain.track import APRON

LOOKAHEAD_CELLS = 32 * CELLS_PER_METRE  # past `cell`, how far a sensor may index the height map


class BikeState:
    """The state of the bike now in `world`, as of the last `update`."""

    def __init__(self, world: World) -> None:
        self.world, self.track = world, world.track
        self.height_map = height_map = get_height_map(world.track)
        self._heights, self._angles = height_map.heights, height_map.angles
        self.slopes = height_map.slope_readings
        self._cell_limit = height_map.extend(0) - LOOKAHEAD_CELLS
        self._chassis = chassis = world.chassis
        self._position, self._velocity = chassis.worldCenter, chassis.linearVelocity  # live views
        self._rest_height = self._position.y - self._heights[0]
        self.obstacle: Obstacle | None = None  # the one whose footprint holds x
        self.sensed_obstacle: Obstacle | None = None
        self.update()

    @property
    def wheel_contacts(self) -> tuple[bool, bool]:
        """Whether the rear wheel and the front wheel touch anything."""
        rear, front = self.world.wheels
        return _has_contact(rear), _has_contact(front)

    @property
    def is_airborne(self) -> bool:
        """Whether no part of the bike touches anything."""
        return not any(map(_has_contact, (*self.world.wheels, self._chassis)))

    @property
    def is_clear_of_edge(self) -> bool:
        """Whether the bike is past the track's end, and can no longer hang on its edge."""
        end = self.track.end
        if (offset := self.x - end) <= 0 or offset > HULL_REACH:
            return offset > 0
        if hypot(offset, self.y - self.track.get_height(end)) > HULL_REACH:
            return True
        return all(wheel.position.x > end for wheel in self.world.wheels) and self.is_airborne

    def update(self) -> None:
        """Read the chassis. Angles are positive nose-up."""
        self.x: float = self._position.x  # m, of the centre of mass
        self.y: float = self._position.y
        self.cell = cell = floor((self.x + APRON) * CELLS_PER_METRE)
        if cell >= self._cell_limit:
            self._cell_limit = self.height_map.extend(cell + LOOKAHEAD_CELLS) - LOOKAHEAD_CELLS
        self.pitch: float = self._chassis.angle  # rad from the horizon
        self.spin: float = self._chassis.angularVelocity  # rad/s
        self.tilt: float = remainder(self.pitch - self._angles[cell], tau)  # rad from the ground
        self.speed: float = self._velocity.x  # m/s
        self.climb: float = self._velocity.y  # m/s
        self.air: float = self.y - self._heights[cell] - self._rest_height  # m
        if self.track.has_obstacles:
            obstacles = self.track.get_obstacles(self.x, self.x)
            self.obstacle = obstacles[0] if obstacles else None
            self.sensed_obstacle = self.track.find_sensed_obstacle(self.x)


def _has_contact(body: Any) -> bool:
    return any(edge.contact.touching for edge in body.contacts)
