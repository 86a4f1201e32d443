"""The difficulty of the tracks, and an audit of the physics over many rides."""

from collections import Counter

import numpy as np
from msgspec.structs import replace

from benchmarks.common import TEST_SEEDS, format_table
from bikes.dunes import SENSORS, Bike, drive, load_track
from bikes.dunes.bike import BODY_GENES, STOCK_BIKE
from bikes.dunes.invariants import InvariantError, run_checked_ride
from bikes.neat import NeatSettings, Network, Population
from bikes.parallel.pool import WorkerPool
from bikes.runs.champion import load_champion

TRACKS = "meadow", "dunes", "erg"
THROTTLES = [*np.arange(0.51, 0.6, 0.005).tolist(), *np.linspace(0.6, 1, 21).tolist()]
AUDIT_COURSE_COUNT = 200  # with 100 rides on each


def _audit_ride(policy, track, bike):
    """Return the ride's ending, or else the first invariant that it violates."""
    try:
        return run_checked_ride(policy, track, bike).ending
    except InvariantError as error:
        return f"FAULT: {error}"


def _audit_course(seed):
    """Count the endings of 80 random genomes and 20 mutants of the track's champion."""
    name, rng = TRACKS[seed % len(TRACKS)], np.random.default_rng(seed)
    defaults = NeatSettings(initial_weight=2.0, bias_step=0.7, neutral_input=0.5)
    settings = replace(defaults, initial_weight=float(rng.choice([0.3, 3.0])))
    parents = [load_champion(name).genome]
    genomes = Population(len(SENSORS), 1, seed, settings, size=80).ask()
    genomes += Population(len(SENSORS), 1, seed, defaults, size=20, initial_genomes=parents).ask()
    track, endings = load_track(name, seed, bottomless=seed % 4 == 0), Counter()
    for index, genome in enumerate(genomes):
        bike = Bike.from_genes(rng.random(len(BODY_GENES)).tolist()) if index % 2 else STOCK_BIKE
        endings[_audit_ride(Network(genome), track, bike)] += 1
    return endings


def measure_faults():
    with WorkerPool() as pool:
        results = pool.run(_audit_course, [(seed,) for seed in range(AUDIT_COURSE_COUNT)])
        endings = sum((counts for _, counts in sorted(results)), Counter())
    fault_count = sum(count for ending, count in endings.items() if ending.startswith("FAULT"))
    row = [f"{count:,}" for count in (endings.total(), fault_count, *endings.values())]
    return format_table(("Rides", "Faults", *endings), [row])


def _describe_track(name, throttles):
    tracks = [load_track(name, seed) for seed in TEST_SEEDS]
    counts = [sum(drive(lambda _, u=u: [u], track).finished for track in tracks) for u in throttles]
    climb = np.median([track.compute_steepest_climb() for track in tracks])
    best = f"{max(counts)} (output {throttles[np.argmax(counts)]:.3f})"
    return f"`{name}`", f"{tracks[0].length:.0f}", f"{climb:.1f}", best


def measure_tracks():
    with WorkerPool() as pool:
        rows = sorted(pool.run(_describe_track, [(name, THROTTLES) for name in TRACKS]))
    header = "Track", "Length, m", "Median steepest climb, °", "Best constant throttle, of 100"
    return format_table(header, [row for _, row in rows])
