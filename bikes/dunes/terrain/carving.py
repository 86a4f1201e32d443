"""Cuts obstacles into a base profile: the dunes level out before each one and resume after it."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from bikes.dunes.terrain.kinds import ObstacleConfig
from bikes.dunes.terrain.obstacle import Obstacle

POINT_SPACING = 0.5  # m between a recipe's points
MIN_SPACING = 0.05  # m; Box2D aborts on vertices that nearly coincide
BLEND_LENGTH = 7.0  # m over which the slope fades out or in
WHEEL_REACH = 3.0  # m from a bike's centre of mass to its wheels, at most
_FADE_IN = np.linspace(0, 1, round(BLEND_LENGTH / POINT_SPACING) + 1)[1:-1]

type Points = NDArray[np.float64]  # rows of x, y in m


class Profile(NamedTuple):
    """A stretch of a track as a file stores it: the ground before its obstacles are cut in."""

    points: Points
    obstacles: tuple[ObstacleConfig, ...] = ()  # by x, with disjoint footprints inside `points`


def compute_footprint(obstacle: Obstacle) -> tuple[float, float]:
    """Return the x range that `obstacle` and its blends occupy, in whole `POINT_SPACING`s."""
    left, right = obstacle.start - WHEEL_REACH, obstacle.end + WHEEL_REACH
    if obstacle.ground:
        left, right = obstacle.ground[0][0] - BLEND_LENGTH, obstacle.ground[-1][0] + BLEND_LENGTH
    first, last = math.floor(left / POINT_SPACING), math.ceil(right / POINT_SPACING)
    return first * POINT_SPACING, last * POINT_SPACING


def carve_profile(profile: Profile, offset: float) -> tuple[Points, list[Obstacle], float]:
    """Return the ground, its obstacles, and the `offset` for the next profile.

    `offset` (m) raises the profile. It changes at each obstacle, so that no slope is steepened
    to get back to the profile's height.
    """
    base = np.asfortranarray(profile.points)  # or else each `np.interp` copies both columns
    xs = base[:, 0]
    parts, obstacles, index = [], [], 0
    for config in profile.obstacles:
        obstacle = config.lay_out()
        if obstacle.ground:
            left, right = compute_footprint(obstacle)
            parts.append(np.add(base[index : np.searchsorted(xs, left - MIN_SPACING)], (0, offset)))
            fade_out = _blend(base, left, _FADE_IN[::-1])
            fade_out[:, 1] += np.interp(left, xs, base[:, 1]) + offset
            obstacle = obstacle.translate(float(fade_out[-1, 1]))
            fade_in = _blend(base, right - len(_FADE_IN) * POINT_SPACING, _FADE_IN)
            fade_in[:, 1] += obstacle.ground[-1][1]
            parts += fade_out, np.array(obstacle.ground), fade_in
            offset = float(fade_in[-1, 1] - np.interp(right, xs, base[:, 1]))
            index = int(np.searchsorted(xs, right + MIN_SPACING))
        obstacles.append(obstacle)
    return np.vstack([*parts, np.add(base[index:], (0, offset))]), obstacles, offset


def _blend(base: Points, left: float, weights: NDArray[np.float64]) -> Points:
    """Return points from (`left`, 0) whose slopes are those of `base` times `weights`."""
    xs = left + POINT_SPACING * np.arange(len(weights) + 1)
    rises = np.diff(np.interp(xs, base[:, 0], base[:, 1])) * weights
    return np.column_stack([xs, np.cumsum(np.append(0.0, rises))])
