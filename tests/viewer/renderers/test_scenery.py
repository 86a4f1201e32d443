from itertools import combinations

import numpy as np
import pytest

from bikes.dunes.terrain.config import load_track_config
from bikes.viewer.renderers.dunes.scenery import STAGE_LENGTH, compute_scenery


def compute_colours(track, x):
    sky, ground, _ = compute_scenery(track, x)
    return np.concatenate([sky.gradient, sky.ridges, ground.sand, ground.rock])


@pytest.mark.parametrize("name", ["dunes", "erg", "meadow"])
def test_scenery_is_constant_without_obstacles(name):
    track = load_track_config(name).build()
    for x in np.linspace(-50, track.length, 20):
        assert (compute_colours(track, x) == compute_colours(track, 0)).all()


@pytest.mark.parametrize("bottomless", [False, True])
def test_endless_scenery_does_not_repeat_within_4_km(bottomless):
    track = load_track_config("endless", bottomless).build()
    stages = [compute_colours(track, x) for x in np.arange(0, 4000, STAGE_LENGTH)]
    assert min(np.abs(a - b).max() for a, b in combinations(stages, 2)) > 0.1


def test_endless_scenery_changes_smoothly():
    track = load_track_config("endless").build()
    colours = [compute_colours(track, x) for x in range(-10, 3000)]
    assert np.abs(np.diff(colours, axis=0)).max() < 0.015
