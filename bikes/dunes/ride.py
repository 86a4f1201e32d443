"""Steps one bike on one track. The rules decide the ending and the score."""

import os
from collections.abc import Callable, Collection, Sequence

import numpy as np

from bikes.dunes.bike import STOCK_BIKE, Bike
from bikes.dunes.motor import Motor
from bikes.dunes.physics import POSITION_ITERATIONS, TICK_SECONDS, VELOCITY_ITERATIONS, World
from bikes.dunes.rules.endings import Outcome
from bikes.dunes.rules.standard import Rules
from bikes.dunes.sensors import get_input_names, get_sensor_functions
from bikes.dunes.soft_sand import SandDrag
from bikes.dunes.state import BikeState
from bikes.dunes.sweeping import SweepControl
from bikes.dunes.terrain.config import load_track
from bikes.dunes.terrain.track import Track
from bikes.files.errors import InputError
from bikes.neat import Network

TICKS_PER_DECISION = 5
DECISION_SECONDS = TICK_SECONDS * TICKS_PER_DECISION
_MAX_UPRIGHT_TILT = 2 / 3  # rad; below it, the back cannot reach the ground within a decision
_TICKS = range(TICKS_PER_DECISION)

type TrackSource = Track | World | str | os.PathLike[str]
type Policy = Callable[[Sequence[float]], Sequence[float]]  # from readings to one motor output


