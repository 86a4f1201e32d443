"""What must hold at every decision of every ride. Tests and benchmarks ride with these checks."""

import math
from itertools import pairwise

from bikes.dunes.bike import STOCK_BIKE, Bike
from bikes.dunes.ride import DECISION_SECONDS, Policy, Ride, infer_sensor_names
from bikes.dunes.rules.endings import Outcome
from bikes.dunes.rules.standard import STALL_SECONDS, compute_timeout
from bikes.dunes.terrain.obstacle import Obstacle
from bikes.dunes.terrain.track import Track

_MAX_PIT_DEPTH = 1.5  # m below a gap's rim
_MAX_SPAWN_RISE = 0.15  # m in the first decision


class InvariantError(AssertionError):
    """The simulation reached an impossible state."""


def run_checked_ride(policy: Policy, track: Track, bike: Bike = STOCK_BIKE) -> Outcome:
    """Return what `drive` does. Raises `InvariantError` at the first impossible state."""
    ride = Ride(track, bike, sensor_names=infer_sensor_names(policy))
    spawn_y = ride.world.get_pose().y
    for index in range(int((compute_timeout(track) + 2 * STALL_SECONDS) / DECISION_SECONDS)):
        ride.step(policy(ride.sensors)[0])
        _require(index > 0 or ride.world.get_pose().y < spawn_y + _MAX_SPAWN_RISE, "launched")
        check_invariants(ride)
        if ride.outcome:
            return ride.outcome
    raise InvariantError("the ride did not end")


def check_invariants(ride: Ride) -> None:
    """Raise `InvariantError` if the current state of `ride` is impossible."""
    track, pose = ride.world.track, ride.world.get_pose()
    _require(math.isfinite(sum(pose)), "NaN")
    _require(all(0 <= reading <= 1 for reading in ride.sensors), "a sensor is out of range")
    _require(0 <= ride.rules.distance <= track.end, "distance past the finish")
    for x, y in (pose[3:5], pose[6:8], ride.world.chassis.worldCenter):
        if not (track.bottomless and x > track.length - 0.01):
            _require(y > track.get_height(x), "under the ground")
        for obstacle in track.get_obstacles(x, x):
            _check_outside_solids(obstacle, x, y)
    if ride.outcome is None and ride.state.obstacle:
        _check_obstacle_rule(ride.state.obstacle, *ride.world.chassis.worldCenter)


def _check_outside_solids(obstacle: Obstacle, x: float, y: float) -> None:
    for circle in obstacle.circles:
        _require(math.dist((x, y), circle[:2]) > circle.radius, "inside a boulder")
    if obstacle.arch:
        edges = pairwise((*obstacle.arch.vertices, obstacle.arch.vertices[0]))
        is_outside = any(
            (bx - ax) * (y - ay) < (by - ay) * (x - ax) for (ax, ay), (bx, by) in edges
        )
        _require(is_outside, "inside an arch")


def _check_obstacle_rule(obstacle: Obstacle, x: float, y: float) -> None:
    if (pit := obstacle.pit) and pit.left < x < pit.right:
        _require(y > pit.rim - _MAX_PIT_DEPTH, "riding in a gap")
    if obstacle.arch:
        (left, ceiling), (right, _) = obstacle.arch.vertices[:2]
        _require(not left < x < right or y < ceiling, "riding over an arch")


def _require(condition: bool, message: str) -> None:
    if not condition:
        raise InvariantError(message)
