"""One drag of a brush over the ground."""

import numpy as np

from bikes.dunes import Track, TrackConfig
from bikes.dunes.terrain.carving import Profile, compute_footprint
from bikes.viewer.snapshots import Floats

BRUSHES = {
    "Pull": "Drag the ground up or down",
    "Draw": "Drag to draw the line of the ground",
    "Smooth": "Rub the ground to even it out",
    "Level": "Drag to spread the height where you start",
}
_SMOOTHING_PASSES = 4


class Stroke:
    """Applies `brush`, of `radius` m, to the points of `config` from the world point `start`."""

    def __init__(self, config: TrackConfig, brush: str, radius: float, start: complex) -> None:
        self._config, self._brush, self._radius = config, brush, radius
        self._start = self._previous = start
        self.track = config.build()
        self.points = np.array(config.points)
        self._xs, self._base = self.points.T.copy()
        self._surface = self.track.get_heights(self._xs)  # obstacles offset it from the points
        self._level = self.track.get_height(start.real)
        self._targets = np.full_like(self._xs, np.nan)  # the heights that were drawn
        # The ground under an obstacle is fixed, as a change would move all that follows it.
        self._mask = np.ones_like(self._xs)
        for obstacle in (each.lay_out() for each in config.obstacles):
            if obstacle.ground:
                left, right = compute_footprint(obstacle)
                self._mask *= 1 - self._compute_falloff(left - 1, right + 1, 4.0)

    def move_to(self, point: complex) -> None:
        """Extend the stroke to `point`, and update `points` and `track`."""
        heights = self.points[:, 1]
        if self._brush == "Pull":
            weights = self._compute_falloff(self._start.real, self._start.real, self._radius)
            heights[:] = self._base + self._mask * weights * (point - self._start).imag
        elif self._brush == "Smooth":
            weights = self._mask * self._compute_falloff(point.real, point.real, self._radius)
            for _ in range(_SMOOTHING_PASSES):
                heights[1:-1] += weights[1:-1] * np.diff(heights, 2) / 3
        else:
            heights[:] = self._base + self._mask * self._trace_line(point)
        self._previous, config = point, self._config
        heights[:] = heights.round(3)
        profile = Profile(self.points.copy(), config.obstacles)
        self.track = Track(config.name, profile, config.bottomless)

    def _trace_line(self, point: complex) -> Floats:
        """Return the change of height that meets the line so far, and fades out past its ends."""
        xs = self._xs
        left, right = sorted((self._previous, point), key=lambda each: each.real)
        indices = np.searchsorted(xs, [left.real, right.real]).clip(0, len(xs) - 1)
        span = slice(indices[0], indices[1] + 1)
        line = np.interp(xs[span], [left.real, right.real], [left.imag, right.imag])
        self._targets[span] = self._level if self._brush == "Level" else line
        drawn = np.flatnonzero(~np.isnan(self._targets))
        weights = self._compute_falloff(xs[drawn[0]], xs[drawn[-1]], self._radius)
        changes = np.interp(xs, xs[drawn], (self._targets - self._surface)[drawn])
        return np.asarray(weights * changes)

    def _compute_falloff(self, left: float, right: float, radius: float) -> Floats:
        """Return 1 from `left` to `right`, falling smoothly to 0 at `radius` m outside."""
        distances = np.abs(self._xs - self._xs.clip(left, right))
        return np.asarray(0.5 + 0.5 * np.cos(np.pi * np.minimum(1, distances / radius)))
