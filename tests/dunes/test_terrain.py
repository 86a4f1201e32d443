from pathlib import Path

import numpy as np
import pytest

from bikes.dunes import TrackConfig, drive, load_track
from bikes.dunes.terrain.config import load_track_config


@pytest.mark.parametrize(
    ("name", "minimum", "maximum"), [("meadow", 23, 27), ("dunes", 45, 55), ("erg", 55, 60)]
)
def test_shipped_tracks_have_the_documented_steepness(name, minimum, maximum):
    tracks = [load_track(name, seed) for seed in range(100)]
    assert minimum <= np.median([track.compute_steepest_climb() for track in tracks]) <= maximum
    assert all(track.length >= 300 for track in tracks)


def test_a_recipes_defaults_are_the_dunes():
    assert load_track_config("dunes") == TrackConfig()


def test_the_start_is_flat_and_the_dunes_grow():
    heights = np.array([load_track("dunes", seed).points[:, 1] for seed in range(30)])
    assert not heights[:, :16].any()
    assert heights[:, -200:].std() > 1.5 * heights[:, :200].std()


def test_the_seed_determines_the_ground():
    first, same, other = (load_track("dunes", seed).points for seed in (2**50, 2**50, 2**50 + 1))
    assert np.array_equal(first, same)
    assert not np.array_equal(first, other)


def test_a_saved_track_gives_the_same_ride_for_any_seed():
    track = load_track("erg", 3, bottomless=True)
    track.save(Path("mine.toml"))
    loaded = load_track("mine.toml", seed=99)
    assert loaded.bottomless
    assert drive(lambda _: [0.6], loaded) == drive(lambda _: [0.6], track)


def test_a_local_track_shadows_the_shipped_one():
    Path("tracks").mkdir()
    Path("tracks/Dunes.toml").write_text("length = 50")
    assert load_track("dunes").length == 50
