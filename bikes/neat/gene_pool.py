"""The genes of all species, aligned by history, and the distribution of their values."""

from collections.abc import Iterable, Sequence
from itertools import chain

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from bikes.neat.activation import ACTIVATION, ActivationName
from bikes.neat.centring import centre_genes, uncentre_weights
from bikes.neat.distribution import Distribution
from bikes.neat.genome import BIAS, FIRST_HIDDEN, Floats, Genes, Genome, Link, Topology
from bikes.neat.settings import NeatSettings
from bikes.neat.whitening import Rows, compute_transform

_MAX_STEP = 1 / 12  # of `max_weight`
# With `averaging`, scores are taken to be noisy, so the search must settle over time.
_COOLING = 0.1  # the exponent by which the learning rate falls with the generations


class GenePool(Struct):
    """`distribution` has the traits first, and then a centred weight for each of `links`."""

    inputs: int
    outputs: int
    trait_count: int
    neutral_input: float  # by which the weights are centred
    distribution: Distribution
    links: list[Link] = []
    activation: ActivationName = ACTIVATION
    input_sample: Rows = []  # by which the steps are whitened

    @classmethod
    def from_parents(
        cls, parents: Sequence[Genome], shares: Floats, settings: NeatSettings
    ) -> GenePool:
        """Return a pool whose genes are the means, by `shares`, of the parents that have them."""
        first, distribution = parents[0], Distribution(settings.initial_weight)
        pool = cls(
            first.inputs, first.outputs, len(first.traits), settings.neutral_input, distribution
        )
        pool.activation = first.activation
        distribution.select_genes([None] * pool.trait_count)
        pool.set_links(chain.from_iterable(map(pool.get_genes, parents)))
        values = pool.align_genomes(parents)
        mean = shares @ np.nan_to_num(values) / (shares @ np.isfinite(values))
        distribution.mean = pool._limit_values(mean, settings).tolist()
        distribution.average = list(distribution.mean)
        return pool

    def set_links(self, links: Iterable[Link]) -> None:
        """Keep only `links`. New ones have the weight 0."""
        columns, expected = self.get_columns(), dict.fromkeys(links)
        ordered = [link for link in self.links if link in expected]
        ordered += [link for link in expected if link not in columns]
        if ordered != self.links:
            self.distribution.select_genes([*range(self.trait_count), *map(columns.get, ordered)])
            self.links = ordered

    def get_columns(self) -> dict[Link, int]:
        """Return the index of each link in the distribution."""
        return {link: index for index, link in enumerate(self.links, self.trait_count)}

    def get_genes(self, genome: Genome) -> Genes:
        """Return the centred weights of `genome`, by link."""
        return dict(zip(*centre_genes(genome, self.neutral_input), strict=True))

    def compute_scales(self, settings: NeatSettings) -> Floats:
        """Return the σ of each gene per unit of step, before the covariance applies."""
        scales = [settings.trait_step / settings.initial_weight] * self.trait_count
        scales += [compute_link_scale(link, settings) for link in self.links]
        return np.array(scales)

    def compute_basis(self, settings: NeatSettings) -> Floats:
        """Return the whitening of the correlated genes' steps."""
        size, start = len(self.distribution.covariance), self.trait_count
        basis = np.eye(size)
        if not (settings.whitening and self.input_sample and size > start):
            return basis
        weights = self.distribution.mean[start:]
        genome = self.create_genome(tuple(self.links), weights, np.zeros(0))
        basis[start:, start:] = compute_transform(
            genome, self.input_sample, size - start, settings.whitening
        )
        return basis

    def align_genomes(self, genomes: Sequence[Genome]) -> Floats:
        """Return a row of values per genome, with NaN for each gene that it lacks."""
        columns, width = self.get_columns(), len(self.distribution.mean)
        values = np.full((len(genomes), width + 1), np.nan)  # the last column takes unknown links
        indices: dict[Topology, NDArray[np.int_]] = {}
        for row, genome in zip(values, genomes, strict=True):
            links, weights = centre_genes(genome, self.neutral_input)
            if links not in indices:
                link_columns = [columns.get(link, width) for link in links]
                indices[links] = np.array([*range(self.trait_count), *link_columns])
            row[indices[links]] = genome.traits + weights
        return values[:, :width]

    def create_genome(self, links: Topology, weights: Iterable[float], traits: Floats) -> Genome:
        """Return the genome with the centred `weights`. `traits` are reflected into [0, 1]."""
        # Clipping would concentrate values on the bounds.
        reflected = tuple(1.0 - abs(1.0 - abs(trait) % 2.0) for trait in traits.tolist())
        weights = uncentre_weights(links, weights, self.neutral_input, self.activation)
        return Genome(self.inputs, self.outputs, links, weights, reflected, self.activation)

    def create_average_genome(self, links: Topology) -> Genome:
        """Return the genome with `links`, and each gene's average over recent generations."""
        average, columns = self.distribution.average, self.get_columns()
        traits = np.array(average[: self.trait_count])
        return self.create_genome(links, [average[columns[link]] for link in links], traits)

    def recombine(
        self,
        genomes: Sequence[Genome],
        utilities: Floats,
        generation: int,
        fraction: float,
        settings: NeatSettings,
    ) -> None:
        """Move each gene to its mean over `genomes`, weighted by `utilities`, which sum to 0.

        `fraction` is the share of a generation that `genomes` make up.
        """
        distribution, scales = self.distribution, self.compute_scales(settings)
        mean, is_noisy = np.array(distribution.mean), settings.averaging > 0
        deviations = (self.align_genomes(genomes) - mean) / np.where(scales > 0, scales, np.inf)
        basis = self.compute_basis(settings)
        deviations = distribution.impute_deviations(deviations, basis)
        cooling = (1 + generation / 4) ** -(_COOLING * is_noisy)
        shares = (1 + cooling * settings.learning_rate * utilities) / len(genomes)
        mean += fraction * scales * (shares @ deviations)
        mean = self._limit_values(mean, settings)
        average = np.array(distribution.average)
        average += (mean - average) / max(1.0, settings.averaging * generation / fraction)
        distribution.mean, distribution.average = mean.tolist(), average.tolist()

        distribution.adapt_steps(deviations, basis, utilities, fraction, settings)
        if not utilities.any():  # on a plateau, only larger steps can find a difference
            distribution.step *= 2 ** (fraction * settings.step_rate)
        min_step = max(1e-9, settings.weight_step) * settings.initial_weight
        distribution.step = max(min_step, min(distribution.step, _MAX_STEP * settings.max_weight))

    def _limit_values(self, values: Floats, settings: NeatSettings) -> Floats:
        """Scale down all of a neuron's weights together, which preserves where its sum is 0."""
        traits, weights = np.split(values, [self.trait_count])
        _, neurons = np.unique([target for _, target in self.links], return_inverse=True)
        peaks = np.full(len(weights), settings.max_weight, float)
        np.maximum.at(peaks, neurons, np.abs(weights))
        return np.concatenate([traits.clip(0, 1), weights * (settings.max_weight / peaks[neurons])])


def compute_link_scale(link: Link, settings: NeatSettings) -> float:
    """Return the σ of `link` per unit of step."""
    source, target = link
    scale = settings.bias_step if source == BIAS else 1.0
    return scale * (settings.hidden_step if target >= FIRST_HIDDEN else 1.0)
