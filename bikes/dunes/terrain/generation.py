"""Generates a recipe's profile: all at once up to a finish, or section by section without one."""

import math
from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from bikes.dunes.terrain.carving import POINT_SPACING, Points, Profile, compute_footprint
from bikes.dunes.terrain.kinds import ObstacleConfig
from bikes.dunes.terrain.perlin import PERIOD, sample_noise
from bikes.dunes.terrain.placement import ObstaclePlacer

FLAT_START = 8.0  # m
ENDLESS_GROWTH_LENGTH = 1000.0  # m at which an endless track has the recipe's height and sizes
SECTION_LENGTH = 64.0  # m, the least that an endless track generates at once
_NOISE_DRIFT = (5**0.5 - 1) / 20  # irrational, so the path through the 2D noise never closes


class Recipe(NamedTuple):
    """The values of a `TrackConfig` that generate one course."""

    length: float
    height: float
    wavelength: float
    octaves: int
    roughness: float
    is_endless: bool
    obstacles: Mapping[str, tuple[float, float]]  # rate and size, by kind
    obstacle_start: float
    seed: int
    height_scale: float

    def compute_obstacle_growth(self, x: float) -> float:
        """Return the factor on the size of an obstacle at `x`."""
        if self.is_endless:
            return math.pow(x / ENDLESS_GROWTH_LENGTH, 0.6)  # ever more slowly, so there is no wall
        return 0.75 + 0.25 * x / self.length


class ProfileGenerator:
    """Generates consecutive profiles of `recipe`. Each starts at the last point of the previous."""

    def __init__(self, recipe: Recipe) -> None:
        self._recipe, self._x = recipe, 0.0
        # The library's own `base` reads out of bounds, so the seed picks a slice of 2D noise.
        rng = np.random.default_rng(recipe.seed)
        self._noise_offsets = rng.uniform(0, PERIOD, (recipe.octaves, 2)).tolist()
        self._placer: ObstaclePlacer | None = None
        if recipe.obstacles:
            arguments = recipe.obstacle_start, recipe.length, recipe.compute_obstacle_growth
            self._placer = ObstaclePlacer(recipe.obstacles, *arguments, recipe.seed)
        self._next_obstacle = self._placer.place_next() if self._placer else None

    def generate_to_finish(self) -> Profile:
        """Return the first `length` of the track. Call it only on a new generator."""
        length = self._recipe.length
        xs = np.linspace(0.0, length, round(length / POINT_SPACING) + 1)
        if self._recipe.is_endless:  # the same points as its sections have
            xs = np.append(POINT_SPACING * np.arange(len(xs) - 1), length)
        return Profile(self._generate_dunes(xs), self._take_obstacles(length))

    def generate_section(self) -> Profile:
        """Return the next stretch of an endless track."""
        left = self._x
        self._x += SECTION_LENGTH
        obstacles = self._take_obstacles(self._x)
        while obstacles and (right := compute_footprint(obstacles[-1].lay_out())[1]) >= self._x:
            self._x = right + POINT_SPACING
            obstacles += self._take_obstacles(self._x)
        xs = np.arange(left, self._x + POINT_SPACING, POINT_SPACING)
        return Profile(self._generate_dunes(xs), obstacles)

    def _take_obstacles(self, x: float) -> tuple[ObstacleConfig, ...]:
        """Return the remaining obstacles whose footprints start by `x`."""
        obstacles = []
        while self._placer and self._next_obstacle:
            if compute_footprint(self._next_obstacle.lay_out())[0] > x:
                break
            obstacles.append(self._next_obstacle)
            self._next_obstacle = self._placer.place_next()
        return tuple(obstacles)

    def _generate_dunes(self, xs: NDArray[np.float64]) -> Points:
        recipe, heights = self._recipe, np.zeros_like(xs)
        for octave, (noise_y, noise_x) in enumerate(self._noise_offsets):
            steps = xs * 2**octave / recipe.wavelength
            rows = noise_y + steps * _NOISE_DRIFT * recipe.is_endless
            heights += recipe.roughness**octave * sample_noise(noise_x + steps, rows)
        growth_length = ENDLESS_GROWTH_LENGTH if recipe.is_endless else recipe.length
        progress = np.maximum((xs - FLAT_START) / (growth_length - FLAT_START), 0)
        fade_in = np.clip((xs - FLAT_START) / 12.0, 0, 1)
        growth = fade_in * (0.58 + 0.42 * progress)
        return np.column_stack([xs, (recipe.height * growth * heights + 0.0) * recipe.height_scale])
