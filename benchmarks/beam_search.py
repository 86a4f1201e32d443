"""A beam search on the true physics: a lower bound on how far a track can be ridden.

Box2D cannot copy a world, so plans are made by teleporting a bike, which only approximates its
contacts. The result is always that of an ordinary ride from the start line.
"""

import random
from typing import NamedTuple

from bikes.dunes import Ride
from bikes.dunes.physics import World

STAGE_LENGTH = 6.0  # m for which one action is held
HORIZON_STAGES, COMMIT_STAGES = 12, 5
SPEED_BIN = 2.0  # m/s; the beam keeps one node per bin
PREFERRED_SPEED = 8.0  # m/s
MAX_FAILURES = 30  # consecutive, with no new furthest stage


class Action(NamedTuple):
    speed: float  # m/s, the target on the ground
    pitch: float  # rad, the target in the air
    max_offset: float = 0.4  # of the output from 0.5, when accelerating


class Node(NamedTuple):
    cost: float
    speed: float
    bodies: tuple
    actions: tuple


def compute_output(state, action):
    """Return the output of a proportional controller for the targets in `action`."""
    if state.air > 0.45:
        offset = 0.5 * (action.pitch - state.pitch) - 0.12 * state.spin
    else:
        offset = 0.1 * (action.speed - state.speed) + 0.25 * (state.slopes[state.cell] - 0.5)
        offset = max(-0.35, min(action.max_offset, offset)) - 0.6 * max(0.0, state.tilt - 0.15)
    return max(0.0, min(1.0, 0.5 + offset))


def search_track(track):
    """Return the outcome of the furthest ride that the search finds on `track`."""
    rng, ride_world, plan_world = random.Random(0), World(track), World(track)
    actions, best, failure_count = [], None, 0
    while failure_count < MAX_FAILURES:
        ride = Ride(ride_world, sensor_names=())
        for stage, action in enumerate(actions):
            _ride_stage(ride, stage, action)
        while ride.outcome is None:
            plan = _plan_actions(plan_world, _get_bodies(ride), len(actions), rng)
            for action in plan[:COMMIT_STAGES] if len(plan) == HORIZON_STAGES else plan:
                _ride_stage(ride, len(actions), action)
                actions.append(action)
                if ride.outcome:
                    break
        if ride.outcome.finished or ride.outcome.ending == "timed_out":
            return ride.outcome
        is_progress = best is None or ride.outcome.distance > best.distance + 3 * STAGE_LENGTH
        failure_count = 1 if is_progress else failure_count + 1
        best = max(best or ride.outcome, ride.outcome, key=lambda outcome: outcome.distance)
        del actions[-(3 + failure_count) :]
    return best


def _plan_actions(world, bodies, first_stage, rng):
    """Return actions for up to `HORIZON_STAGES` stages, and at least one."""
    beam = [Node(0.0, bodies[0][2][0], bodies, ())]
    for stage in range(first_stage, first_stage + HORIZON_STAGES):
        bins = {}
        for node in beam:
            for speed in (rng.uniform(3, 9), node.speed + rng.uniform(-4, 4), node.speed + 15):
                action = Action(max(3.0, speed), rng.gauss(0, 0.3), rng.uniform(0.25, 0.5))
                ride = _restore_ride(world, node.bodies)
                _ride_stage(ride, stage, action)
                if ride.outcome is None:
                    child = _create_node(ride, node, action)
                    key = child.speed // SPEED_BIN
                    bins[key] = min(bins.get(key, child), child)
                elif ride.outcome.finished:
                    return (*node.actions, action)
        if not bins:
            break
        beam = list(bins.values())
    best = min(beam, key=lambda node: node.cost + 0.1 * abs(node.speed - PREFERRED_SPEED))
    return best.actions or (Action(PREFERRED_SPEED, 0.0),)


def _create_node(ride, parent, action):
    """Calm rides cost least, as the true ride is the most likely to follow their plans."""
    state = ride.state
    delay = 0.1 * max(0.0, PREFERRED_SPEED - state.speed)  # an endless ride has a timeout
    cost = 0.7 * parent.cost + abs(state.tilt) + 0.3 * abs(state.spin) + delay
    return Node(cost, state.speed, _get_bodies(ride), (*parent.actions, action))


def _ride_stage(ride, stage, action):
    while ride.outcome is None and (ride.state.x < (stage + 1) * STAGE_LENGTH):
        ride.step(compute_output(ride.state, action))


def _get_bodies(ride):
    return tuple(
        (tuple(body.position), body.angle, tuple(body.linearVelocity), body.angularVelocity)
        for body in (ride.world.chassis, *ride.world.wheels)
    )


def _restore_ride(world, bodies):
    ride = Ride(world, sensor_names=())
    targets = world.chassis, *world.wheels
    for body, (position, angle, velocity, spin) in zip(targets, bodies, strict=True):
        body.transform = position, angle
        body.linearVelocity, body.angularVelocity = velocity, spin
    ride.state.update()
    world.load_ground(ride.state.x)
    return ride
