"""Chooses the kind, position and size of a recipe's obstacles."""

from collections.abc import Callable, Mapping

import numpy as np

from bikes.dunes.terrain.carving import POINT_SPACING, compute_footprint
from bikes.dunes.terrain.kinds import OBSTACLE_KINDS, ObstacleConfig

SIZE_VARIATION = 0.15  # the largest random reduction of a size
POSITION_VARIATION = 0.2  # the largest random advance, in mean spacings
FINISH_MARGIN = 2.0  # m on each side of `length` that no footprint enters


class ObstaclePlacer:
    """An unbounded sequence of obstacles, by x, from `start` (m) on.

    `recipes` maps kinds to their rate (per km, above 0) and size (m). `compute_growth` maps x to
    a factor on the sizes. No obstacle lies across x = `length`, so a track can be cut there.
    """

    def __init__(
        self,
        recipes: Mapping[str, tuple[float, float]],
        start: float,
        length: float,
        compute_growth: Callable[[float], float],
        seed: int,
    ) -> None:
        self._recipes, self._length, self._compute_growth = recipes, length, compute_growth
        self._rng = np.random.default_rng([seed, 1])
        self._spacing = 1000 / sum(rate for rate, _ in recipes.values())
        self._counts = dict.fromkeys(recipes, 0)
        self._priorities = {kind: self._draw_priority(kind) for kind in recipes}
        self._slot_x = start
        self._free_x = start  # the least x of the next footprint

    def place_next(self) -> ObstacleConfig:
        """Return the next obstacle."""
        kind = min(self._priorities, key=self._priorities.__getitem__)
        self._counts[kind] += 1
        self._priorities[kind] = self._draw_priority(kind)
        x = max(
            self._slot_x - self._spacing * self._rng.uniform(0, POSITION_VARIATION), self._free_x
        )
        size = self._recipes[kind][1] * self._compute_growth(x)
        size *= 1 - self._rng.uniform(0, SIZE_VARIATION)
        size = min(
            max(round(size, 2), OBSTACLE_KINDS[kind].min_size), OBSTACLE_KINDS[kind].max_size
        )
        config, right = _place_after(kind, size, x)
        if x < self._length + FINISH_MARGIN and right > self._length - FINISH_MARGIN:
            config, right = _place_after(kind, size, self._length + FINISH_MARGIN)
        self._slot_x += self._spacing
        self._free_x = right + POINT_SPACING
        return config

    def _draw_priority(self, kind: str) -> float:
        """Stratified sampling: the order is random, yet each kind keeps its rate."""
        return (self._counts[kind] + self._rng.random()) / self._recipes[kind][0]


def _place_after(kind: str, size: float, x: float) -> tuple[ObstacleConfig, float]:
    """Return the obstacle whose footprint starts just after `x`, and where that footprint ends."""
    left, _ = compute_footprint(ObstacleConfig(kind, 0.0, size).lay_out())
    config = ObstacleConfig(kind, float(np.ceil(x - left)), size)
    return config, compute_footprint(config.lay_out())[1]
