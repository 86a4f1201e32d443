"""Bikes that cross the edge of a bottomless track too slowly to fall at once."""

import pytest

from bikes.dunes import Bike, Ride, TrackConfig
from bikes.dunes.bike import STOCK_BIKE
from bikes.dunes.invariants import check_invariants
from bikes.dunes.rules.rewards import RewardRules
from bikes.dunes.rules.standard import Rules
from tests.dunes.helpers import create_cruise_policy, move_bike

RAMP = TrackConfig(points=((0, 0), (15, 0), (20, 1)), bottomless=True).build()


def ride_to_edge(rules, speed, bike=STOCK_BIKE):
    """Return a ride that has just crossed the edge of `RAMP` at about `speed` (m/s)."""
    ride, policy = Ride(RAMP, bike, rules), create_cruise_policy(speed)
    move_bike(ride, 12, 0)
    while not rules.is_falling:
        ride.step(*policy(ride.sensors))
    return ride


@pytest.mark.parametrize(("bike", "speed"), [(STOCK_BIKE, 1.2), (Bike(wheelbase=2.8), 2.2)])
@pytest.mark.parametrize("weights", [None, {"distance": 1, "finish": 1, "level_fall": 1}])
def test_a_bike_that_hangs_on_the_edge_stalls_and_earns_only_its_distance(bike, speed, weights):
    ride = ride_to_edge(RewardRules(RAMP, weights) if weights else Rules(RAMP), speed, bike)
    outcome = ride.run(lambda _: [0.3])
    check_invariants(ride)
    assert abs(complex(ride.state.x - 20, ride.state.y - 1)) < 1
    assert (outcome.ending, outcome.finished) == ("stalled", False)
    assert (outcome.distance, outcome.score) == pytest.approx((20, 1))
    assert not ride.rules.is_falling


def test_a_fall_lasts_until_the_bike_is_clear_of_the_edge_and_does_not_lower_the_pace():
    ride = ride_to_edge(Rules(RAMP, fall_ticks=30), 1.2)
    edge_seconds = ride.seconds
    outcome = ride.run(lambda _: [0.5])
    assert (outcome.ending, outcome.score) == ("fell", 2)
    assert ride.state.is_airborne
    assert outcome.seconds > edge_seconds + 0.6
    assert outcome.pace == pytest.approx(20 / edge_seconds)
