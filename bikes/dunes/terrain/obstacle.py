"""The geometry of one obstacle. Coordinates are in m, with x along the track and y up."""

from typing import Literal, NamedTuple

from bikes.dunes.hull import Point


class Circle(NamedTuple):
    """A solid boulder, partly below the ground."""

    x: float
    y: float
    radius: float


class Arch(NamedTuple):
    """Solid rock above the ground."""

    vertices: tuple[Point, ...]  # convex and anticlockwise; the first two span the ceiling


class Patch(NamedTuple):
    """The material of the ground from `left` to `right`. Only `rock` behaves as the dunes do."""

    material: Literal["rock", "sand", "slick"]
    left: float
    right: float


class Pit(NamedTuple):
    """A chasm from `left` to `right`, whose far edge is at the height `rim`."""

    left: float
    right: float
    rim: float


class Obstacle(NamedTuple):
    """One obstacle, exactly as it collides."""

    kind: str  # a key of OBSTACLE_KINDS
    size: float
    start: float
    end: float  # a ride whose distance reaches it has cleared the obstacle
    sensed_until: float  # past it, the sensors report the next obstacle
    ground: tuple[Point, ...] = ()  # with the level run-up and run-out; none if it is on the dunes
    patch: Patch | None = None
    circles: tuple[Circle, ...] = ()
    arch: Arch | None = None
    pit: Pit | None = None
    cliff: tuple[float, float] | None = None  # x range that is flown over, and sensed as level

    def translate(self, dy: float) -> Obstacle:
        """Return this obstacle raised by `dy`."""
        return self._replace(
            ground=_translate_points(self.ground, dy),
            circles=tuple(circle._replace(y=circle.y + dy) for circle in self.circles),
            arch=Arch(_translate_points(self.arch.vertices, dy)) if self.arch else None,
            pit=self.pit._replace(rim=self.pit.rim + dy) if self.pit else None,
        )


def _translate_points(points: tuple[Point, ...], dy: float) -> tuple[Point, ...]:
    return tuple((x, y + dy) for x, y in points)
