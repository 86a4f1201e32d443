"""The cost of a tick, relative to Box2D's step alone."""

import math
import tempfile
import time
from pathlib import Path
from statistics import median

import gymnasium
import numpy as np

from benchmarks.common import format_table, run_command, time_call
from bikes.arena.policies import NetworkPolicy
from bikes.arena.settings import ArenaSettings
from bikes.arena.simulation import ArenaSimulation
from bikes.dunes import Ride, drive, load_track
from bikes.dunes.physics import POSITION_ITERATIONS, TICK_SECONDS, VELOCITY_ITERATIONS, World
from bikes.layered import LayeredPopulation, LayeredSettings
from bikes.neat import Network
from bikes.runs.champion import load_champion
from bikes.runs.directory import RunDirectory

RIDE_SEEDS = range(500, 520)
EVOLVE_TICKS = 2_000_000
GYM_STEP_COUNT = 30_000
ROUND_COUNT = 3


def _time_box2d_steps(policy, track, bike):
    """Record a ride's motor commands. Return the seconds to replay them, and the tick count."""
    ride, commands = Ride(track, bike), []
    while ride.outcome is None:
        start_tick = ride.ticks
        ride.step(policy(ride.sensors)[0])
        rear, front = ride.world.joints
        motor = rear.motorSpeed, rear.maxMotorTorque, front.maxMotorTorque
        commands.append((*motor, ride.world.box2d.continuousPhysics, range(start_tick, ride.ticks)))
    world = World(track)
    world.spawn(bike)
    world.load_ground(ride.rules.distance)
    (rear, front), box2d = world.joints, world.box2d
    step, previous_speed, was_continuous = box2d.Step, None, False
    start_time = time.perf_counter()
    for speed, rear_torque, front_torque, is_continuous, ticks in commands:
        if speed != previous_speed:
            rear.motorSpeed = front.motorSpeed = previous_speed = speed
        if is_continuous != was_continuous:
            box2d.continuousPhysics = was_continuous = is_continuous
        rear.maxMotorTorque, front.maxMotorTorque = rear_torque, front_torque
        for _ in ticks:
            step(TICK_SECONDS, VELOCITY_ITERATIONS, POSITION_ITERATIONS)
    seconds = time.perf_counter() - start_time
    assert world.get_pose() == ride.world.get_pose(), "the replay diverged from the ride"
    return seconds, ride.ticks


def _time_ride(champion, seed):
    """Return µs per tick: of Box2D alone, on existing ground, and with the track's generation."""
    policy, bike = Network(champion.genome).function, champion.settings.bike
    total = time_call(lambda: drive(policy, load_track("dunes", seed), bike))
    drive(policy, world := World(load_track("dunes", seed)), bike)
    baseline, ticks = _time_box2d_steps(policy, world.track, bike)
    return np.array([baseline, time_call(drive, policy, world, bike), total]) / ticks * 1e6


def _time_evolve(worker_count):
    with tempfile.TemporaryDirectory() as directory:
        options = "--ticks", EVOLVE_TICKS, "--workers", worker_count, "--out", directory
        seconds = time_call(run_command, "evolve", "--headless", "--seed", 77, *options)
        ticks = RunDirectory(Path(directory)).read_checkpoint().state.ticks
    return seconds / ticks * 1e6


def _time_environment(name, ticks_per_step, action):
    env = gymnasium.make(name)
    env.reset(seed=0)
    start_time = time.perf_counter()
    for _ in range(GYM_STEP_COUNT):
        if any(env.step(action)[2:4]):
            env.reset()
    return (time.perf_counter() - start_time) / GYM_STEP_COUNT / ticks_per_step * 1e6


def _time_round():
    """Time every row once. Rounds interleave the rows, because a machine's speed drifts."""
    champion = load_champion("dunes")
    rides = np.median([_time_ride(champion, seed) for seed in RIDE_SEEDS], axis=0)
    gym = _time_environment("bikes.lab.gym:Dunes-v0", 5, np.array([0.58]))
    return *rides, _time_evolve(1), _time_evolve(2), gym, _time_environment("LunarLander-v3", 1, 0)


def measure_rides():
    costs = np.median([_time_round() for _ in range(ROUND_COUNT)], axis=0)
    labels = (
        "`World.Step` alone, replaying the champion's motor commands",
        "A whole ride on ground that is already built",
        "… that also reads, generates and builds its track",
        f"`evolve --workers 1`, {EVOLVE_TICKS / 1e6:g} M ticks, launch to exit",
        "`evolve --workers 2`, the same run",
        "`Dunes-v0`, resets included",
        "Gymnasium's `LunarLander-v3`, engines off",
    )
    rows = [(a, f"{b:.2f}", f"{b / costs[0]:.2f}×") for a, b in zip(labels, costs, strict=True)]
    return format_table(("", "µs per tick", "Times `World.Step`"), rows)


def _measure_arena_rate(settings, genomes):
    def run_trials():
        ArenaSimulation(settings, [1], len(genomes)).run(NetworkPolicy(settings, genomes))

    ticks = len(genomes) * settings.trials * settings.ticks
    return ticks / median(time_call(run_trials) for _ in range(21)) / 1e6


def measure_arena():
    parents = [load_champion("arena").genome]
    genomes = LayeredPopulation(6, 5, 0, LayeredSettings(), 60, parents).ask()
    cases = (ArenaSettings(), genomes), (ArenaSettings(trials=1), genomes[:1])
    samples = [[_measure_arena_rate(*case) for case in cases] for _ in range(ROUND_COUNT)]
    batched, serial = np.median(samples, axis=0)
    rows = [
        ("60 sprites × 5 trials at once", f"{batched:.2f}"),
        ("One sprite at a time", f"{serial:.3f}"),
        ("Ratio", f"{math.floor(batched / serial)}×"),
    ]
    return format_table(("One core", "M sprite-ticks per second"), rows)
