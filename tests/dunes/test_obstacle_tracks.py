"""Generating, saving and validating tracks that have obstacles or no finish."""

import pickle
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import replace

from bikes.dunes import Ride, TrackConfig, drive, load_track
from bikes.dunes.rules.standard import ENDLESS_TIMEOUT
from bikes.dunes.terrain.carving import MIN_SPACING
from bikes.dunes.terrain.config import MAX_RATE, RECIPE_FIELDS, load_track_config
from bikes.dunes.terrain.kinds import OBSTACLE_KINDS
from bikes.files.errors import InputError
from bikes.neat import Network
from bikes.runs.champion import load_champion
from tests.dunes.helpers import create_cruise_policy, seeds

recipes = st.builds(
    TrackConfig,
    length=st.floats(20, 700),
    endless=st.booleans(),
    bottomless=st.booleans(),
    obstacle_start=st.floats(10, 100),
    **{f"{kind}_rate": st.just(0.0) | st.floats(0, MAX_RATE) for kind in OBSTACLE_KINDS},
    **{f"{kind}_size": st.floats(k.min_size, k.max_size) for kind, k in OBSTACLE_KINDS.items()},
)


def test_every_rally_has_every_kind():
    for seed in range(100):
        track = load_track("rally", seed)
        assert {each.kind for each in track.get_obstacles(0, track.length)} == set(OBSTACLE_KINDS)


def test_obstacles_keep_their_rates():
    config = TrackConfig(length=10_000, gap_rate=2, arch_rate=6)
    counts = Counter(each.kind for each in config.build().get_obstacles(0, config.length))
    assert counts == pytest.approx({"gap": 20, "arch": 60}, abs=1)


@given(recipes, seeds)
def test_any_recipe_gives_valid_ground_that_a_file_stores_exactly(config, seed):
    track = config.build(seed)
    assert track.sensor_names == config.sensor_names
    assert track.is_endless == config.is_endless
    assert np.diff(track.points[:, 0]).min() >= MIN_SPACING
    track.save("saved.toml")
    loaded, right = load_track("saved.toml", seed=1), track.length - 1
    assert (loaded.length, loaded.bottomless) == (config.length, config.bottomless)
    assert np.array_equal(loaded.points, track.points)
    assert np.array_equal(loaded.get_vertices(0, right), track.get_vertices(0, right))
    assert loaded.get_obstacles(0, track.length) == track.get_obstacles(0, track.length)
    policy = Network(load_champion("erg").genome)
    outcome = drive(policy, loaded)
    if outcome.distance < track.length - 10:
        assert drive(policy, track) == outcome


@pytest.mark.parametrize("name", ["rally", "endless"])
def test_the_public_geometry_is_what_collides(name):
    track = load_track(name, 5)
    world = Ride(track).world
    world.load_ground(600)
    shapes = [
        fixture.shape for body in world.box2d.bodies if not body.mass for fixture in body.fixtures
    ]
    actual = {vertex for shape in shapes for vertex in getattr(shape, "vertices", ())}
    actual |= {(*shape.pos, shape.radius) for shape in shapes if hasattr(shape, "pos")}
    expected = track.get_vertices(0, 600).tolist()
    for obstacle in track.get_obstacles(0, 600):
        expected += [*obstacle.circles, *(obstacle.arch.vertices if obstacle.arch else ())]
    expected = {tuple(np.float32(row).tolist()) for row in expected if 0 <= row[0] < 590}
    assert {row for row in actual if 0 <= row[0] < 590} == expected


def test_endless_starts_plain_and_keeps_growing():
    tracks = [load_track("endless", seed) for seed in range(8)]
    assert all(85 < track.get_obstacles(0, 200)[0].start < 130 for track in tracks)
    sizes, slopes = [], []
    for left in range(0, 3000, 750):
        obstacles = [each for track in tracks for each in track.get_obstacles(left, left + 750)]
        sizes.append(np.mean([each.size for each in obstacles if each.kind == "gap"]))
        dunes = TrackConfig(endless=True).build()
        slopes.append(np.diff(dunes.get_heights(np.arange(left, left + 750.0))).std())
    assert np.all(np.diff(sizes) > 0)
    assert np.all(np.diff(slopes) > 0)


