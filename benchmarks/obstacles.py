"""The tracks `rally` and `endless`: whether they are fair, hard, sound and cheap."""

import time
from collections import Counter, defaultdict
from statistics import mean

import numpy as np
from msgspec.structs import replace

from benchmarks.beam_search import Action, compute_output, search_track
from benchmarks.common import TEST_SEEDS, format_table
from benchmarks.physics import THROTTLES
from bikes.dunes import Bike, Ride, TrackConfig, drive, load_track
from bikes.dunes.bike import BODY_GENES, STOCK_BIKE
from bikes.dunes.invariants import InvariantError, run_checked_ride
from bikes.dunes.physics import World
from bikes.dunes.terrain.carving import compute_footprint
from bikes.dunes.terrain.config import load_track_config
from bikes.dunes.terrain.kinds import OBSTACLE_KINDS
from bikes.neat import NeatSettings, Network, Population
from bikes.parallel.pool import WorkerPool
from bikes.runs.champion import load_champion
from bikes.scenes.registry import SCENES
from bikes.settings.layers import parse_assignments, resolve_settings
from bikes.training.episodes import create_training_stages

SEARCH_SEEDS = range(20)
ENDLESS_SEARCH_SEEDS = range(10)
CRUISE_SPEEDS = range(4, 21)  # m/s
AUDIT_COURSE_COUNT, AUDIT_RIDE_COUNT = 1000, 50  # rides on each course
FULL_COURSE_PERIOD = 50  # one course in this many is a shipped track; the rest have one obstacle
TIMED_TRACKS = "dunes", "rally", "endless"
TIMING_ROUNDS = 15


def _map_in_parallel(function, jobs):
    with WorkerPool() as pool:
        results = dict(pool.run(function, jobs))
    return [results[index] for index in range(len(jobs))]


def _load_policy(name):
    return Network(load_champion(name).genome)


def _search_course(name, seed):
    return search_track(load_track(name, seed))


def _drive_champion(champion_name, track_name, seeds):
    policy, bike = _load_policy(champion_name), load_champion(champion_name).settings.bike
    return [drive(policy, load_track(track_name, seed), bike) for seed in seeds]


def _describe_rides(label, outcomes):
    finished = f"{sum(outcome.finished for outcome in outcomes)} of {len(outcomes)}"
    return label, finished, f"{mean(outcome.distance for outcome in outcomes):.0f}"


def measure_rally():
    """Compare the beam search with the champions of `rally` and `erg`."""
    outcomes = _map_in_parallel(_search_course, [("rally", seed) for seed in SEARCH_SEEDS])
    rows = [_describe_rides("Beam search", outcomes)]
    for name in ("rally", "erg"):
        outcomes = _drive_champion(name, "rally", TEST_SEEDS)
        rows.append(_describe_rides(f"The `{name}` champion", outcomes))
    return format_table(("Driver", "Finishes", "Mean distance, m"), rows)


def _drive_constant_throttle(output):
    return [drive(lambda _: [output], load_track("rally", seed)) for seed in TEST_SEEDS]


def _drive_constant_speed(speed):
    outcomes = []
    for seed in TEST_SEEDS:
        ride = Ride(load_track("rally", seed), sensor_names=())
        while ride.outcome is None:
            ride.step(compute_output(ride.state, Action(speed, 0.0)))
        outcomes.append(ride.outcome)
    return outcomes


def measure_constant_policies():
    """Ride `rally` with every constant throttle, and with a controller for every one speed."""
    rows = []
    for label, function, values in (
        ("output", _drive_constant_throttle, THROTTLES),
        ("speed in m/s", _drive_constant_speed, CRUISE_SPEEDS),
    ):
        results = _map_in_parallel(function, [(value,) for value in values])
        value, outcomes = max(
            zip(values, results, strict=True),
            key=lambda pair: (sum(o.finished for o in pair[1]), sum(o.distance for o in pair[1])),
        )
        span = f"{len(values)} from {values[0]:g} to {values[-1]:g}"
        rows.append((label, span, *_describe_rides(f"{value:.3g}", outcomes)))
    header = "Constant", "Values tried", "Best value", "Its finishes", "Its mean distance, m"
    return format_table(header, rows)


def measure_endless():
    """Compare distances on `endless` with those of its champion on the same courses."""
    jobs = [("endless", seed) for seed in ENDLESS_SEARCH_SEEDS]
    champion = _drive_champion("endless", "endless", TEST_SEEDS)
    rows = []
    for label, outcomes in (
        ("The `erg` champion", _drive_champion("erg", "endless", TEST_SEEDS)),
        ("The `endless` champion", champion),
        ("Beam search", _map_in_parallel(_search_course, jobs)),
    ):
        distance = mean(outcome.distance for outcome in outcomes)
        ratio = distance / mean(outcome.distance for outcome in champion[: len(outcomes)])
        rows.append((label, len(outcomes), f"{distance:,.0f}", f"{ratio:.2f}"))
    return format_table(("Driver", "Courses", "Mean distance, m", "÷ champion's"), rows)


