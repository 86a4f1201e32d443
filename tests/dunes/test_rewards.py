from math import pi, tau

import pytest
from hypothesis import given, settings

from bikes.dunes import SENSORS, Ride, TrackConfig, drive
from bikes.dunes.physics import TICK_SECONDS
from bikes.dunes.rules.rewards import BUILT_IN_TERMS, DEFAULT_WEIGHTS, RewardRules
from bikes.dunes.rules.standard import Rules
from bikes.files.errors import InputError
from tests.dunes.helpers import (
    FLAT_TRACK,
    create_cruise_policy,
    create_random_policies,
    move_bike,
    seeds,
)

ABYSS = TrackConfig(height=0, length=20, bottomless=True).build()


def create_ride(track=FLAT_TRACK, **weights):
    return Ride(track, rules=RewardRules(track, weights))


def rotate_bike(ride, angle):
    """Rotate the bike rigidly by `angle` (rad) about its centre of mass."""
    centre, rotation = complex(*ride.world.chassis.worldCenter), 1j ** (angle / (pi / 2))
    for body in (ride.world.chassis, *ride.world.wheels):
        position = centre + (complex(*body.position) - centre) * rotation
        body.transform = (position.real, position.imag), body.angle + angle


def coast(ride, decision_count):
    for _ in range(decision_count):
        if ride.outcome is None:
            ride.step(0.5)
    return ride.rules.measure_terms()


@given(seeds)
@settings(max_examples=8)
def test_measuring_changes_no_ride_and_the_default_weights_give_the_standard_score(seed):
    track, policy = TrackConfig(length=40).build(seed), create_random_policies(seed)[0]
    expected = drive(policy, track)
    assert create_ride(track, **DEFAULT_WEIGHTS).run(policy) == expected
    assert create_ride(track, **dict.fromkeys(BUILT_IN_TERMS, 1.0)).run(policy)[:4] == expected[:4]


def test_the_score_is_the_weighted_sum_in_the_documented_units():
    ride = create_ride(distance=2, finish=3, pace=5, energy=-7, air_time=11)
    move_bike(ride, 0, 2)
    outcome, terms = ride.run(create_cruise_policy(6)), ride.rules.measure_terms()
    assert terms["pace"] == outcome.pace
    assert outcome.score == pytest.approx(
        2 + 3 + 5 * outcome.pace / 10 - 7 * terms["energy"] / 1000 + 11 * terms["air_time"] / 10
    )


def test_pace_earns_in_proportion_to_the_distance():
    ride = create_ride(pace=1)
    while ride.rules.distance < 10:
        ride.step(0.7)
    speed = ride.rules.distance / ride.seconds
    assert ride.rules.score == pytest.approx(speed / 10 * ride.rules.distance / 100)


def test_air_time_is_the_time_of_a_drop_and_excludes_the_abyss():
    ride = create_ride(air_time=1)
    move_bike(ride, 0, 9.81 / 2)
    assert coast(ride, 14)["air_time"] == pytest.approx(1, abs=0.1)
    ride = create_ride(ABYSS, air_time=1)
    assert ride.run(create_cruise_policy(6)).ending == "fell"
    assert ride.rules.measure_terms()["air_time"] < 0.2


@pytest.mark.parametrize(("turns", "expected"), [(0, 0), (1, 1), (-1, 1), (2, 2), (1.5, 0)])
def test_only_landed_turns_are_flips(turns, expected):
    ride = create_ride(flips=1)
    move_bike(ride, 0, 2)
    rotate_bike(ride, turns * tau)
    assert coast(ride, 5)["flips"] == 0
    assert coast(ride, 20)["flips"] == expected


def test_a_crash_just_after_the_landing_cancels_a_flip():
    ride = create_ride(flips=1)
    rotate_bike(ride, tau)
    coast(ride, 2)
    assert any(ride.state.wheel_contacts)
    rotate_bike(ride, pi)
    assert coast(ride, 20)["flips"] == 0
    assert ride.outcome.ending == "overturned"


def test_energy_covers_the_kinetic_energy_and_braking_recovers_none():
    ride = create_ride(energy=1)
    assert coast(ride, 5)["energy"] == 0
    for _ in range(24):
        ride.step(0.65)
    used, kinetic = (
        ride.rules.measure_terms()["energy"],
        ride.bike.mass * ride.state.speed**2 / 2000,
    )
    assert kinetic < used < 1.3 * kinetic
    ride.step(0.4)
    assert ride.rules.measure_terms()["energy"] > used


@pytest.mark.parametrize(("angle", "expected"), [(0, 1), (tau, 1), (pi / 2, 0.5), (pi, 0)])
def test_a_fall_earns_by_its_angle_from_level(angle, expected):
    ride = create_ride(ABYSS, level_fall=1)
    move_bike(ride, 30, 5)
    rotate_bike(ride, angle)
    assert ride.run(lambda _: [0.5]).score == pytest.approx(expected, abs=0.01)


def test_the_length_of_the_fall_does_not_change_the_pace():
    short, long = (
        Ride(ABYSS, rules=Rules(ABYSS, ticks)).run(create_cruise_policy(6)) for ticks in (30, 600)
    )
    assert long.seconds - short.seconds == pytest.approx(570 * TICK_SECONDS)
    assert long.pace == pytest.approx(short.pace)


def test_a_disabled_sensor_reads_neutral_and_no_other_changes():
    rides = Ride(FLAT_TRACK), Ride(FLAT_TRACK, disabled_sensors=["speed"])
    for ride in rides:
        ride.step(0.8)
    enabled, disabled = (dict(zip(SENSORS, ride.sensors, strict=True)) for ride in rides)
    assert disabled == enabled | {"speed": 0.5} != enabled
    with pytest.raises(InputError, match=r"disabled_sensors: .* did you mean 'speed'"):
        Ride(FLAT_TRACK, disabled_sensors=["sped"])
