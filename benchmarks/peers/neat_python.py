"""neat-python on our rides, sensors and score."""

import tempfile
from configparser import ConfigParser
from pathlib import Path
from typing import NamedTuple

import neat
import numpy as np

from benchmarks.peers.rides import Rides
from bikes.neat import BIAS, Genome
from bikes.neat.genome import FIRST_HIDDEN
from bikes.scenes.base import Agent


class Setup(NamedTuple):
    """Hyperparameters. The defaults are those of neat-python's XOR example."""

    population: int = 150
    course_count: int = 3  # per generation
    is_centred: bool = False  # sensor readings are mapped to [-1, 1]
    initial_sigma: float = 1.0
    mutation_power: float = 0.5
    bias_scale: float = 1.0  # of `initial_sigma` and `mutation_power`
    replace_rate: float = 0.1
    link_rate: float = 0.5  # of both addition and deletion
    node_rate: float = 0.2
    activation: str = "steep softsign"  # ours, or its own "sigmoid"

    def train(self, track, seed):
        """Yield the total ticks, the best genome and the mean distance after each generation."""
        rides = Rides(track, seed)
        config = create_config(self, rides.input_count)
        population, best = neat.Population(config, seed=seed), None

        def assign_fitness(members, _):
            nonlocal best
            genomes = [_convert_genome(genome, config, self) for _, genome in members]
            fitness = rides.compute_fitness(genomes, self.course_count)
            for (_, genome), value in zip(members, fitness.tolist(), strict=True):
                genome.fitness = value
            best = genomes[int(np.argmax(fitness))]

        while True:
            population.run(assign_fitness, 1)
            yield rides.ticks, Agent(best, rides.settings), rides.mean_distance


# The fastest that a hyperparameter search found. It resembles our own defaults.
_TUNED = Setup(24, 1, is_centred=True, initial_sigma=0.2, mutation_power=0.1, bias_scale=0.3)
SETUPS = {
    "neat-python: its XOR example": Setup(),
    "neat-python: tuned": _TUNED,
    "neat-python: tuned, with its own sigmoid": _TUNED._replace(activation="sigmoid"),
    "neat-python: tuned, 48 × 3 courses": _TUNED._replace(population=48, course_count=3),
}


def _configure_float(name, mean, sigma, power, rate, replace_rate):
    values = {"init_mean": mean, "init_stdev": sigma, "init_type": "gaussian"}
    values |= {"max_value": 30, "min_value": -30, "mutate_power": power}
    values |= {"mutate_rate": rate, "replace_rate": replace_rate}
    return {f"{name}_{key}": value for key, value in values.items()}


def create_config(setup, input_count, output_count=1, activation="sigmoid"):
    """Return the `neat.Config` for `setup`."""
    genome = {"num_inputs": input_count, "num_outputs": output_count}
    genome |= {"num_hidden": 0, "feed_forward": True}
    genome |= {"initial_connection": "full_direct", "enabled_default": True}
    genome |= {"enabled_mutate_rate": 0.01, "enabled_rate_to_true_add": 0}
    genome |= {"enabled_rate_to_false_add": 0, "single_structural_mutation": False}
    genome |= {"structural_mutation_surer": "default"}
    genome |= {"compatibility_disjoint_coefficient": 1, "compatibility_weight_coefficient": 0.5}
    genome |= dict.fromkeys(("conn_add_prob", "conn_delete_prob"), setup.link_rate)
    genome |= dict.fromkeys(("node_add_prob", "node_delete_prob"), setup.node_rate)
    for name, value in (("activation", activation), ("aggregation", "sum")):
        genome |= {f"{name}_default": value, f"{name}_options": value, f"{name}_mutate_rate": 0}
    for name, scale, rate in (("weight", 1.0, 0.8), ("bias", setup.bias_scale, 0.7)):
        sigma, power = scale * setup.initial_sigma, scale * setup.mutation_power
        genome |= _configure_float(name, 0, sigma, power, rate, setup.replace_rate)
    parser = ConfigParser()
    parser["DefaultGenome"] = genome | _configure_float("response", 1, 0, 0, 0, 0)
    parser["NEAT"] = {
        "pop_size": setup.population,
        "fitness_criterion": "max",
        "fitness_threshold": 1e9,
        "no_fitness_termination": False,
        "reset_on_extinction": True,
    }
    parser["DefaultSpeciesSet"] = {"compatibility_threshold": 3.0}
    stagnation = {"species_fitness_func": "max", "max_stagnation": 20, "species_elitism": 2}
    parser["DefaultStagnation"] = stagnation
    parser["DefaultReproduction"] = {"elitism": 2, "survival_threshold": 0.2, "min_species_size": 2}
    with tempfile.TemporaryDirectory() as directory:
        with (path := Path(directory, "neat.ini")).open("w") as file:
            parser.write(file)
        components = neat.DefaultReproduction, neat.DefaultSpeciesSet, neat.DefaultStagnation
        return neat.Config(neat.DefaultGenome, *components, str(path))


def convert_tanh_genome(genome, config):
    """Return our genome with the same function. neat-python's tanh is tanh(2.5 x)."""
    inputs, outputs = config.genome_config.num_inputs, config.genome_config.num_outputs
    evaluations = neat.nn.FeedForwardNetwork.create(genome, config).node_evals
    neurons = {-neuron: neuron for neuron in range(1, inputs + 1)}
    neurons |= {n: -1 - n if n < outputs else FIRST_HIDDEN + n for n, *_ in evaluations}
    genes = {}
    for node, _, _, bias, _, links in evaluations:
        genes[BIAS, neurons[node]] = 2.5 * bias
        genes |= {(neurons[s], neurons[node]): 2.5 * w for s, w in links if s in neurons}
    return Genome(inputs, outputs, tuple(genes), tuple(genes.values()), activation="tanh")


def _convert_genome(genome, config, setup):
    """Return our genome with the same wiring and weights, so that both share one simulation."""
    genes = {(BIAS, -1): 0.0}
    evaluations = neat.nn.FeedForwardNetwork.create(genome, config).node_evals
    neurons = {node: FIRST_HIDDEN + node if node else -1 for node, *_ in evaluations}
    for node, _, _, bias, _, links in evaluations:
        for source, weight in links:
            if source < 0:  # an input
                genes[-source, neurons[node]] = weight * (1 + setup.is_centred)
                bias -= weight * setup.is_centred
            elif source in neurons:
                genes[neurons[source], neurons[node]] = weight
        genes[BIAS, neurons[node]] = bias
    gain = 5.0 if setup.activation == "sigmoid" else 1.0  # its sigmoid is five times as steep
    weights = tuple(gain * weight for weight in genes.values())
    return Genome(config.genome_config.num_inputs, 1, tuple(genes), weights, (), setup.activation)
