"""Gravity, friction and the hull's outline."""

import re
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import replace

from bikes.dunes import Bike, Ride, TrackConfig, drive, load_track
from bikes.dunes.bike import BASIC_GENE_COUNT, BODY_GENES, STOCK_BIKE
from bikes.dunes.invariants import run_checked_ride
from bikes.dunes.terrain.config import load_track_config
from bikes.dunes.terrain.world import GRAVITIES
from bikes.parallel.pool import WorkerPool
from bikes.runs.champion import load_champion
from bikes.runs.run import Run
from tests.dunes.helpers import FLAT_TRACK, bikes, create_random_policies, move_bike, seeds
from tests.helpers import create_quick_settings


@pytest.mark.parametrize("gravity", GRAVITIES.values())
def test_a_bike_falls_at_the_gravity_of_its_track(gravity):
    ride = Ride(TrackConfig(height=0, gravity=gravity).build())
    move_bike(ride, 0, 100)
    while ride.seconds < 1:
        ride.step(0.5)
    assert ride.state.climb == pytest.approx(-gravity * ride.seconds, rel=0.01)


def test_friction_decides_whether_a_slope_can_be_climbed():
    slope = TrackConfig(points=((0, 0), (3, 0), (40, 8)))
    assert drive(lambda _: [0.7], slope.build()).finished
    assert drive(lambda _: [0.7], replace(slope, friction=0.05).build()).ending == "stalled"


def test_a_saved_track_keeps_gravity_and_friction(tmp_path):
    TrackConfig(length=30, gravity=3.71, friction=0.5).build().save(tmp_path / "mars.toml")
    track = load_track(tmp_path / "mars.toml")
    assert (track.gravity, track.friction) == (3.71, 0.5)


@given(st.sampled_from([1, 30]), st.sampled_from([0.02, 2]), seeds, bikes)
def test_extreme_worlds_keep_the_invariants(gravity, friction, seed, bike):
    config = replace(load_track_config("erg"), length=60, gravity=gravity, friction=friction)
    for policy in create_random_policies(seed, 2):
        run_checked_ride(policy, config.build(seed), bike)


@given(bikes)
def test_the_stock_ends_give_exactly_the_released_outline(bike):
    bike = Bike.from_genes(bike.genes[:BASIC_GENE_COUNT])
    hump = bike.hump
    front = [(0.36, 0), (0.5, 0.3), (hump * 0.6 + 0.29, 0.8), (hump + 0.11, 1)]
    rear = [(hump - 0.11, 1), (hump * 0.6 - 0.29, 0.8), (-0.5, 0.3)]
    corners = (-0.36, 0), *front, *rear
    assert bike.outline == tuple((x * bike.hull_length, y * bike.roof) for x, y in corners)


@given(bikes, st.integers(BASIC_GENE_COUNT, len(BODY_GENES) - 1))
def test_a_small_change_of_an_outline_gene_moves_the_outline_a_little(bike, index):
    genes = list(bike.genes)
    genes[index] += 0.01 if genes[index] < 0.5 else -0.01
    change = np.abs(np.subtract(Bike.from_genes(genes).outline, bike.outline)).max()
    assert 0 < change < 0.04


def test_the_mass_of_the_hull_follows_its_area():
    assert Bike(front_top=-1, front_shoulder=-1).mass < STOCK_BIKE.mass < Bike(rear_top=1).mass


@given(bikes)
def test_the_centre_of_mass_is_inside_the_hull(bike):
    chassis = (ride := Ride(FLAT_TRACK, bike)).world.chassis
    assert chassis.fixtures[0].TestPoint(chassis.worldCenter), ride.bike


def test_a_run_whose_genomes_lack_the_outline_genes_resumes():
    settings, path = create_quick_settings("evolve_body=true"), Path("run")
    with WorkerPool(1) as pool:
        with Run.start(path, settings, pool, [load_champion("erg-body")]) as run:
            run.step()
        checkpoint = path / "checkpoint.json"
        pattern = r"(\[(?:[\d.e-]+,){11}[\d.e-]+)(?:,[\d.e-]+){8}\]"  # twenty numbers
        text, count = re.subn(pattern, r"\1]", checkpoint.read_text())
        assert count >= settings.population / 4
        checkpoint.write_text(text)
        with Run.resume(path, pool) as run:
            run.step()
            assert run.champion.settings.bike.front_top == STOCK_BIKE.front_top
