"""The hull's outline: eight corners, which are convex for all parameters within their bounds.

Coordinates are in hull lengths from the middle, and in hull heights from the floor. The bounds
keep corners over 0.05 m apart, below which Box2D merges them.
"""

from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

import numpy as np

type Point = tuple[float, float]

_TOP_HALF_WIDTH, _MIN_TOP_HALF_WIDTH = 0.11, 0.03
_MAX_TOP_X = 0.42
_SHOULDER_HEIGHT = 0.8
_MAX_BULGE = 0.75  # of the way to the bounding box's corner
_MAX_FLATTENING = 0.85  # of the way to the chord from the tip to the top


class HullEnd(NamedTuple):
    """The parameters of the front or rear half. `Bike` describes them."""

    floor: float = 0.36
    tip_height: float = 0.3
    shoulder: float = 0.0
    top: float = 0.0


STOCK_END = HullEnd()


@lru_cache(maxsize=1024)
def compute_corners(hump: float, front: HullEnd, rear: HullEnd) -> tuple[Point, ...]:
    """Return the corners, anticlockwise from the rear of the floor."""
    rear_floor, *rear_corners = [(-x, y) for x, y in _compute_half(-hump, rear)]
    return rear_floor, *_compute_half(hump, front), *reversed(rear_corners)


@lru_cache(maxsize=1024)
def compute_area_ratio(hump: float, front: HullEnd, rear: HullEnd) -> float:
    """Return the outline's area as a fraction of that with the stock ends."""
    stock_corners = compute_corners(hump, STOCK_END, STOCK_END)
    return _compute_area(compute_corners(hump, front, rear)) / _compute_area(stock_corners)


@lru_cache(maxsize=1024)
def compute_height_ratio(x: float, hump: float, front: HullEnd, rear: HullEnd) -> float:
    """Return the outline's height at `x` as a fraction of that with the stock ends, at most 1."""
    height, stock_height = (
        np.interp(x, *np.transpose(compute_corners(hump, *ends)[:1:-1]))
        for ends in ((front, rear), (STOCK_END, STOCK_END))
    )
    return min(1.0, float(height / stock_height))


def _compute_half(hump: float, end: HullEnd) -> list[Point]:
    """Return the floor's corner, the tip, the shoulder and the top's corner, facing forward."""
    stock_top, stock_x = hump + _TOP_HALF_WIDTH, hump * 0.6 + 0.29
    top_range = _MAX_TOP_X - stock_top if end.top > 0 else _TOP_HALF_WIDTH - _MIN_TOP_HALF_WIDTH
    top = stock_top + end.top * top_range
    # The shoulder lies in the box from the tip (0, 0) to the top (1, 1), and is convex if v > u.
    stock_tip = STOCK_END.tip_height
    stock_u = (0.5 - stock_x) / (0.5 - stock_top)
    stock_v = (_SHOULDER_HEIGHT - stock_tip) / (1 - stock_tip)
    middle = (stock_u + stock_v) / 2
    target_u, target_v = (0.0, 1.0) if end.shoulder > 0 else (middle, middle)
    share = abs(end.shoulder) * (_MAX_BULGE if end.shoulder > 0 else _MAX_FLATTENING)
    u, v = stock_u + share * (target_u - stock_u), stock_v + share * (target_v - stock_v)
    # As offsets, so that the stock ends give the stock corner without a rounding error.
    dx = stock_u * (0.5 - stock_top) - u * (0.5 - top)
    dy = (end.tip_height + v * (1 - end.tip_height)) - (stock_tip + stock_v * (1 - stock_tip))
    shoulder = stock_x + dx, _SHOULDER_HEIGHT + dy
    return [(end.floor, 0.0), (0.5, end.tip_height), shoulder, (top, 1.0)]


def _compute_area(corners: tuple[Point, ...]) -> float:
    return sum(ax * by - ay * bx for (ax, ay), (bx, by) in pairwise((*corners, corners[0]))) / 2
