"""The motor: from a policy's output to the torque on both wheels."""

from bikes.dunes.bike import Bike
from bikes.dunes.physics import World

BRAKE_TORQUE = 90.0  # N·m


class Motor:
    """Drives the wheel joints of `bike`, which must be the bike now in `world`."""

    def __init__(self, world: World, bike: Bike) -> None:
        self._rear, self._front = world.joints
        self._top_spin = bike.top_spin
        self._rear_torque = bike.torque * bike.rear_drive
        self._front_torque = bike.torque - self._rear_torque
        self._is_forward: bool | None = None

    def set_output(self, output: float) -> None:
        """Apply `output`: 0 is full reverse, 0.5 is off and 1 is full drive."""
        throttle = 2.0 * output - 1.0
        if (throttle > 0.0) is not self._is_forward:
            self._is_forward = throttle > 0.0
            spin = -self._top_spin if self._is_forward else self._top_spin
            self._rear.motorSpeed = self._front.motorSpeed = spin
        # A low slope near 0 gives fine control, and the ends still reach full torque.
        square = throttle * throttle
        throttle = abs(throttle) * (0.5 + 0.5 * square * square)
        self._rear.maxMotorTorque = throttle * self._rear_torque
        self._front.maxMotorTorque = throttle * self._front_torque

    def brake(self) -> None:
        """Slow both wheels with `BRAKE_TORQUE`."""
        for joint in (self._rear, self._front):
            joint.motorSpeed, joint.maxMotorTorque = 0.0, BRAKE_TORQUE
