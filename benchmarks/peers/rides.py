"""Rides for a peer's candidates, on training courses."""

import numpy as np

from bikes.scenes.base import EpisodeConfig
from bikes.scenes.registry import SCENES
from bikes.settings.layers import parse_assignments, resolve_settings
from bikes.settings.seeds import TRAINING_SEEDS


class Rides:
    """Scores genomes on new courses of `track`, and counts the ticks."""

    def __init__(self, track, seed):
        self.settings = resolve_settings(parse_assignments([f"track={track}"]))
        self.input_count = len(self.settings.track.sensor_names)
        self.ticks, self.mean_distance = 0, 0.0
        self._rng = np.random.default_rng(seed)

    def compute_fitness(self, genomes, course_count, difficulty=1.0, pace_weight=0.0):
        """Return each genome's mean of score + `pace_weight` × the pace of a finished ride."""
        seeds = self._rng.integers(*TRAINING_SEEDS, course_count).tolist()
        courses = [EpisodeConfig(seed, difficulty) for seed in seeds]
        table = SCENES["dunes"].run_episodes(self.settings, genomes, courses)
        self.ticks += sum(result.ticks for row in table for result in row)
        self.mean_distance = np.mean([row[0].progress for row in table]).item()
        return np.mean([[r.score + pace_weight * r.pace for r in row] for row in table], axis=1)
