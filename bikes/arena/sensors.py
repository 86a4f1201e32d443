"""A sprite's sensors. Every reading lies in [0, 1]."""

import math
from collections.abc import Collection

import numpy as np
from numpy.typing import NDArray

from bikes.arena.settings import ArenaSettings
from bikes.arena.simulation import ArenaSimulation

_EPSILON = 1e-300  # px; the distance is 0 once a sprite has collected every checkpoint

type SensorMask = NDArray[np.bool_]  # true if disabled; broadcast by sprite, trial and sensor


def get_sensor_names(settings: ArenaSettings) -> tuple[str, ...]:
    """Return the names of the sensors under `settings`, in input order."""
    is_absolute = settings.resolve_key("bearing") == "absolute"
    bearing = ("target east", "target north") if is_absolute else ("delta bearing",)
    return ("distance", *bearing, "speed", "direction", "wall")


def create_sensor_mask(settings: ArenaSettings, disabled: Collection[str]) -> SensorMask | None:
    """Return which sensors are in `disabled`, or None if there are none."""
    return np.isin(get_sensor_names(settings), list(disabled)) if disabled else None


def read_sensors(
    simulation: ArenaSimulation, mask: SensorMask | None = None
) -> NDArray[np.float64]:
    """Return readings by sprite, trial and sensor, in the order of `get_sensor_names`.

    They are 0.5 where `mask` is true.
    """
    settings = simulation.settings
    offset, velocity = simulation.offset, simulation.velocity
    heading = np.arctan2(velocity.imag, velocity.real) / math.tau
    if settings.resolve_key("bearing") == "absolute":
        diameter = 2 * simulation.distance + _EPSILON
        bearing = [0.5 + offset.real / diameter, 0.5 + offset.imag / diameter]
    else:
        bearing = [(np.angle(offset) / math.tau - heading + 0.5) % 1.0]
    xy = simulation.position.view(float)  # x and y, interleaved
    wall_distances = np.minimum(xy, settings.size - xy) / (settings.size / 2)
    readings = [
        simulation.distance / (settings.size * math.sqrt(2)),
        *bearing,
        np.minimum(simulation.speed / settings.top_speed, 1.0),  # rounding can exceed 1
        heading + 0.5,
        np.minimum(wall_distances[:, ::2], wall_distances[:, 1::2]),
    ]
    table = np.array(readings).transpose(1, 2, 0)
    if mask is not None:
        np.copyto(table, 0.5, where=mask)
    return table
