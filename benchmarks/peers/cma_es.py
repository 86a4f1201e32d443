"""CMA-ES from the `cma` package, on centred weights. Its champion is the distribution's mean."""

from typing import NamedTuple

import cma
import numpy as np

from benchmarks.peers.rides import Rides
from bikes.neat import BIAS, Genome
from bikes.neat.centring import uncentre_weights
from bikes.neat.genome import FIRST_HIDDEN
from bikes.scenes.base import Agent

_EARLY_TICKS, _EARLY_COURSES = 3_000_000, 2  # beginners are told apart on few courses


class Setup(NamedTuple):
    population: int = 48
    course_count: int = 2  # per generation
    sigma: float = 0.15
    difficulty: float = 1.0
    hidden_count: int = 0  # neurons, each linked to every input and to the output

    def train(self, track, seed):
        """Yield the total ticks, the champion and the mean distance after each generation."""
        rides, rng = Rides(track, seed), np.random.default_rng([seed, 1])
        hidden = range(FIRST_HIDDEN, FIRST_HIDDEN + self.hidden_count)
        sources = range(BIAS, rides.input_count + 1)
        links = [(source, target) for target in (-1, *hidden) for source in sources]
        links = (*links, *((neuron, -1) for neuron in hidden))

        def create_genome(weights):
            return Genome(rides.input_count, 1, links, uncentre_weights(links, weights, 0.5))

        options = {"popsize": self.population, "verbose": -9, "seed": np.nan}
        options["randn"] = lambda *shape: rng.standard_normal(shape)
        strategy = cma.CMAEvolutionStrategy(np.zeros(len(links)), self.sigma, options)
        while True:
            candidates, count = strategy.ask(), self.course_count
            count = min(count, _EARLY_COURSES) if rides.ticks < _EARLY_TICKS else count
            genomes = list(map(create_genome, candidates))
            fitness = rides.compute_fitness(genomes, count, self.difficulty, pace_weight=0.1)
            strategy.tell(candidates, (-fitness).tolist())
            champion = Agent(create_genome(strategy.mean), rides.settings)
            yield rides.ticks, champion, rides.mean_distance


SETUPS = {
    "CMA-ES: 48 × 6 courses, 1.15 as high": Setup(course_count=6, difficulty=1.15),
    "CMA-ES: 48 × 4 courses, 1.25 as high, σ 0.35": Setup(48, 4, 0.35, 1.25),
    "CMA-ES: 48 × 2 courses": Setup(),
    "CMA-ES: 24 × 4 courses, σ 0.35": Setup(24, 4, 0.35),
    "CMA-ES: 48 × 2 courses, 3 hidden neurons": Setup(hidden_count=3),
}
