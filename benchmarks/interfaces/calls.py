"""Calls from Python. Each function gets the scale, and runs in that scale's directory."""

from contextlib import chdir
from pathlib import Path
from statistics import median

import gymnasium

from benchmarks.common import time_call
from benchmarks.interfaces.inputs import copy_inputs, format_growth
from bikes.dunes import drive, load_track
from bikes.genetics.crossover import cross_agents
from bikes.neat import Genome, NeatSettings, Network, Population
from bikes.neat.genome import to_delayed
from bikes.runs.archive.ancestry import build_family_tree
from bikes.runs.archive.reader import Archive
from bikes.runs.champion import load_champion, save_genome

_ROUND_COUNT = 3


def _run_rides(champion, track):
    policy = Network(load_champion(champion).genome)
    for seed in range(3):
        drive(policy, load_track(track, seed))


def _run_gym_episodes(scale):
    policy = Network(load_champion("dunes").genome)
    env = gymnasium.make("bikes.lab.gym:Dunes-v0", track="plain.toml")
    for seed in range(3):
        observation, info = env.reset(seed=seed)
        while "ending" not in info:
            observation, *_, info = env.step(policy(observation.tolist()))


def _run_generations(scale):
    population = Population(10, 1, size=150 * scale)
    for _ in range(10):
        population.tell([genome.weights[1] for genome in population.ask()])


def _run_recurrent_population(scale):
    """Structural mutations are off: networks that grow would also scale the work per generation."""
    settings = NeatSettings(recurrent=True, add_link=0, remove_link=0, add_neuron=0)
    links = *((source, -1) for source in range(5)), (to_delayed(-1), -1)
    genome = Genome(4, 1, links, (0.1,) * len(links))
    population = Population(4, 1, 0, settings, size=30, initial_genomes=[genome])
    population.run(lambda network: sum(network([0.1, 0.2, 0.3, 0.4])), 10 * scale)


def _reload_population(scale):
    population = Population(10, 1, size=150 * scale)
    population.tell([genome.weights[1] for genome in population.ask()])
    population.save("population.json")
    Population.load("population.json")


def _export_network(scale):
    network = Network(load_champion("large.json").genome)
    network.to_svg()
    network.to_python()


def _save_genome(scale):
    Path("saved.json").unlink(missing_ok=True)
    save_genome(load_champion("large.json").genome, "saved.json", track="dunes")


def _cross_champions(scale):
    first, second = load_champion("large.json"), load_champion("dunes")
    cross_agents(first.agent, second.agent, first.settings)


def _trace_ancestry(scale):
    champion = load_champion("long")
    origin = type(champion.origin)(generation=20 * scale)
    build_family_tree(Archive(Path("long")), champion.attach_origin(origin))


_CALLS = (
    ("`drive`, 3 rides", "300 m", lambda _: _run_rides("dunes", "plain.toml")),
    ("… with obstacles", "300 m", lambda _: _run_rides("rally", "obstacles.toml")),
    ("`Dunes-v0`, 3 episodes", "300 m", _run_gym_episodes),
    ("`load_track`, from CSV", "500 rows", lambda _: load_track("profile.csv", 0)),
    ("`ask` and `tell`, 10 generations", "150 genomes", _run_generations),
    ("`Population.run`, fixed recurrent topology", "10 generations", _run_recurrent_population),
    ("A generation, `save` and `load`", "150 genomes", _reload_population),
    ("`to_svg` and `to_python`", "10 neurons", _export_network),
    ("`load_champion` and `save_genome`", "10 neurons", _save_genome),
    ("`load_champion` of `RUN@N`", "20 generations", lambda n: load_champion(f"long@{20 * n}")),
    ("`Archive.read_pack`", "48 genomes", lambda _: Archive(Path("pack")).read_pack(2)),
    ("`build_family_tree`", "20 generations", _trace_ancestry),
    ("`cross_agents`", "10 neurons", _cross_champions),
)


def measure_calls():
    with copy_inputs() as directories:

        def time_function(function, scale):
            with chdir(directories[scale]):
                return 1000 * median(time_call(function, scale) for _ in range(_ROUND_COUNT))

        rows = [
            (label, size, *(time_function(function, scale) for scale in directories))
            for label, size, function in _CALLS
        ]
    return format_growth(rows, "ms", 1)
