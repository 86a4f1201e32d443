"""A track sampled on a grid of cells, so that a sensor costs one look-up."""

import threading
from array import array
from functools import lru_cache

import numpy as np

from bikes.dunes.sensors import CELLS_PER_METRE
from bikes.dunes.terrain.corners import find_corners
from bikes.dunes.terrain.track import APRON, Track

_BLOCK_CELLS = 64 * CELLS_PER_METRE
_SLOPE_RADIUS = 6  # cells on each side of a point over which its slope is taken
HULL_REACH = 4.0  # m from the centre of mass to any point of the hull, a decision later

_lock = threading.Lock()


class HeightMap:
    """Values per cell of `track`, from x = −`APRON`. `extend` appends to them in place."""

    def __init__(self, track: Track) -> None:
        self._track = track
        self.heights = array("d")  # m
        self.angles = array("d")  # rad
        self.slope_readings = array("d")
        self.is_hazardous = bytearray()  # whether even an upright bike's back may touch something

    def extend(self, cell: int) -> int:
        """Sample the track at least up to `cell`. Return the number of cells now sampled."""
        with _lock:
            while cell >= len(self.heights):
                self._append_block(len(self.heights))
            return len(self.heights)

    def _append_block(self, first: int) -> None:
        track, span = self._track, 2 * _SLOPE_RADIUS
        cells = np.arange(first - _SLOPE_RADIUS, first + _BLOCK_CELLS + _SLOPE_RADIUS)
        padded_xs = (cells + 0.5) / CELLS_PER_METRE - APRON
        padded = track.get_heights(padded_xs)
        xs, heights = padded_xs[_SLOPE_RADIUS:-_SLOPE_RADIUS], padded[_SLOPE_RADIUS:-_SLOPE_RADIUS]
        angles = np.arctan2(padded[span:] - padded[:-span], span / CELLS_PER_METRE)
        if track.bottomless:
            heights[xs > track.length] -= 1e4
            angles[xs > track.length] = -np.pi / 2

        left, right = xs[0] - HULL_REACH, xs[-1] + HULL_REACH
        vertices = track.get_vertices(left, right)
        if left <= 0:
            vertices = np.vstack([(-APRON, vertices[0, 1]), vertices])
        hazards = [(x, x) for x in vertices[find_corners(vertices), 0].tolist()]
        for obstacle in track.get_obstacles(left, right):
            hazards += [(x - radius, x + radius) for x, _, radius in obstacle.circles]
            if obstacle.arch:
                hazards.append((min(obstacle.arch.vertices)[0], max(obstacle.arch.vertices)[0]))
            if cliff := obstacle.cliff:
                margin = _SLOPE_RADIUS / CELLS_PER_METRE
                angles[(xs > cliff[0] - margin) & (xs < cliff[1] + margin)] = 0.0
        is_hazardous = np.zeros(_BLOCK_CELLS, bool)
        for low, high in hazards:
            start, end = np.searchsorted(xs, (low - HULL_REACH, high + HULL_REACH))
            is_hazardous[start:end] = True

        self.angles.frombytes(angles.tobytes())
        self.slope_readings.frombytes((0.5 + 0.5 * np.sin(angles)).tobytes())
        self.is_hazardous += is_hazardous.tobytes()
        self.heights.frombytes(heights.tobytes())


get_height_map = lru_cache(maxsize=8)(HeightMap)
