"""`bikes.neat` on the NEAT paper's tasks, and the cost of breeding against neat-python's."""

from statistics import mean, median

import neat
import numpy as np

from benchmarks import tasks
from benchmarks.common import format_table, time_call
from benchmarks.peers import neat_python as peer
from bikes.neat import Population
from bikes.parallel.pool import WorkerPool

_GENERATION_COUNT, _UNTIMED_COUNT = 13, 6  # the first generations have no species yet
# These rates keep neat-python's genomes about as large as ours.
_PEER_SETUP = peer.Setup(
    initial_sigma=0.5, mutation_power=0.2, replace_rate=0.02, link_rate=0.1, node_rate=0.03
)
# Name, function, input count, size and settings, run count, the paper's mean, the best published.
PAPER_TASKS = (
    ("XOR", tasks.evaluate_xor, 2, tasks.XOR_SETUP, 100, "4,755", ""),
    ("XOR, default settings", tasks.evaluate_xor, 2, (None, None), 100, "4,755", ""),
    ("Double pole", tasks.evaluate_double_pole, 6, tasks.POLE_SETUP, 30, "3,600", "683"),
    (
        "Double pole without velocities",
        tasks.evaluate_hidden_velocities,
        3,
        tasks.MEMORY_SETUP,
        30,
        "33,184",
        "3,043",
    ),
)


def _solve_task(task, input_count, size, settings, seed):
    population = Population(input_count, 1, seed, settings, **({"size": size} if size else {}))
    return tasks.count_evaluations(task, population, max_count=45_000)


def measure_paper():
    rows = []
    with WorkerPool() as pool:
        for name, task, input_count, setup, run_count, *published in PAPER_TASKS:
            jobs = [(task, input_count, *setup, seed) for seed in range(run_count)]
            counts = [count for _, count in pool.run(_solve_task, jobs) if count]
            solved = f"{len(counts)} of {run_count}"
            rows.append((name, solved, f"{mean(counts):,.0f}", f"{max(counts):,}", *published))
    return format_table(
        ("Task", "Solved", "Mean evaluations", "Worst", "NEAT paper", "Best published"), rows
    )


def _time_generations(run_generation, size):
    """Return the median time of `run_generation(scores)` on random scores, in µs per genome."""
    scores = np.random.default_rng(0).random((_GENERATION_COUNT, size)).tolist()
    return median([time_call(run_generation, row) for row in scores][_UNTIMED_COUNT:]) / size * 1e6


def _time_ours(input_count, size):
    population = Population(input_count, 1, size=size)
    cost = _time_generations(lambda scores: population.ask() and population.tell(scores), size)
    return cost, mean(len(genome.links) for genome in population.state.genomes)


def _time_peer(input_count, size):
    config = peer.create_config(_PEER_SETUP._replace(population=size), input_count)
    population = neat.Population(config, seed=0)

    def run_generation(scores):
        def assign_fitness(genomes, _):
            for index, (_, genome) in enumerate(genomes):
                genome.fitness = scores[index % size]  # neat-python's size is approximate

        population.run(assign_fitness, 1)

    cost = _time_generations(run_generation, size)
    return cost, mean(len(g.connections) + len(g.nodes) for g in population.population.values())


def measure_breeding():
    rows = []
    for shape in ((10, 150), (10, 1500), (100, 150)):
        samples = [(*_time_ours(*shape), *_time_peer(*shape)) for _ in range(1 + 1000 // shape[1])]
        ours, our_genes, theirs, their_genes = np.median(samples, axis=0)
        costs = f"{ours:.1f}", f"{theirs:.1f}", f"{ours / theirs:.2f}"
        rows.append((f"{shape[1]:,}", f"{our_genes:.0f}, {their_genes:.0f}", *costs))
    header = "Genomes", "Genes: ours, theirs", "Ours, µs per genome", "neat-python", "Ratio"
    return format_table(header, rows)
