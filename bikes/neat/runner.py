"""What `Population.run` needs: serial or parallel evaluation, and statistics."""

import pickle
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Executor, ProcessPoolExecutor
from contextlib import contextmanager
from functools import partial
from multiprocessing import get_context
from reprlib import repr as format_value

import numpy as np
from msgspec import Struct

from bikes.neat.genome import Genome
from bikes.neat.network import Network
from bikes.neat.state import PopulationState

_MAX_CHUNKS = 64  # per batch; each costs a round trip to a worker

type FitnessFunction = Callable[[Network], float]
type Evaluator = Callable[[Sequence[Genome]], list[float]]


class GenerationStatistics(Struct, frozen=True):
    """The scores of one generation, and the population after it."""

    generation: int  # from 1
    best_score: float
    mean_score: float
    standard_deviation: float
    species_count: int
    hidden_count: int  # of the leading species
    link_count: int
    restart_count: int

    @classmethod
    def from_scores(cls, scores: Sequence[float], state: PopulationState) -> GenerationStatistics:
        """Summarize `scores`, those of the generation that led to `state`."""
        unit = float(max(map(abs, scores))) or 1.0  # keeps the squares finite
        values, leader = np.array(scores, float) / unit, state.species[0]
        summary = float(max(scores)), unit * float(values.mean()), unit * float(values.std())
        counts = len(state.species), leader.hidden_count, len(leader.links), state.restart_count
        return cls(state.generation, *summary, *counts)

    def __str__(self) -> str:
        return (
            f"generation {self.generation}: best {self.best_score:.5g}, "
            f"mean {self.mean_score:.5g}, species {self.species_count}, "
            f"hidden neurons {self.hidden_count}, links {self.link_count}, "
            f"restarts {self.restart_count}"
        )


@contextmanager
def open_evaluator(
    fitness_function: FitnessFunction, workers: int | Executor
) -> Iterator[Evaluator]:
    """Yield a function from genomes to their scores, which runs on `workers`.

    Raises `ValueError` if `fitness_function` is not callable, or cannot be sent to a process.
    """
    if not callable(fitness_function):
        raise ValueError(f"fitness_function must be callable, got {format_value(fitness_function)}")
    evaluate = partial(_evaluate_genome, fitness_function)
    if isinstance(workers, Executor):
        yield partial(_map_genomes, workers, evaluate)
    elif workers == 1:
        yield lambda genomes: list(map(evaluate, genomes))
    else:
        try:
            pickle.dumps(fitness_function)
        except pickle.PicklingError, AttributeError, TypeError:
            cause = (
                f"with workers={workers}, fitness_function must be a module's top-level function"
            )
            raise ValueError(f"{cause}, got {fitness_function!r}") from None
        executor = ProcessPoolExecutor(workers, get_context("spawn"))
        try:
            yield partial(_map_genomes, executor, evaluate)
        except BaseException:
            executor.kill_workers()  # a shutdown would wait for the running evaluations
            raise
        executor.shutdown()


def _evaluate_genome(fitness_function: FitnessFunction, genome: Genome) -> float:
    return fitness_function(Network(genome))


def _map_genomes(
    executor: Executor, evaluate: Callable[[Genome], float], genomes: Sequence[Genome]
) -> list[float]:
    return list(executor.map(evaluate, genomes, chunksize=1 + len(genomes) // _MAX_CHUNKS))
