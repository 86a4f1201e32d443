"""Tracks, policies and strategies for the tests of the dunes."""

from hypothesis import strategies as st

from bikes.dunes import SENSORS, Bike, TrackConfig, drive, load_track
from bikes.dunes.bike import BODY_GENES
from bikes.dunes.physics import World
from bikes.neat import NeatSettings, Network, Population

FLAT_TRACK = TrackConfig(height=0, length=100).build()
genes = st.sampled_from([0.0, 1.0]) | st.floats(0, 1)
bikes = st.lists(genes, min_size=len(BODY_GENES), max_size=len(BODY_GENES)).map(Bike.from_genes)
track_names = st.sampled_from(["meadow", "dunes", "erg"])
seeds = st.integers(0, 2**32)


def create_cruise_policy(speed, max_offset=0.1):
    """Return a policy that holds `speed` (m/s) on level ground with outputs 0.5 ± `max_offset`."""
    target = 0.5 + 0.5 * (speed - 6) / (5 + abs(speed - 6))
    return lambda readings: [0.5 + min(max_offset, max(-max_offset, 8 * (target - readings[3])))]


def create_random_policies(seed, size=6):
    settings = NeatSettings(initial_weight=2.0, bias_step=0.7, neutral_input=0.5)
    return list(map(Network, Population(len(SENSORS), 1, seed, settings, size=size).ask()))


def count_finishes(track_name, course_count, outputs):
    """Return how many of the first `course_count` courses each constant output finishes."""
    counts = dict.fromkeys(outputs, 0)
    for seed in range(course_count):
        world = World(load_track(track_name, seed))
        for output in outputs:
            counts[output] += drive(lambda _, output=output: [output], world).finished
    return counts


def move_bike(ride, dx, dy, velocity=(0, 0)):
    """Translate the bike of `ride` by `dx`, `dy` (m), and set its `velocity` (m/s)."""
    for body in (ride.world.chassis, *ride.world.wheels):
        body.position = body.position.x + dx, body.position.y + dy
        body.linearVelocity = velocity
    ride.state.update()
    ride.world.load_ground(ride.state.x)
