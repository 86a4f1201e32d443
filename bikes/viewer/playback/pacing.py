"""Automatic playback speed: fast over mastered ground, slow where something may happen."""

import math
from collections import deque
from statistics import median

from bikes.viewer.snapshots import Focus

DEFAULT_SPEED = 2.0  # in a scene without a focus
MASTERED_SPEED, FRONTIER_SPEED, RECORD_SPEED, CRASH_SPEED = 6.0, 3.0, 1.5, 0.7
_START_SECONDS = 4.0  # simulated; the mass start of the first generations plays in real time
_RECORD_MARGIN = 40.0  # m before the record
_MASTERED_FRACTION = 0.7  # of the median best distance of the last `_WINDOW` generations
_WINDOW = 5
_CRASH_COOLDOWN = 5.0  # s; on mastered ground, crashes closer together are not slowed for
_BRAKING_SECONDS, _ACCELERATION_SECONDS = 0.08, 0.7  # time constants


class Pacer:
    """Chooses `speed` from what the followed agent is doing."""

    def __init__(self) -> None:
        self.speed = 1.0
        self._best_distances: deque[float] = deque(maxlen=_WINDOW)
        self._cooldown = 0.0
        self._is_showing_crash = False

    def add_generation(self, best: float) -> None:
        """Record the `best` distance of a generation, in m."""
        self._best_distances.append(best)

    def update(self, focus: Focus | None, record: float, seconds: float) -> None:
        """Move `speed` towards its target over `seconds` of wall time. `record` is in m."""
        self._cooldown -= seconds
        target = self._choose_speed(focus, record) if focus else DEFAULT_SPEED
        time_constant = _BRAKING_SECONDS if target < self.speed else _ACCELERATION_SECONDS
        self.speed *= (target / self.speed) ** -math.expm1(-seconds / time_constant)

    def _choose_speed(self, focus: Focus, record: float) -> float:
        mastered = _MASTERED_FRACTION * median(self._best_distances or [0.0])
        mastered = max(mastered, focus.best - _RECORD_MARGIN)  # a straggler shows nothing new
        may_show_crash = self._is_showing_crash or self._cooldown <= 0 or focus.x > mastered
        self._is_showing_crash = focus.is_crashing and may_show_crash
        if self._is_showing_crash:
            self._cooldown = _CRASH_COOLDOWN
            return CRASH_SPEED
        if focus.seconds < _START_SECONDS:
            return 1.0 if len(self._best_distances) < 3 else DEFAULT_SPEED
        if record and focus.x > record - _RECORD_MARGIN:
            return RECORD_SPEED if focus.x < record + _RECORD_MARGIN else DEFAULT_SPEED
        if focus.x < mastered:
            return MASTERED_SPEED
        return DEFAULT_SPEED if focus.is_at_obstacle or not record else FRONTIER_SPEED