class Ride:
    """One episode of `bike` on `track`: read `sensors` and call `step` until it has an `outcome`.

    `track` may be a `World`, which is then reused to save building the ground. It may also be a
    name or path for `load_track`. `rules` must be new, and default to the standard ones.
    `sensor_names` orders `sensors`, and defaults to the track's. Any sensor works on any track.
    Those in `disabled_sensors` read 0.5.
    """

    def __init__(
        self,
        track: TrackSource,
        bike: Bike = STOCK_BIKE,
        rules: Rules | None = None,
        sensor_names: Sequence[str] | None = None,
        disabled_sensors: Collection[str] = (),
    ) -> None:
        if not isinstance(bike, Bike):
            raise InputError(f"bike must be a Bike, got {bike!r}")
        self.world = world = _resolve_world(track)
        world.spawn(bike)
        self.bike, self.rules, self.state = bike, rules or Rules(world.track), BikeState(world)
        self.ticks = 0
        self.outcome: Outcome | None = None
        self.sensor_names = tuple(
            world.track.sensor_names if sensor_names is None else sensor_names
        )
        self.set_disabled_sensors(disabled_sensors)
        self._motor, self._sweep_control = Motor(world, bike), SweepControl(world, bike)
        self.sand_drag = SandDrag(world, bike) if world.track.has_obstacles else None
        self._is_hazardous = self.state.height_map.is_hazardous
        self._step_world = world.box2d.Step
        self._next_ground_x = 0.0

    @property
    def seconds(self) -> float:
        return self.ticks * TICK_SECONDS

    def set_disabled_sensors(self, names: Collection[str]) -> None:
        """Hold only the sensors `names` at 0.5. Raises `InputError` if one is unknown."""
        self._sensor_functions = get_sensor_functions(self.sensor_names, names)
        self.sensors: list[float] = [read(self.state) for read in self._sensor_functions]

    def step(self, output: float) -> None:
        """Hold the motor at `output` (0 reverses, 0.5 is off, 1 drives) for one decision.

        Raises `InputError` if `output` is outside [0, 1], and `RuntimeError` after the ending.
        """
        try:
            is_valid = 0.0 <= (output := float(output)) <= 1.0
        except TypeError, ValueError:
            if isinstance(output, list | tuple | np.ndarray) and len(output) == 1:
                return self.step(output[0])
            is_valid = False
        if not is_valid:
            raise InputError(f"output must be a number from 0 to 1, got {output!r}")
        if self.outcome is not None:
            raise RuntimeError(f"step() was called after the ride ended as {self.outcome.ending}")
        state, rules, step_world = self.state, self.rules, self._step_world
        # Walking a contact list costs half a tick, so it is skipped while the bike is upright
        # on smooth ground.
        is_hazardous = self._is_hazardous[state.cell] == 1
        is_at_risk = (is_hazardous or abs(state.tilt) >= _MAX_UPRIGHT_TILT) and not rules.is_falling
        self._motor.set_output(output)
        self._sweep_control.update(state, self.ticks, is_at_risk)
        if self.sand_drag:
            self.sand_drag.update(state.obstacle)
        has_crashed = False
        if is_at_risk:
            has_crashed = self._step_until_crash()
        else:
            for _ in _TICKS:
                step_world(TICK_SECONDS, VELOCITY_ITERATIONS, POSITION_ITERATIONS)
            self.ticks += TICKS_PER_DECISION
        state.update()
        self.sensors = [read(state) for read in self._sensor_functions]
        if state.x > self._next_ground_x:
            self._next_ground_x = self.world.load_ground(state.x)
        if ending := rules.check_ending(state, self.ticks, has_crashed):
            self.outcome = Outcome(
                ending, rules.distance, self.seconds, self.ticks, rules.score, rules.fall_ticks
            )

    def _step_until_crash(self) -> bool:
        world, obstacle = self.world, self.state.obstacle
        for _ in _TICKS:
            self._step_world(TICK_SECONDS, VELOCITY_ITERATIONS, POSITION_ITERATIONS)
            self.ticks += 1
            if (
                obstacle and obstacle.arch and world.has_arch_contact()
            ) or world.has_back_contact():
                return True
        return False

    def run(self, policy: Policy) -> Outcome:
        """Let `policy` take every remaining decision, and return the outcome.

        A `Network` is reset if the ride has not begun.
        Raises `InputError` if `policy` returns anything but a sequence of one output.
        """
        if not callable(policy):
            raise InputError(f"policy must be callable, got {policy!r}")
        if isinstance(policy, Network):
            if not self.ticks:
                policy.reset()
            policy = policy.function
        while self.outcome is None:
            outputs = policy(self.sensors)
            try:
                (output,) = outputs
            except TypeError, ValueError:
                message = f"policy must return a sequence of one output, got {outputs!r}"
                raise InputError(message) from None
            self.step(output)
        return self.outcome

    def coast(self) -> None:
        """After the ending, simulate one decision with the brakes on. It is only for display."""
        self.world.load_ground(self.world.chassis.worldCenter.x)
        self.world.box2d.continuousPhysics = True
        self._motor.brake()
        for _ in _TICKS:
            self._step_world(TICK_SECONDS, VELOCITY_ITERATIONS, POSITION_ITERATIONS)

    @property
    def velocity(self) -> complex:
        """m/s, as x + iy."""
        return complex(*self.world.chassis.linearVelocity)


def _resolve_world(track: TrackSource) -> World:
    if isinstance(track, str | os.PathLike):
        return World(load_track(track))
    if not isinstance(track, Track | World):
        raise InputError(f"track must be a Track, a name or a path, got {track!r}")
    return track if isinstance(track, World) else World(track)


def drive(
    policy: Policy,
    track: TrackSource,
    bike: Bike = STOCK_BIKE,
    *,
    sensor_names: Sequence[str] | None = None,
    disabled_sensors: Collection[str] = (),
) -> Outcome:
    """Ride `bike` on `track` to the end. `policy` maps readings to a sequence of one output.

    The readings are those of `sensor_names`: by default the track's, or a `Network`'s own.
    Those in `disabled_sensors` stay at 0.5.
    """
    names = infer_sensor_names(policy) if sensor_names is None else sensor_names
    return Ride(track, bike, None, names, disabled_sensors).run(policy)


def infer_sensor_names(policy: Policy) -> tuple[str, ...] | None:
    """Return the sensors of `policy` if it is a `Network`, whose input count identifies them."""
    return get_input_names(policy.genome.inputs) if isinstance(policy, Network) else None
