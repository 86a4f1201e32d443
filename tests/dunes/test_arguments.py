"""The Python API accepts numpy values, lists and string paths, and names what it rejects."""

import re
from pathlib import Path

import numpy as np
import pytest

from bikes.dunes import Bike, Ride, TrackConfig, drive, load_track
from bikes.files.errors import InputError
from tests.dunes.helpers import FLAT_TRACK

POINTS = ((0.0, 0.0), (10.0, 0.0), (30.0, 2.0))


def hold_throttle(_):
    return [0.6]


def test_a_bike_accepts_numpy_numbers():
    for gearing in (*np.linspace(0.5, 2, 3), np.float32(1.5), np.int64(1), np.array(1.25)):
        expected = drive(hold_throttle, FLAT_TRACK, Bike(gearing=float(gearing)))
        assert drive(hold_throttle, FLAT_TRACK, Bike(gearing=gearing)) == expected
    assert Bike.from_genes(np.array(Bike().genes)) == Bike()


@pytest.mark.parametrize(
    "points",
    [[list(point) for point in POINTS], np.array(POINTS), list(np.array(POINTS, np.int32))],
)
def test_points_may_be_lists_or_arrays(points):
    config = TrackConfig(points=points)
    assert config == TrackConfig(points=POINTS)
    assert np.array_equal(config.build().points, POINTS)


def test_a_recipe_accepts_numpy_numbers():
    config = TrackConfig(length=np.int64(50), octaves=np.float64(3), bottomless=np.True_)
    expected = TrackConfig(length=50, octaves=3).build(7, 1.5)
    assert np.array_equal(config.build(np.uint8(7), np.float32(1.5)).points, expected.points)


def test_paths_may_be_strings():
    track = load_track("erg", np.int64(3))
    track.save("mine.toml")
    for source in ("mine.toml", Path("mine.toml"), load_track("mine.toml")):
        assert drive(hold_throttle, source) == drive(hold_throttle, track)


@pytest.mark.parametrize(
    ("call", "parameter", "value"),
    [
        (lambda: drive(lambda _: 0.6, FLAT_TRACK), "policy", "0.6"),
        (lambda: drive(lambda _: None, FLAT_TRACK), "policy", "None"),
        (lambda: drive(lambda _: [], FLAT_TRACK), "policy", "[]"),
        (lambda: drive(lambda _: [0.6, 0.7], FLAT_TRACK), "policy", "[0.6, 0.7]"),
        (lambda: drive(0.6, FLAT_TRACK), "policy", "0.6"),
        (lambda: drive(hold_throttle, 4), "track", "4"),
        (lambda: drive(hold_throttle, FLAT_TRACK, "stock"), "bike", "'stock'"),
        (lambda: Ride(FLAT_TRACK).step([0.6, 0.7]), "output", "[0.6, 0.7]"),
        (lambda: Ride(FLAT_TRACK).step(1.5), "output", "1.5"),
        (lambda: load_track("erg", -1), "seed", "-1"),
        (lambda: load_track("erg", 1.5), "seed", "1.5"),
        (lambda: load_track("erg", None), "seed", "None"),
        (lambda: load_track(3), "name", "3"),
        (lambda: TrackConfig().build(0, -2), "height_scale", "-2"),
        (lambda: TrackConfig(points=np.zeros((2, 3))), "points[0]", "(0.0, 0.0, 0.0)"),
    ],
)
def test_an_invalid_argument_is_named_with_its_value(call, parameter, value):
    with pytest.raises(InputError, match=f"^{re.escape(parameter)}.* got {re.escape(value)}$"):
        call()
