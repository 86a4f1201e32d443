"""Continuous collision detection: it prevents tunnelling, but is too slow to leave enabled."""

from bikes.dunes.bike import Bike
from bikes.dunes.physics import TICK_SECONDS, World
from bikes.dunes.state import BikeState

SAFE_STRIDE = 0.6  # wheel radii per tick; above it, collisions are swept for SWEEP_TICKS
SWEEP_TICKS = 30
MAX_SAFE_SPEED = 16.2  # m/s; above it, landings accelerate the wheels for LONG_SWEEP_TICKS
LONG_SWEEP_TICKS = 120
SMALL_WHEEL_RADIUS = 0.45  # m; a smaller wheel can tunnel in a tumble, at any chassis speed


class SweepControl:
    """Enables continuous collision detection in `world` while `bike` is fast."""

    def __init__(self, world: World, bike: Bike) -> None:
        self._box2d, self._velocity = world.box2d, world.chassis.linearVelocity
        self._safe_speed = min(MAX_SAFE_SPEED, SAFE_STRIDE * min(bike.radii) / TICK_SECONDS)
        self._slow_squared = (0.99 * self._safe_speed) ** 2
        wheels = zip(world.wheels, bike.radii, strict=True)
        self._small_wheels = [wheel for wheel, radius in wheels if radius < SMALL_WHEEL_RADIUS]
        self._is_enabled = False
        self._end_tick = 0

    def update(self, state: BikeState, tick: int, is_at_risk: bool) -> None:
        """Decide for the decision that starts at `tick`. `is_at_risk` means tilted or at a wall."""
        # Asking Box2D for the speed is slow, and most decisions are clearly below the limit.
        is_slow = state.speed * state.speed + state.climb * state.climb < self._slow_squared
        if is_slow and not (is_at_risk or self._is_enabled):
            return
        speed = self._velocity.length
        if speed > self._safe_speed or (
            is_at_risk
            and any(wheel.linearVelocity.length > MAX_SAFE_SPEED for wheel in self._small_wheels)
        ):
            duration = LONG_SWEEP_TICKS if speed > MAX_SAFE_SPEED else SWEEP_TICKS
            self._end_tick = max(self._end_tick, tick + duration)
        if (tick < self._end_tick) is not self._is_enabled:
            self._box2d.continuousPhysics = self._is_enabled = not self._is_enabled