def measure_opening():
    """Count how the first generation of a default run on `endless` ends, on its first course."""
    rows = []
    for seed in range(1, 6):
        settings = resolve_settings(parse_assignments(["track=endless", f"seed={seed}"]))
        genomes = SCENES["dunes"].create_optimizer(settings, []).ask()
        first_stage, *_ = create_training_stages(settings, 1, 1.0)
        results = [row[0] for row in SCENES["dunes"].run_episodes(settings, genomes, first_stage)]
        overturned = sum(result.ending == "overturned" for result in results)
        reversed_count = sum(result.progress == 0 for result in results)
        best = max(result.progress for result in results)
        share = f"{overturned} of {len(results)} ({overturned / len(results):.0%})"
        rows.append((seed, share, reversed_count, f"{best:.0f}"))
    return format_table(("Seed", "Overturned", "Never crossed the start line", "Best, m"), rows)


def _create_audit_track(seed, rng):
    if seed % FULL_COURSE_PERIOD == 0:
        return load_track(str(rng.choice(["rally", "endless"])), seed, rng.random() < 0.25)
    kind = list(OBSTACLE_KINDS)[seed % len(OBSTACLE_KINDS)]
    bounds = OBSTACLE_KINDS[kind]
    size = np.exp(rng.uniform(np.log(bounds.typical_size / 3), np.log(bounds.max_size)))
    fields = {f"{kind}_rate": 1.0, f"{kind}_size": size}
    config = TrackConfig(length=200, obstacle_start=rng.uniform(10, 25), height=8, **fields)
    _, end = compute_footprint(config.build(seed).get_obstacles(0, config.length)[0])
    return replace(config, length=end + 15, bottomless=seed % 4 == 0).build(seed)


def _audit_course(seed):
    """Count the faults and endings, by the obstacles that the rides reached."""
    rng = np.random.default_rng(seed)
    track, parent = _create_audit_track(seed, rng), load_champion(("rally", "endless")[seed % 2])
    arguments, half = (parent.genome.inputs, 1, seed), AUDIT_RIDE_COUNT // 2
    defaults = NeatSettings(initial_weight=2.0, bias_step=0.7, neutral_input=0.5)
    settings = replace(defaults, initial_weight=float(rng.choice([0.3, 3.0])))
    genomes = Population(*arguments, settings, size=half).ask()
    genomes += Population(*arguments, defaults, size=half, initial_genomes=[parent.genome]).ask()
    counts = Counter()
    for index, genome in enumerate(genomes):
        bike = Bike.from_genes(rng.random(len(BODY_GENES))) if index % 2 else STOCK_BIKE
        counts["all", "rides"] += 1
        try:
            distance = run_checked_ride(Network(genome), track, bike).distance
        except InvariantError as error:
            print(f"course {seed}, ride {index}: {error}")
            counts["all", "faults"] += 1
            continue
        for obstacle in track.get_obstacles(0, distance):
            counts[obstacle.kind, "reached"] += distance >= obstacle.start
            counts[obstacle.kind, "cleared"] += distance >= obstacle.end
    return counts


def measure_faults():
    """Check the invariants of random networks and champions' mutants, half on random bodies."""
    jobs = [(seed,) for seed in range(AUDIT_COURSE_COUNT)]
    counts = sum(_map_in_parallel(_audit_course, jobs), Counter())
    row = [f"{counts['all', 'rides']:,}", counts["all", "faults"]]
    row += [f"{counts[kind, 'cleared']:,} / {counts[kind, 'reached']:,}" for kind in OBSTACLE_KINDS]
    labels = [f"`{kind}`, cleared / reached" for kind in OBSTACLE_KINDS]
    return format_table(("Rides", "Faults", *labels), [row])


def _time_rides(policy, worlds, span):
    """Return the CPU time per tick in µs, of the decisions that are taken within `span` (m)."""
    seconds = tick_count = 0
    for world in worlds:
        ride = Ride(world)
        while ride.outcome is None and ride.state.x < span[0]:
            ride.step(*policy(ride.sensors))
        start_tick, start_time = ride.ticks, time.process_time()
        while ride.outcome is None and ride.state.x < span[1]:
            ride.step(*policy(ride.sensors))
        seconds += time.process_time() - start_time
        tick_count += ride.ticks - start_tick
    return 1e6 * seconds / tick_count


def measure_ticks():
    """Time each champion's ticks, network included, on reused worlds as in training.

    No champion rides `endless` to 3 km, and bigger obstacles change how it rides. So distance
    is compared on level endless ground whose only obstacles are the shortest patches of sand.
    """
    easy = TrackConfig(endless=True, height=0, sand_rate=14, sand_size=2)
    cases = {
        **{f"`{name}`": (name, load_track_config(name), (0, np.inf)) for name in TIMED_TRACKS},
        "level and endless, 50 to 550 m": ("endless", easy, (50, 550)),
        "level and endless, 2,750 to 3,250 m": ("endless", easy, (2750, 3250)),
    }
    worlds = {
        label: [World(config.build(seed)) for seed in range(8)]
        for label, (_, config, _) in cases.items()
    }
    times = defaultdict(list)
    for _ in range(TIMING_ROUNDS):
        for label, (name, _, span) in cases.items():
            times[label].append(_time_rides(_load_policy(name).function, worlds[label], span))
    baseline = min(times["`dunes`"])  # the least disturbed round
    rows = [(k, f"{min(v):.2f}", f"{min(v) / baseline:.2f}") for k, v in times.items()]
    return format_table(("Track", "µs per tick", "÷ `dunes`"), rows)
