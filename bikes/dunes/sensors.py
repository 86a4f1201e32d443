"""The sensors. Every reading lies in [0, 1], and 0.5 is neutral."""

from collections.abc import Callable, Collection, Sequence
from math import sin
from typing import TYPE_CHECKING

from bikes.dunes.terrain.kinds import OBSTACLE_KINDS
from bikes.files.errors import InputError, format_suggestion
from bikes.plugins import plugin_sensors

if TYPE_CHECKING:  # tracks import the sensors' names, and the state imports tracks
    from bikes.dunes.state import BikeState

NEUTRAL_SPEED = 6.0  # m/s
SLOPE_DISTANCES = (2, 4, 7)  # m ahead
OBSTACLE_SENSOR_RANGE = 30.0  # m
CELLS_PER_METRE = 8  # of the height map that the sensors read

type Sensor = Callable[[BikeState], float]


def _create_slope_sensor(distance: int) -> Sensor:
    offset = distance * CELLS_PER_METRE
    return lambda state: state.slopes[state.cell + offset]


def _create_obstacle_sensor(kind: str) -> Sensor:
    typical_size = OBSTACLE_KINDS[kind].typical_size

    def read_size(state: BikeState) -> float:
        obstacle = state.sensed_obstacle
        if obstacle is None or obstacle.kind != kind:
            return 0.5
        return 0.5 + 0.5 * obstacle.size / (typical_size + obstacle.size)

    return read_size


def _read_proximity(state: BikeState) -> float:
    if (obstacle := state.sensed_obstacle) is None:
        return 0.5
    distance = obstacle.start - state.x
    return 1.0 - 0.5 * distance / OBSTACLE_SENSOR_RANGE if distance > 0 else 1.0


# v / (k + |v|) maps any v into (-1, 1), and k to 0.5. It is inlined, as this is the hot path.
_BASE_SENSORS: dict[str, Sensor] = {
    "pitch": lambda state: 0.5 + 0.5 * sin(state.pitch),
    "tilt": lambda state: 0.5 + 0.5 * (v := state.tilt) / (1.0 + abs(v)),
    "spin": lambda state: 0.5 + 0.5 * (v := state.spin) / (2.0 + abs(v)),
    "speed": lambda state: 0.5 + 0.5 * (v := state.speed - NEUTRAL_SPEED) / (5.0 + abs(v)),
    "climb": lambda state: 0.5 + 0.5 * (v := state.climb) / (5.0 + abs(v)),
    "air": lambda state: 0.5 + 0.5 * (v := state.air) / (1.0 + abs(v)),
    "slope": _create_slope_sensor(0),
    **{f"slope {distance} m": _create_slope_sensor(distance) for distance in SLOPE_DISTANCES},
}
_OBSTACLE_SENSORS: dict[str, Sensor] = {
    **{kind: _create_obstacle_sensor(kind) for kind in OBSTACLE_KINDS},
    "proximity": _read_proximity,
}
SENSOR_FUNCTIONS = _BASE_SENSORS | _OBSTACLE_SENSORS
SENSORS, OBSTACLE_SENSORS = tuple(_BASE_SENSORS), tuple(_OBSTACLE_SENSORS)
ALL_SENSORS = SENSORS + OBSTACLE_SENSORS


def get_input_names(input_count: int, plugin_names: Sequence[str] = ()) -> tuple[str, ...]:
    """Return the sensors of a network with `input_count` inputs, of which `plugin_names` are last.

    Raises `InputError` if no set of sensors has that size.
    """
    choices = [(*names, *plugin_names) for names in (SENSORS, ALL_SENSORS)]
    for names in choices:
        if len(names) == input_count:
            return names
    expected = " or ".join(str(len(names)) for names in choices)
    raise InputError(f"policy must have {expected} inputs, got {input_count}")


def get_sensor_functions(names: Sequence[str], disabled: Collection[str] = ()) -> list[Sensor]:
    """Return the sensors called `names`, of which those in `disabled` always read neutral.

    Raises `InputError` if a name is unknown.
    """
    known = plugin_sensors | SENSOR_FUNCTIONS
    for parameter, given in (("sensor_names", names), ("disabled_sensors", disabled)):
        for name in given:
            if name not in known:
                hint = format_suggestion(str(name), known)
                raise InputError(f"{parameter}: unknown sensor {name!r}; {hint}")
    return [(lambda _: 0.5) if name in disabled else known[name] for name in names]
