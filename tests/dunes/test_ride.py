import math
from itertools import count

import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from msgspec.structs import replace

from bikes.dunes import SENSORS, Bike, Ride, TrackConfig, drive, load_track
from bikes.dunes.bike import STOCK_BIKE
from bikes.dunes.invariants import run_checked_ride
from bikes.dunes.physics import World
from bikes.dunes.terrain.config import load_track_config
from bikes.files.errors import InputError
from bikes.neat import NeatSettings, Network, Population
from bikes.runs.champion import load_champion
from tests.dunes.helpers import (
    FLAT_TRACK,
    bikes,
    count_finishes,
    create_cruise_policy,
    create_random_policies,
    seeds,
    track_names,
)


def test_full_throttle_flips_the_bike_on_level_ground():
    assert drive(lambda _: [1.0], FLAT_TRACK).ending == "overturned"


def test_output_one_half_is_off_and_lower_outputs_reverse():
    off, reverse = Ride(FLAT_TRACK), Ride(FLAT_TRACK)
    start = off.world.get_pose().x
    for _ in range(24):
        off.step(0.5)
        reverse.step(0.3)
    assert off.world.get_pose().x == pytest.approx(start, abs=0.01)
    assert reverse.world.get_pose().x < start - 2


def test_policies_without_forward_progress_stall():
    counter = count()
    oscillate = lambda _: [0.5 + 0.1 * math.cos(next(counter) / 2)]  # noqa: E731
    for policy in (lambda _: [0.5], oscillate, lambda _: [0.3], create_cruise_policy(0.6)):
        outcome = drive(policy, FLAT_TRACK)
        assert outcome.ending == "stalled"
        assert outcome.seconds <= 9


def test_a_ride_below_the_minimum_pace_times_out():
    assert drive(create_cruise_policy(1.2), FLAT_TRACK).ending == "timed_out"
    assert drive(create_cruise_policy(3), FLAT_TRACK).ending == "finished"


def test_no_constant_throttle_can_ride_the_dunes():
    counts = count_finishes("dunes", 40, [0.53, 0.54, 0.55, 0.56, 0.6, 0.75, 1.0])
    assert max(counts.values()) <= 4, counts


def test_the_edge_scores_as_a_finish_and_the_policy_is_called_during_the_fall():
    abyss, calls = TrackConfig(height=0, length=100, bottomless=True).build(), []
    solid = drive(create_cruise_policy(8), FLAT_TRACK)
    fallen = run_checked_ride(
        lambda sensors: calls.append(sensors) or create_cruise_policy(8)(sensors), abyss
    )
    assert (fallen.ending, fallen.distance, fallen.score) == ("fell", 100, solid.score)
    assert fallen.seconds == pytest.approx(solid.seconds + 3, abs=0.1)
    assert fallen.pace == pytest.approx(solid.pace, rel=0.01)
    assert calls[-1][4] < 0.1  # climb is strongly negative


@given(track_names, seeds, bikes, st.booleans())
def test_invariants_hold_for_any_policy_and_body(name, seed, bike, bottomless):
    champion, track = Network(load_champion(name).genome), load_track(name, seed, bottomless)
    for policy in (*create_random_policies(seed, 3), champion):
        run_checked_ride(policy, track, bike)


@given(bikes)
def test_no_bike_tunnels_through_the_ground_after_a_long_drop(bike):
    cliff = TrackConfig(points=((0, 0), (10, 0), (10.1, -70), (200, -70))).build()
    outcome = run_checked_ride(create_cruise_policy(6, bike.mass / 900 / bike.gearing), cliff, bike)
    assume(outcome.distance > 10)  # a few bodies drag their tails and never reach the edge


@given(track_names, seeds, st.lists(bikes, min_size=6, max_size=6))
def test_a_reused_world_gives_the_same_rides_as_new_ones(name, seed, bodies):
    track = replace(load_track_config(name), length=120).build(seed)
    policies = *create_random_policies(seed, 5), Network(load_champion(name).genome)
    world, agents = World(track), list(zip(policies, bodies, strict=True))
    expected = [drive(policy, track, bike) for policy, bike in agents]
    assert [drive(policy, world, bike) for policy, bike in agents * 2] == expected * 2


