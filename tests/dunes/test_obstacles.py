"""What each obstacle demands of a bike, and what the sensors report about it."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bikes.dunes import SENSORS, Ride, TrackConfig, drive, load_track
from bikes.dunes.invariants import InvariantError, check_invariants, run_checked_ride
from bikes.dunes.physics import World
from bikes.dunes.sensors import ALL_SENSORS, OBSTACLE_SENSORS
from bikes.dunes.terrain.kinds import OBSTACLE_KINDS
from bikes.files.errors import InputError
from bikes.neat import Network, Population
from bikes.runs.champion import load_champion
from tests.dunes.helpers import (
    FLAT_TRACK,
    bikes,
    count_finishes,
    create_cruise_policy,
    move_bike,
    seeds,
)

START = 50.0  # m


def create_obstacle_track(kind, size, x=START):
    obstacles = [{"kind": kind, "x": x, "size": size}]
    return TrackConfig(points=[(0, 0), (160, 0)], obstacles=obstacles).build()


def ride_at_speed(track, speed):
    """Hold `speed` (m/s) on the ground and a level pitch in the air."""
    ride = Ride(track)
    while ride.outcome is None:
        state = ride.state
        offset = np.clip(0.08 * (speed - state.speed), -0.3, 0.3)
        if state.air > 0.45:
            offset = np.clip(-0.5 * state.pitch - 0.12 * state.spin, -0.5, 0.5)
        ride.step(0.5 + offset)
    return ride.outcome


@pytest.mark.parametrize(
    ("kind", "size", "safe_speed", "unsafe_speed", "ending"),
    [
        ("gap", 10, 13, 6, "fell_in_gap"),
        ("drop", 6, 8, 2.5, "overturned"),
        ("step", 2, 11, 3, "stalled"),
        ("slick", 4, 10, 4, "stalled"),
        ("arch", 1.2, 5, 9, "overturned"),
        ("arch", 1.2, 5, 18, "overturned"),
    ],
)
def test_an_obstacle_limits_the_speed(kind, size, safe_speed, unsafe_speed, ending):
    track = create_obstacle_track(kind, size)
    (obstacle,) = track.get_obstacles(0, track.length)
    success, failure = ride_at_speed(track, safe_speed), ride_at_speed(track, unsafe_speed)
    assert success.finished
    assert track.get_cleared_obstacles(success.distance) == [obstacle]
    assert (failure.ending, failure.finished) == (ending, False)
    assert failure.distance > obstacle.start - 2
    assert track.get_cleared_obstacles(failure.distance) == []


def test_boulders_overturn_fast_bikes_but_not_slow_ones():
    tracks = [create_obstacle_track("boulders", 0.7, START + index) for index in range(12)]
    assert all(ride_at_speed(track, 4).finished for track in tracks)
    assert sum(ride_at_speed(track, 10).ending == "overturned" for track in tracks) >= 3


def test_sand_slows_a_bike_only_while_its_wheels_are_in_it():
    track = create_obstacle_track("sand", 20)
    ride, samples = Ride(track), []
    while ride.outcome is None:
        ride.step(0.58)
        samples.append((ride.state.x, ride.state.speed))
    entry_speed, exit_speed = np.interp([START - 3, START + 18], *np.transpose(samples))
    assert exit_speed < 0.75 * entry_speed
    assert ride.state.speed > entry_speed

    ride = Ride(track)
    move_bike(ride, START + 5, 5, velocity=(10, 0))
    for _ in range(6):
        ride.step(0.5)
    assert ride.state.speed == pytest.approx(10, abs=0.01)


def test_flying_over_an_arch_is_a_crash():
    ride = Ride(create_obstacle_track("arch", 1))
    move_bike(ride, START, 20, velocity=(25, 0))
    assert ride.run(lambda _: [0.5]).ending == "overturned"
    assert ride.world.track.get_cleared_obstacles(ride.outcome.distance) == []


@pytest.mark.parametrize("kind", OBSTACLE_KINDS)
def test_only_the_sensor_of_the_next_kind_responds_and_it_grows_with_size(kind):
    readings = []
    for size in (OBSTACLE_KINDS[kind].min_size, OBSTACLE_KINDS[kind].typical_size):
        ride = Ride(create_obstacle_track(kind, size))
        while ride.state.x < START - 30:
            assert set(ride.sensors[len(SENSORS) :]) == {0.5}
            ride.step(0.6)
        active = {name for name, x in zip(ALL_SENSORS, ride.sensors, strict=True) if x != 0.5}
        assert active & set(OBSTACLE_SENSORS) == {kind, "proximity"}
        readings.append(ride.sensors[ALL_SENSORS.index(kind)])
        while ride.state.x < START - 15:
            ride.step(0.55)
        assert ride.sensors[-1] == pytest.approx(0.76, abs=0.012)
    assert 0.5 < readings[0] < readings[1] == 0.75


def test_sensors_are_selected_by_name_on_any_track():
    rally = load_track("rally")
    assert (FLAT_TRACK.sensor_names, rally.sensor_names[:10]) == (SENSORS, SENSORS)
    assert len(Ride(rally).sensors) == len(rally.sensor_names) == 18
    assert Ride(rally, sensor_names=["air", "speed"]).sensors == Ride(rally).sensors[5:2:-2]
    assert Ride(FLAT_TRACK, sensor_names=OBSTACLE_SENSORS).sensors == [0.5] * 8
    with pytest.raises(InputError, match=r"sensor_names.*'gapp'.*did you mean 'gap'"):
        Ride(rally, sensor_names=["gapp"])


def test_drive_gives_a_network_the_sensors_that_it_has():
    network, track = Network(load_champion("erg").genome), load_track("endless")
    assert drive(network, track) == drive(lambda readings: network(readings[:10]), track)
    network = Network(Population(18, 1, 0).ask()[0])
    expected = drive(lambda readings: network([*readings, *[0.5] * 8]), FLAT_TRACK)
    assert drive(network, FLAT_TRACK) == expected
    with pytest.raises(InputError, match="10 or 18 inputs, got 3"):
        drive(Network(Population(3, 1, 0).ask()[0]), track)


def test_no_constant_throttle_finishes_a_rally():
    counts = count_finishes("rally", 30, [0.55, 0.56, 0.57, 0.58, 0.6, 0.65, 0.75, 1.0])
    assert not any(counts.values()), counts


@pytest.mark.parametrize("kind", OBSTACLE_KINDS)
@given(fraction=st.floats(0, 1), bike=bikes, speed=st.floats(3, 25))
def test_invariants_hold_and_no_contact_is_missed_at_any_obstacle(kind, fraction, bike, speed):
    bounds = OBSTACLE_KINDS[kind]
    size = min(bounds.max_size, bounds.min_size + fraction * 2.5 * bounds.typical_size)
    ride = Ride(create_obstacle_track(kind, size, x=32), bike)
    policy = create_cruise_policy(speed, 0.25)
    while ride.outcome is None and ride.state.x < 90:
        assert not ride.world.has_back_contact()
        assert not ride.world.has_arch_contact()
        ride.step(*policy(ride.sensors))
        check_invariants(ride)


@pytest.mark.parametrize(
    ("kind", "size", "x", "y", "message"),
    [
        ("step", 3, 10, 0, "under the ground"),
        ("gap", 20, 15, -5, "riding in a gap"),
        ("arch", 1, 10, 5, "inside an arch"),
        ("arch", 1, 10, 20, "riding over an arch"),
    ],
)
def test_an_impossible_state_violates_an_invariant(kind, size, x, y, message):
    ride = Ride(create_obstacle_track(kind, size))
    move_bike(ride, START + x, y)
    with pytest.raises(InvariantError, match=message):
        check_invariants(ride)


@settings(max_examples=10)
@given(st.sampled_from(["rally", "endless"]), seeds, st.lists(bikes, min_size=2, max_size=2))
def test_a_reused_world_with_obstacles_gives_the_same_rides(name, seed, bodies):
    world, policy = World(load_track(name, seed)), Network(load_champion("erg").genome)
    expected = [run_checked_ride(policy, load_track(name, seed), bike) for bike in bodies]
    assert [drive(policy, world, bike) for bike in bodies * 2] == expected * 2
