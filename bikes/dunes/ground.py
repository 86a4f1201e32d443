"""A track as Box2D fixture definitions, in segments that are built when a ride first needs them."""

import math
import threading
from bisect import bisect_left
from functools import lru_cache
from itertools import pairwise
from typing import Any, NamedTuple

import Box2D as b2  # noqa: N813
import numpy as np

from bikes.dunes.terrain.corners import find_corners
from bikes.dunes.terrain.obstacle import Circle
from bikes.dunes.terrain.track import APRON, Track

CLIFF_HEIGHT = 2_000.0  # m
SEGMENT_EDGES = 48
SLICK_GRIP = 0.075  # as a fraction of the grip on any other ground
BOULDER_RESTITUTION = 0.7  # the rebound grows with the speed of the impact
_READ_LENGTH = 32.0  # m of an endless track's vertices that are read at once

type Fixture = tuple[Any, Any]  # a definition and its shape, which must outlive the definition

_lock = threading.Lock()
# `Set` costs an eighth of an allocation, and a chain copies its input.
_vectors = [b2.b2Vec2() for _ in range(SEGMENT_EDGES + 1)]


class Segment(NamedTuple):
    """`SEGMENT_EDGES` edges of ground, with the solids of the obstacles that start on them."""

    ground: list[Fixture]
    arches: list[Fixture]
    end: float  # m; infinity for the last segment


def define_fixture(shape: Any, **material: float) -> Fixture:
    """Return a fixture of `shape`. `material` holds fields of `b2FixtureDef`."""
    definition = b2.b2FixtureDef(shape=shape, **material)
    shape.thisown = True  # or else the shape is never freed
    return definition, shape


class Ground:
    """The segments of `track`, which all of its worlds share."""

    def __init__(self, track: Track) -> None:
        self._track = track
        self._friction = track.friction**2  # Box2D mixes two frictions as the root of their product
        self._xs, self._ys = [-APRON], [track.get_height(0.0)]
        self._corners: set[int] = set()
        self._segments: list[Segment] = []
        if not track.is_endless:
            self._read_vertices(track.length)
            extension, drop = (0.0, CLIFF_HEIGHT) if track.bottomless else (APRON, 0.0)
            self._xs.append(self._xs[-1] + extension)
            self._ys.append(self._ys[-1] - drop)

    def get_segment(self, index: int) -> Segment:
        """Return segment `index`, counted from the start of the apron."""
        with _lock:
            while index >= len(self._segments):
                self._segments.append(self._build_segment(len(self._segments) * SEGMENT_EDGES))
        return self._segments[index]

    def _read_vertices(self, right: float) -> None:
        xs, ys = self._xs, self._ys
        vertices = self._track.get_vertices(xs[-1], right)
        new_xs, new_ys = vertices[vertices[:, 0] > xs[-1]].T.tolist()
        first = max(0, len(xs) - 2)
        xs += new_xs
        ys += new_ys
        corners = find_corners(np.column_stack([xs[first:], ys[first:]])) + first
        self._corners.update(corners.tolist())

    def _build_segment(self, first: int) -> Segment:
        xs = self._xs
        while self._track.is_endless and len(xs) < first + SEGMENT_EDGES + 2:
            self._read_vertices(max(0.0, xs[-1]) + _READ_LENGTH)
        last = min(first + SEGMENT_EDGES, len(xs) - 1)
        obstacles = self._track.get_obstacles(xs[first], xs[last])
        slick_ranges = [
            range(bisect_left(xs, patch.left), bisect_left(xs, patch.right))
            for obstacle in obstacles
            if (patch := obstacle.patch) and patch.material == "slick"
        ]
        slick_edges = {index for indices in slick_ranges for index in indices}
        splits = [
            index
            for index in range(first + 1, last)
            if index in self._corners or (index in slick_edges) != (index - 1 in slick_edges)
        ]
        fixtures = [
            self._define_chain(start, end, SLICK_GRIP**2 if start in slick_edges else 1.0)
            for start, end in pairwise([first, *splits, last])
        ]
        arches = []
        for obstacle in obstacles:
            if xs[first] <= obstacle.start < xs[last]:
                fixtures += [_define_boulder(each, self._friction) for each in obstacle.circles]
                if obstacle.arch:
                    shape = b2.b2PolygonShape(vertices=list(obstacle.arch.vertices))
                    arches.append(define_fixture(shape, friction=self._friction))
        return Segment(fixtures, arches, xs[last] if last + 1 < len(xs) else math.inf)

    def _define_chain(self, first: int, last: int, friction: float) -> Fixture:
        xs, ys = self._xs, self._ys
        vertices = _vectors[: last + 1 - first]
        for vector, x, y in zip(vertices, xs[first : last + 1], ys[first : last + 1], strict=True):
            vector.Set(x, y)
        chain = b2.b2ChainShape(vertices_chain=vertices)
        # Ghost vertices keep wheels from catching on joins. At a corner, they make Box2D push
        # the hull out through the far face.
        if first and first not in self._corners:
            chain.SetPrevVertex((xs[first - 1], ys[first - 1]))
        if last + 1 < len(xs) and last not in self._corners:
            chain.SetNextVertex((xs[last + 1], ys[last + 1]))
        return define_fixture(chain, friction=friction * self._friction)


def _define_boulder(circle: Circle, friction: float) -> Fixture:
    shape = b2.b2CircleShape(pos=(circle.x, circle.y), radius=circle.radius)
    return define_fixture(shape, friction=friction, restitution=BOULDER_RESTITUTION)


get_ground = lru_cache(maxsize=8)(Ground)