@given(track_names, seeds, bikes)
def test_every_back_contact_ends_the_ride(name, seed, bike):
    world = World(load_track(name, seed))
    for policy in create_random_policies(seed):
        ride = Ride(world, bike)
        while not ride.outcome:
            assert not ride.world.has_back_contact()
            ride.step(policy(ride.sensors)[0])


@given(bikes)
def test_every_body_is_convex_and_spawns_clear_of_the_ground(bike):
    ride = Ride(FLAT_TRACK, bike)
    vertices = ride.world.chassis.fixtures[0].shape.vertices
    assert np.allclose(sorted(vertices), sorted(bike.outline), atol=1e-5)
    pose = ride.world.get_pose()
    assert 0 < pose.rear_y - bike.rear_radius < 0.05
    assert 0 < pose.front_y - bike.front_radius < 0.05
    assert bike.wheelbase >= sum(bike.radii)
    assert Bike.from_genes(bike.genes) == bike


@given(bikes)
def test_every_body_dropped_upside_down_is_overturned(bike):
    ride = Ride(FLAT_TRACK, bike)
    for body in (ride.world.chassis, *ride.world.wheels):
        body.transform = (-body.position.x, 4 - body.position.y), math.pi
    while not ride.outcome:
        ride.step(0.5)
    assert ride.outcome.ending == "overturned"


@given(bikes, seeds)
def test_no_body_gains_energy_with_its_motor_off(bike, seed):
    points = load_track("meadow", seed).points
    ride = Ride(TrackConfig(points=tuple(map(tuple, points.tolist()))).build(), bike)
    bodies = ride.world.chassis, *ride.world.wheels
    for body in bodies:
        body.linearVelocity = 9, 0

    def compute_energy():
        return sum(
            body.mass
            * (
                ride.world.track.gravity * body.worldCenter.y
                + body.linearVelocity.lengthSquared / 2
            )
            for body in bodies
        )

    start = compute_energy()
    while not ride.outcome:
        ride.step(0.5)
        assert compute_energy() <= start


def test_gearing_trades_torque_for_speed_and_size_costs_mass():
    low = Bike(gearing=2.0)
    assert low.torque == 2 * STOCK_BIKE.torque
    assert low.torque * low.top_spin == STOCK_BIKE.torque * STOCK_BIKE.top_spin
    for fields in ({"rear_radius": 0.7}, {"wheelbase": 3.0}, {"hull_length": 2.5}):
        assert Bike(**fields).mass > STOCK_BIKE.mass


def test_invalid_values_never_reach_box2d_or_noise():
    with pytest.raises(ValueError, match="from 0 to 1"):
        drive(lambda _: [math.nan], FLAT_TRACK)
    with pytest.raises(InputError, match="hull_length"):
        drive(lambda _: [0.5], FLAT_TRACK, Bike(hull_length=0.0))
    with pytest.raises(InputError, match="wavelength"):
        TrackConfig(wavelength=0.0).build()


def test_numpy_outputs_are_accepted():
    assert drive(lambda _: np.array([0.625], np.float32), FLAT_TRACK) == drive(
        lambda _: [0.625], FLAT_TRACK
    )


def test_small_wheels_do_not_tunnel_in_a_tumble():
    bike = Bike(
        *(0.3212, 0.3193, 2.2361, 1.2268, 0.94, -0.2011),
        *(-0.0344, 0.1307, 2.6491, 0.4928, 0.5459, 0.3229),
    )
    settings = NeatSettings(initial_weight=3.0, bias_step=0.7, neutral_input=0.5)
    genome = Population(len(SENSORS), 1, 718, settings, size=80).ask()[39]
    assert run_checked_ride(Network(genome), load_track("dunes", 718), bike).distance > 40


@pytest.mark.parametrize(("drop", "low", "high"), [(0, 0.0, 0.3), (1.5, 1.0, 2.0)])
def test_a_ride_records_its_highest_jump(drop, low, high):
    ride = Ride(TrackConfig(points=((0, 0), (20, 0), (20.1, -drop), (40, -drop))).build())
    assert ride.run(create_cruise_policy(6, 0.25)).finished
    assert low <= ride.rules.max_air < high
