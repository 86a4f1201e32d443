import numpy as np
from msgspec.structs import replace

from bikes.dunes import SENSORS, Bike, Ride, TrackConfig
from bikes.lab.abyss import trace_falls
from bikes.neat import Network
from bikes.neat.genome import Genome
from bikes.scenes.base import Agent
from tests.helpers import create_quick_settings


def test_a_bike_that_hangs_on_the_edge_has_no_fall():
    ramp = TrackConfig(points=((0, 0), (15, 0), (20, 1)), bottomless=True)
    settings = replace(create_quick_settings(), track=ramp, bike=Bike(wheelbase=2.8))
    endings_past_edge = set()
    for bias in np.linspace(0.0076, 0.0081, 16):  # from too slow for the edge to just fast enough
        genome = Genome(len(SENSORS), 1, links=((0, -1),), weights=(bias,))
        outcome = Ride(ramp.build(), settings.bike).run(Network(genome))
        assert len(trace_falls(Agent(genome, settings), [0])) == (outcome.ending == "fell")
        if outcome.distance > 20 - 1e-9:
            endings_past_edge.add(outcome.ending)
    assert endings_past_edge == {"stalled", "fell"}
