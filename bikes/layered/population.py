"""An evolution strategy for layered networks, with the same interface as `neat.Population`."""

from collections.abc import Iterable, Sequence
from typing import Annotated, Literal

import numpy as np
from msgspec import Meta, Struct

from bikes.layered.network import LayeredGenome, count_weights

LayerSize = Annotated[int, Meta(ge=1, le=64)]
LayerSizes = tuple[LayerSize, LayerSize]


class LayeredSettings(Struct, frozen=True, forbid_unknown_fields=True):
    hidden: Annotated[LayerSizes, Meta(description="neurons in each hidden layer")] = (8, 8)
    method: Annotated[
        Literal["top", "crossover"],
        Meta(description="the best parents share the children, or the best two are crossed"),
    ] = "top"
    parents: Annotated[int, Meta(ge=1, le=1000, description="how many breed, with `top`")] = 3
    crossover_share: Annotated[
        float, Meta(ge=0, le=1, description="chance that a weight comes from the better parent")
    ] = 0.5
    initial_weight: Annotated[float, Meta(gt=0, le=100, description="σ of first weights")] = 0.5
    weight_step: Annotated[float, Meta(ge=0, le=100, description="σ of mutation")] = 0.2

    def count_parents(self, size: int) -> int:
        """Return how many of `size` genomes are selected."""
        return min(size, 2 if self.method == "crossover" else self.parents)

    def compute_shares(self, size: int) -> list[float]:
        """Return the share of the next generation's genes that each selected genome supplies."""
        families = self.list_families(count := self.count_parents(size))
        return [
            sum(each.get(rank, 0.0) for each in families) / len(families) for rank in range(count)
        ]

    def list_families(self, parent_count: int) -> list[dict[int, float]]:
        """For each species id from 1, return its parents' expected shares, by their rank."""
        if self.method == "crossover" and parent_count > 1:
            return [{0: self.crossover_share, parent_count - 1: 1 - self.crossover_share}]
        return [{rank: 1.0} for rank in range(parent_count)]


class LayeredState(Struct, tag="layered"):
    generation: int = 0  # completed generations
    parents: list[LayeredGenome] = []  # best first

    @property
    def genomes(self) -> list[LayeredGenome]:
        return self.parents


class LayeredPopulation:
    """`size` genomes per generation, descended from `initial_genomes` if there are any."""

    def __init__(
        self,
        inputs: int,
        outputs: int,
        seed: int,
        settings: LayeredSettings,
        size: int,
        initial_genomes: Sequence[LayeredGenome] = (),
    ) -> None:
        self.settings, self.size = settings, size
        self.state = LayeredState(parents=list(initial_genomes))
        self.species_ids: list[int] = []  # there are no species, so these identify parents
        self._sizes = inputs, *settings.hidden, outputs
        self._seed = seed
        self._pending: list[LayeredGenome] = []

    @property
    def generation(self) -> int:
        return self.state.generation

    @property
    def favourite(self) -> LayeredGenome:
        return self.state.parents[0]

    def ask(self, litter: int = 1) -> list[LayeredGenome]:
        """Return a whole generation, whatever `litter` is."""
        settings, parents = self.settings, self.state.parents
        rng = np.random.default_rng([self._seed, self.generation])
        parent_weights = np.array([parent.weights for parent in parents])
        shape = self.size, count_weights(self._sizes)
        parent_indices = np.zeros(self.size, int)
        if not parents:
            weights = rng.normal(0.0, settings.initial_weight, shape)
        elif settings.method == "crossover":
            is_from_best = rng.random(shape) < settings.crossover_share
            crossed = np.where(is_from_best, parent_weights[0], parent_weights[-1])
            weights = rng.normal(crossed, settings.weight_step)
        else:
            parent_indices = np.arange(self.size) % len(parents)
            weights = rng.normal(parent_weights[parent_indices], settings.weight_step)
        self._pending = [LayeredGenome(self._sizes, tuple(row)) for row in weights.tolist()]
        self.species_ids = (parent_indices + 1).tolist()
        return list(self._pending)

    def tell(self, scores: Iterable[float]) -> None:
        """Select the next parents by `scores`, one for each genome of the last `ask`."""
        ranked = sorted(zip(scores, self._pending, strict=True), key=lambda pair: -pair[0])
        count = self.settings.count_parents(self.size)
        self.state = LayeredState(self.generation + 1, [genome for _, genome in ranked[:count]])
        self._pending = []

    def expire_scores(self) -> None:
        """Do nothing, as no score is kept across generations."""
