"""The courses of training and validation, as functions of the seed and the generation."""

import numpy as np

from bikes.scenes.base import EpisodeConfig
from bikes.scenes.registry import SCENES
from bikes.settings.schema import Settings
from bikes.settings.seeds import TRAINING_SEEDS, USER_SEEDS

WARM_UP_DIFFICULTY = 1.5
WARM_UP_LENGTH = 60.0  # m
_STREAM_ID = 2**32 - 1  # separates these draws from those of breeding

type Stages = list[list[EpisodeConfig]]


def create_warm_up_stages(settings: Settings, generation: int) -> Stages:
    """Return one short, steep course, which tells beginners apart in few ticks."""
    (seed,) = _draw_seeds(settings, generation, 1)
    return [[_create_course(settings, seed, WARM_UP_DIFFICULTY, WARM_UP_LENGTH)]]


def create_training_stages(settings: Settings, generation: int, difficulty: float) -> Stages:
    """Return new courses for each stage of `generation`, at `difficulty` if the scene has one."""
    seeds = iter(_draw_seeds(settings, generation, sum(settings.training.heats)))
    return [
        [_create_course(settings, next(seeds), difficulty) for _ in range(count)]
        for count in settings.training.heats
    ]


def get_validation_course(settings: Settings, index: int) -> EpisodeConfig:
    """Return the run's validation course number `index`."""
    return EpisodeConfig(USER_SEEDS + settings.seed % 2**20 * 2**14 + index)


def _create_course(
    settings: Settings, seed: int, difficulty: float, length: float = 0.0
) -> EpisodeConfig:
    """Record only a shape that the scene applies."""
    is_fixed = SCENES[settings.scene].find_unused_keys(settings, ["training.difficulty"])
    return EpisodeConfig(seed) if is_fixed else EpisodeConfig(seed, difficulty, length)


def _draw_seeds(settings: Settings, generation: int, count: int) -> list[int]:
    rng = np.random.default_rng([settings.seed, generation, _STREAM_ID])
    return [int(seed) for seed in rng.integers(*TRAINING_SEEDS, count)]
