"""The arena's rules, for every sprite in every trial at once.

Positions and velocities are complex numbers, x + iy. Arrays are indexed by sprite, then trial.
"""

from collections.abc import Callable, Sequence

import numpy as np
from numpy.typing import NDArray

from bikes.arena.settings import ArenaSettings

RULES_VERSION = 1
MOVES = ("up", "down", "left", "right", "stay")
_THRUSTS = np.array([1j, -1j, -1, 1, 0])
_MARGIN = 0.05  # fraction of the side; the minimum distance of a point from the walls
_REST_THRESHOLD = 0.05  # fraction of the top speed

type Points = NDArray[np.complex128]
type Moves = NDArray[np.intp]  # indices into MOVES, by sprite and trial
type Policy = Callable[[ArenaSimulation], Moves]


def generate_layout(settings: ArenaSettings, seed: int) -> tuple[Points, Points]:
    """Return the checkpoints of the layout `seed`, and a spawn point for each trial."""
    count = settings.checkpoints + settings.trials
    fractions = np.random.default_rng(seed).uniform(_MARGIN, 1 - _MARGIN, (count, 2))
    points = (settings.size * fractions).view(complex).ravel()
    return points[: settings.checkpoints], points[settings.checkpoints :]


class ArenaSimulation:
    """Every trial of the layouts `seeds`. Each sprite has its own copy of the checkpoints."""

    def __init__(self, settings: ArenaSettings, seeds: Sequence[int], sprite_count: int) -> None:
        self.settings = settings
        self.seeds = seeds
        points, spawns = zip(*(generate_layout(settings, seed) for seed in seeds), strict=True)
        self.checkpoints: Points = np.repeat(
            points, settings.trials, axis=0
        )  # by trial, checkpoint
        self.position: Points = np.tile(np.concatenate(spawns), (sprite_count, 1))
        self.velocity = np.zeros_like(self.position)
        self.speed = np.zeros(self.position.shape)
        self.tick = 0
        # By sprite, trial and checkpoint. A collected checkpoint is set to infinity.
        self._remaining_points = np.tile(self.checkpoints, (sprite_count, 1, 1))
        row_starts = np.arange(0, self._remaining_points.size, settings.checkpoints)
        self._row_starts = row_starts.reshape(self.position.shape)
        self._travel_score = np.zeros(self.position.shape)
        self._thrusts = settings.thrust * _THRUSTS
        self._costs = np.array([settings.move_cost, settings.still_cost])
        self._is_approach_signed = settings.resolve_key("approach") == "signed"
        self._update_targets()

    @property
    def is_done(self) -> bool:
        return self.tick >= self.settings.ticks

    @property
    def target(self) -> Points:
        """The nearest remaining checkpoint or, if there is none, the sprite's position."""
        return self.position + self.offset

    @property
    def remaining(self) -> NDArray[np.bool_]:
        """By sprite, trial and checkpoint."""
        return np.isfinite(self._remaining_points)

    @property
    def collected(self) -> NDArray[np.intp]:
        return np.asarray(np.isinf(self._remaining_points).sum(axis=-1))

    @property
    def score(self) -> NDArray[np.float64]:
        return self._travel_score + self.settings.collect_reward * self.collected

    def run(self, policy: Policy) -> ArenaSimulation:
        """Step under `policy` until the trials end, and return this simulation."""
        while not self.is_done:
            self.step(policy(self))
        return self

    def step(self, moves: Moves) -> None:
        """Advance one tick."""
        settings, previous = self.settings, self.position
        unclipped = previous + settings.glide * self.velocity + self._thrusts.take(moves)
        self.position = unclipped.view(float).clip(0.0, settings.size).view(complex)
        self.velocity = self.position - previous  # a wall cancels the normal component
        self.speed = np.abs(self.velocity)

        # Measured to the previous target, or a collection would count as a retreat.
        gain = self.distance - np.abs(self.offset - self.velocity)
        if not self._is_approach_signed:
            gain = np.maximum(gain, 0.0)
        is_at_rest = self.speed < _REST_THRESHOLD * settings.top_speed
        reward = settings.approach_reward * gain - self._costs.take(is_at_rest)
        reward[self._is_complete] = 0.0
        self._travel_score += reward
        self.tick += 1
        self._update_targets()

    def _update_targets(self) -> None:
        """Collect the checkpoints within `reach`, and target the nearest remaining one."""
        remaining = self._remaining_points
        # With so few checkpoints, repeating is faster than broadcasting.
        offsets = self.position.repeat(self.settings.checkpoints).reshape(remaining.shape)
        np.subtract(remaining, offsets, out=offsets)
        distances = np.abs(offsets)
        (collected,) = (distances.ravel() <= self.settings.reach).nonzero()
        remaining.put(collected, np.inf)
        distances.put(collected, np.inf)
        nearest = self._row_starts + distances.argmin(axis=-1)
        self.offset: Points = offsets.take(nearest)  # from the sprite to its target
        self.distance: NDArray[np.float64] = distances.take(nearest)
        self._is_complete = np.isinf(self.distance)
        self.offset[self._is_complete] = self.distance[self._is_complete] = 0.0