def test_endless_ground_outlasts_the_period_of_the_noise():
    config = TrackConfig(endless=True, wavelength=5, octaves=1)
    track, xs = config.build(), np.arange(100.0, 1100.0)
    for period_count in (1, 2, 3):
        later = track.get_heights(xs + period_count * 256 * config.wavelength)
        assert abs(np.corrcoef(track.get_heights(xs), later)[0, 1]) < 0.3


def test_endless_ground_is_independent_of_the_order_of_requests_and_of_pickling():
    expected = load_track("endless", 3).get_vertices(0, 3000)
    track = load_track("endless", 3)
    with ThreadPoolExecutor(4) as executor:
        list(executor.map(track.get_height, np.random.default_rng(0).uniform(0, 2000, 50)))
    for copy in (pickle.loads(pickle.dumps(track)), track):
        assert np.array_equal(copy.get_vertices(0, 3000), expected)


def test_a_ride_generates_only_the_ground_near_it(monkeypatch):
    columns = []
    monkeypatch.setattr("bikes.dunes.terrain.perlin.pnoise2", lambda x, _: columns.append(x) or 0.0)
    drive(lambda _: [0.5], TrackConfig(endless=True, octaves=1).build())
    assert 0 < len(columns) < 400  # two per metre


def test_an_endless_ride_scores_its_distance_and_ends_at_the_timeout():
    config = TrackConfig(endless=True, height=0, length=100)
    outcome = drive(create_cruise_policy(8), config.build())
    assert (outcome.ending, outcome.finished) == ("timed_out", False)
    assert outcome.seconds == pytest.approx(ENDLESS_TIMEOUT, abs=1)
    assert outcome.score == outcome.distance / 100 > 40
    outcome = drive(create_cruise_policy(8), replace(config, bottomless=True).build())
    assert (outcome.ending, outcome.distance, outcome.score) == ("fell", 100, 2)


def test_exactly_the_recipe_fields_have_no_effect_beside_points():
    config = TrackConfig(points=[(0, 0), (50, 3)])
    endless = load_track_config("endless")
    track = replace(config, **{name: getattr(endless, name) for name in RECIPE_FIELDS}).build()
    assert np.array_equal(track.points, config.points)
    assert (track.end, track.sensor_names) == (50, config.sensor_names)


def test_explicit_obstacles_share_the_origin_of_the_points():
    obstacles = [{"kind": "drop", "x": np.int64(130), "size": np.float32(2)}]
    track = TrackConfig(points=[(100, 5), (200, 5)], obstacles=obstacles).build()
    assert track.get_heights(np.array([0, 33, 35, 100])).tolist() == [5, 5, 3, 3]


@pytest.mark.parametrize(
    ("entries", "message"),
    [
        ('{kind="gab", x=50, size=5}', r"obstacles\[0\]: kind: .*did you mean 'gap'"),
        ('{kind="gap", x=50, size=500}', r"obstacles\[0\]: size must be from 1 to 60 m, got 500"),
        ('{kind="gap", x=50}', r"obstacles\[0\]: missing field size"),
        ('{kind="gap", x=nan, size=5}', r"obstacles\[0\].x: NaN"),
        ('{kind="gap", x=5, size=5}', r"obstacles\[0\]: .* after the start"),
        ('{kind="gap", x=90, size=5}', r"obstacles\[0\]: .* before the finish at 100"),
        (
            '{kind="sand", x=30, size=20}, {kind="step", x=55, size=1}',
            r"obstacles\[1\]: .* after the end of obstacles\[0\] at 53",
        ),
    ],
)
def test_an_invalid_obstacle_is_named(entries, message):
    Path("bad.toml").write_text(f"points = [[0, 0], [100, 0]]\nobstacles = [{entries}]")
    with pytest.raises(InputError, match=f"^bad.toml: {message}"):
        load_track("bad.toml")


def test_explicit_obstacles_need_points():
    with pytest.raises(InputError, match="obstacles: they need points"):
        TrackConfig(obstacles=[{"kind": "gap", "x": 50, "size": 5}])
