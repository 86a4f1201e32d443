"""Successive halving: all genomes run the first stage, and only the better ones run the next."""

import math
from collections.abc import Callable, Sequence

from bikes.scenes.base import AnyGenome, EpisodeConfig, EpisodeResult, ResultTable
from bikes.training.episodes import Stages
from bikes.training.objective import Objective

type Evaluator = Callable[[Sequence[AnyGenome], Sequence[EpisodeConfig]], ResultTable]


class SuccessiveHalving:
    """One generation's `stages`. The fraction `advance` of each stage enters the next."""

    def __init__(
        self, stages: Stages, advance: float, evaluate: Evaluator, objective: Objective
    ) -> None:
        self.first_results: list[EpisodeResult] = []  # of the first batch on the first course
        self.last_results: list[EpisodeResult] = []  # of the latest batch on the first course
        self._stages, self._advance, self._evaluate = stages, advance, evaluate
        self._objective = objective
        self._thresholds: list[float] = []
        self._scorers: dict[EpisodeConfig, Callable[[EpisodeResult], float]] = {}

    def compute_fitness(self, genomes: Sequence[AnyGenome]) -> list[float]:
        """Return a fitness for each of `genomes`, comparable across calls.

        A course that a genome skips counts as average. The first call sets those averages and
        each stage's fitness threshold; later calls reuse them.
        """
        is_first_call = not self._thresholds
        fitness, survivors = [0.0] * len(genomes), list(range(len(genomes)))
        for stage, courses in enumerate(self._stages):
            rows = self._evaluate([genomes[i] for i in survivors], courses)
            if not stage:
                self.last_results = [row[0] for row in rows]
                self.first_results = self.first_results or self.last_results
            for course, results in zip(courses, zip(*rows, strict=True), strict=False):
                if is_first_call:
                    self._scorers[course] = self._objective.create_scorer(results)
                for i, result in zip(survivors, results, strict=True):
                    fitness[i] += self._scorers[course](result)
            if is_first_call:
                survivors.sort(key=lambda i: -fitness[i])
                del survivors[math.ceil(len(survivors) * self._advance) :]
                self._thresholds.append(fitness[survivors[-1]])
            else:
                survivors = [i for i in survivors if fitness[i] >= self._thresholds[stage]]
        return fitness
