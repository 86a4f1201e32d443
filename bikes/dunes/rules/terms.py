"""The reward terms that accumulate during a ride. Each is sampled once per decision."""

from abc import ABC, abstractmethod
from math import pi, remainder, tau

from bikes.dunes.state import BikeState
from bikes.plugins import StateFunction

MAX_LANDING_TILT = pi / 4  # rad from the ground
LANDING_SECONDS = 0.5  # for which a bike must survive its landing before a flip counts


class Meter(ABC):
    """Measures one term of one ride."""

    value = 0.0

    @abstractmethod
    def update(self, state: BikeState, seconds: float, is_falling: bool) -> None:
        """Add a decision of `seconds` that ended in `state`, in the abyss if `is_falling`."""

    def finish(self) -> None:
        """Settle the term as the bike reaches the finish line."""


class AirTimeMeter(Meter):
    """Seconds in which no part of the bike touches anything, excluding the abyss."""

    def update(self, state: BikeState, seconds: float, is_falling: bool) -> None:
        if not is_falling and state.is_airborne:
            self.value += seconds


class FlipMeter(Meter):
    """Full turns, in either direction, after which the bike lands on a wheel and survives."""

    def __init__(self) -> None:
        self._turns = 0  # net, at the last landing
        self._pending_count, self._remaining_seconds = 0, 0.0

    def update(self, state: BikeState, seconds: float, is_falling: bool) -> None:
        self._remaining_seconds -= seconds
        if self._remaining_seconds <= 0:
            self.finish()
        turns = round((state.pitch - state.tilt) / tau)
        is_upright = abs(state.tilt) < MAX_LANDING_TILT and not is_falling
        if turns != self._turns and is_upright and any(state.wheel_contacts):
            self._pending_count += abs(turns - self._turns)
            self._turns, self._remaining_seconds = turns, LANDING_SECONDS

    def finish(self) -> None:
        self.value, self._pending_count = self.value + self._pending_count, 0


class EnergyMeter(Meter):
    """kJ: the torque that the output asks of each wheel, times the angle that the wheel turns.

    Braking and wheelspin cost as much as driving, so no sequence of outputs recovers energy.
    """

    def __init__(self) -> None:
        self._angles = [0.0, 0.0]  # rad, of each wheel relative to the chassis

    def update(self, state: BikeState, seconds: float, is_falling: bool) -> None:
        angles = [wheel.angle - state.pitch for wheel in state.world.wheels]
        for joint, angle, previous in zip(state.world.joints, angles, self._angles, strict=True):
            self.value += joint.maxMotorTorque * abs(angle - previous) / 1000
        self._angles = angles


class LevelFallMeter(Meter):
    """The mean of `compute_levelness` over the fall, or 0 until the bike is clear of the edge."""

    def __init__(self) -> None:
        self._sample_count, self._mean = 0, 0.0

    def update(self, state: BikeState, seconds: float, is_falling: bool) -> None:
        if is_falling:
            self._sample_count += 1
            self._mean += (compute_levelness(state.pitch) - self._mean) / self._sample_count
            self.value = self._mean if state.is_clear_of_edge else 0.0


class PluginMeter(Meter):
    """The integral over time of a plug-in's `rate`."""

    def __init__(self, rate: StateFunction) -> None:
        self._rate = rate

    def update(self, state: BikeState, seconds: float, is_falling: bool) -> None:
        self.value += self._rate(state) * seconds


def compute_levelness(pitch: float) -> float:
    """Return 1 if `pitch` (rad) is level, 0.5 if it is vertical and 0 if it is upside down."""
    return 1 - abs(remainder(pitch, tau)) / pi


METERS: dict[str, type[Meter]] = {
    "air_time": AirTimeMeter,
    "flips": FlipMeter,
    "energy": EnergyMeter,
    "level_fall": LevelFallMeter,
}
