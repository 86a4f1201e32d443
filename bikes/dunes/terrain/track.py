"""The ground and the obstacles of one course."""

import math
import os
import threading
from bisect import bisect_left, bisect_right
from functools import cached_property
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from bikes.dunes.sensors import ALL_SENSORS, OBSTACLE_SENSOR_RANGE, SENSORS
from bikes.dunes.terrain.carving import (
    POINT_SPACING,
    Points,
    Profile,
    carve_profile,
    compute_footprint,
)
from bikes.dunes.terrain.generation import ProfileGenerator, Recipe
from bikes.dunes.terrain.obstacle import Obstacle
from bikes.dunes.terrain.world import EARTH_GRAVITY
from bikes.files.errors import InputError
from bikes.files.validation import to_table
from bikes.files.writing import write_toml

APRON = 100.0  # m of level ground before the start and past the finish

_generation_lock = threading.Lock()  # not per track, so that a track can be pickled


class Track:
    """The ground from the start line at x = 0 to x = `end`. Coordinates are in m.

    An endless track generates its ground when a method first asks for it; any thread may ask.
    """

    def __init__(
        self,
        name: str,
        source: Profile | Recipe,
        bottomless: bool = False,
        gravity: float = EARTH_GRAVITY,
        friction: float = 1.0,
    ) -> None:
        self.gravity, self.friction = gravity, friction
        self.name, self.bottomless, self._source = name, bottomless, source
        self.is_endless = isinstance(source, Recipe) and source.is_endless and not bottomless
        self.length = source.length if isinstance(source, Recipe) else float(source.points[-1, 0])
        self.end = math.inf if self.is_endless else self.length
        self.has_obstacles = bool(source.obstacles)
        self.sensor_names = ALL_SENSORS if self.has_obstacles else SENSORS
        self._columns: NDArray[np.float64] = np.empty((2, 0))  # np.interp needs contiguous rows
        self._obstacles: list[Obstacle] = []
        self._footprint_lefts: list[float] = []
        self._footprint_rights: list[float] = []
        self._sensing_limits: list[float] = []
        self._offset = 0.0
        if isinstance(source, Recipe) and self.is_endless:
            self._generator, self._generated_x = ProfileGenerator(source), -math.inf
        else:
            self._append_profile(self.profile)
            self._generated_x = math.inf

    @cached_property
    def profile(self) -> Profile:
        """The first `length`, as `save` writes it: before the obstacles are cut in."""
        source = self._source
        return (
            ProfileGenerator(source).generate_to_finish() if isinstance(source, Recipe) else source
        )

    @cached_property
    def points(self) -> Points:
        """Every vertex of the ground from x = 0 to `length`, as rows of x, y."""
        return carve_profile(self.profile, 0.0)[0] if self.is_endless else self._columns.T

    def get_vertices(self, left: float, right: float) -> Points:
        """Return the ground's vertices from `left` to `right`, and any next one on each side."""
        self._generate_past(right)
        columns = self._columns
        first, last = np.searchsorted(columns[0], left), np.searchsorted(columns[0], right, "right")
        return columns[:, max(0, int(first) - 1) : last + 1].T

    def get_heights(self, xs: NDArray[np.float64]) -> NDArray[np.float64]:
        """Return the ground's height at `xs`. It is level outside the track."""
        if self.is_endless:
            self._generate_past(float(np.max(xs, initial=0.0)))
        columns = self._columns
        return np.asarray(np.interp(xs, columns[0], columns[1]))

    def get_height(self, x: float) -> float:
        """Return the ground's height at `x`."""
        return float(self.get_heights(np.array(x)))

    def get_obstacles(self, left: float, right: float) -> list[Obstacle]:
        """Return, by x, the obstacles whose footprints overlap the range `left` to `right`."""
        if right >= self._generated_x:
            self._generate_past(right)
        first = bisect_left(self._footprint_rights, left)
        return self._obstacles[first : bisect_right(self._footprint_lefts, right)]

    def get_cleared_obstacles(self, distance: float) -> list[Obstacle]:
        """Return, by x, the obstacles that a ride has cleared once it has covered `distance`."""
        return [each for each in self.get_obstacles(0.0, distance) if each.end <= distance]

    def find_sensed_obstacle(self, x: float) -> Obstacle | None:
        """Return the obstacle that the sensors of a bike at `x` report, if one is in range."""
        if (limit := x + OBSTACLE_SENSOR_RANGE) >= self._generated_x:
            self._generate_past(limit)
        index, obstacles = bisect_right(self._sensing_limits, x), self._obstacles
        is_in_range = index < len(obstacles) and obstacles[index].start <= limit
        return obstacles[index] if is_in_range else None

    def compute_steepest_climb(self) -> float:
        """Return the largest uphill angle over `POINT_SPACING` in degrees, obstacles excluded."""
        xs, ys = self.profile.points.T
        heights = np.interp(np.arange(0.0, self.length + POINT_SPACING, POINT_SPACING), xs, ys)
        return math.degrees(math.atan(np.diff(heights).max() / POINT_SPACING))

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the first `length` exactly: builds of `noise` differ in their last digits."""
        path, (points, obstacles) = Path(path), self.profile
        fields = {"name": path.stem, "bottomless": self.bottomless, "points": points.tolist()}
        if (self.gravity, self.friction) != (EARTH_GRAVITY, 1.0):
            fields |= {"gravity": self.gravity, "friction": self.friction}
        if obstacles:
            fields["obstacles"] = [to_table(obstacle) for obstacle in obstacles]
        write_toml(path, "track", fields)

    def _generate_past(self, x: float) -> None:
        if self.is_endless and not x < self._generated_x:
            if not math.isfinite(x):
                raise InputError(f"x must be finite on an endless track, got {x}")
            with _generation_lock:
                while x >= self._generated_x:
                    self._append_profile(self._generator.generate_section())
                    self._generated_x = float(self._columns[0, -1])

    def _append_profile(self, profile: Profile) -> None:
        points, obstacles, self._offset = carve_profile(profile, self._offset)
        self._obstacles += obstacles
        for obstacle in obstacles:
            left, right = compute_footprint(obstacle)
            self._footprint_rights.append(right)
            self._footprint_lefts.append(left)
            self._sensing_limits.append(obstacle.sensed_until)
        self._columns = np.ascontiguousarray(np.hstack([self._columns[:, :-1], points.T]))
