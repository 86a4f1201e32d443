"""The simulation at Box2D's limits: clamped spin, thin spikes and near-vertical walls."""

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from bikes.dunes import Bike, Ride, TrackConfig, drive
from bikes.dunes.bike import STOCK_BIKE
from bikes.dunes.invariants import check_invariants
from tests.dunes.helpers import FLAT_TRACK, bikes, move_bike


@pytest.mark.parametrize("gearing", [0.5, 0.6, 0.74, 0.75, 1.0])
@pytest.mark.parametrize("output", [0.0, 1.0])
def test_the_motor_conserves_angular_momentum_in_the_air(gearing, output):
    ride = Ride(FLAT_TRACK, Bike(gearing=gearing))
    move_bike(ride, 0, 200)
    spins = []
    for _ in range(42):
        ride.step(output)
        spins.append(ride.state.spin)
    assert abs(spins[-1]) > 1
    assert spins[-1] == pytest.approx(spins[17], rel=0.1)


def test_a_policy_that_edits_its_readings_gets_the_same_outcome():
    def overwrite_readings(readings):
        readings[:] = [0.5] * len(readings)
        return [1.0]

    outcome = drive(overwrite_readings, FLAT_TRACK)
    assert outcome.ending == "overturned"
    assert outcome == drive(lambda _: [1.0], FLAT_TRACK)


def create_wall_track(x, height, width, is_spike):
    far_side = [(x + 2 * width, 0), (50, 0)] if is_spike else [(50, height)]
    return TrackConfig(points=[(0, 0), (x, 0), (x + width, height), *far_side]).build()


SLOT_TRACK = TrackConfig(points=[(0, 0), (8, 0), (8.1, -5), (12, -5), (12.1, 0), (40, 0)]).build()
wall_tracks = st.builds(
    create_wall_track, st.floats(3, 25), st.floats(-6, 6), st.floats(0.05, 0.5), st.booleans()
)


@given(wall_tracks, bikes | st.just(STOCK_BIKE))
@example(create_wall_track(19.772, 5, 0.05, is_spike=True), STOCK_BIKE)
@example(SLOT_TRACK, STOCK_BIKE)
def test_walls_and_spikes_cause_no_tunnelling_and_hide_no_back_contact(track, bike):
    for output in (0.53, 0.56, 0.6, 0.65, 0.7, 0.8):
        ride = Ride(track, bike)
        while not ride.outcome:
            assert not ride.world.has_back_contact()
            ride.step(output)
            check_invariants(ride)
