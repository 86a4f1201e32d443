"""Children from the gene pool: crossover, then mutation of weights and topology."""

from collections.abc import Iterable, Sequence

import numpy as np
from msgspec.structs import replace
from numpy.random import Generator

from bikes.neat import mutation
from bikes.neat.centring import centre_genes, uncentre_weights
from bikes.neat.gene_pool import GenePool, compute_link_scale
from bikes.neat.genome import BIAS, Genes, Genome, to_delayed
from bikes.neat.selection import select_parents
from bikes.neat.settings import NeatSettings
from bikes.neat.species import Species
from bikes.neat.state import PendingBatch, PopulationState

_SATURATED_BIAS = 2.5, 6.0  # its magnitude: outputs of 0.96 to 0.98, or their opposites
_WEAK_WEIGHT = 0.5  # σ of its mutation; a link below it may be removed


def create_minimal_genome(
    inputs: int, outputs: int, traits: tuple[float, ...], settings: NeatSettings
) -> Genome:
    """Return the genome from which a first generation descends. All of its weights are 0.

    Each output has a bias. Unless the start is sparse, it also reads every input and, if
    `settings` are recurrent, its own previous value.
    """
    targets, is_dense = range(-1, -outputs - 1, -1), not settings.sparse_start
    links = tuple((s, target) for target in targets for s in range(BIAS, is_dense * inputs + 1))
    if is_dense and settings.recurrent:
        links += tuple((to_delayed(target), target) for target in targets)
    return Genome(inputs, outputs, links, (0.0,) * len(links), traits, settings.activation)


def breed_batch(
    state: PopulationState, counts: Sequence[int], settings: NeatSettings, rng: Generator
) -> PendingBatch:
    """Return `counts[i]` children of each `state.species[i]`, in order."""
    if state.generation < settings.speciation_delay:  # the first weights are mostly noise
        settings = replace(settings, add_neuron=0.0, remove_link=0.0)
    genomes = _create_offspring(state.get_pool(settings), state.species, counts, settings, rng)
    species_ids = np.repeat([species.id for species in state.species], counts).tolist()
    return PendingBatch(genomes, genomes, species_ids)


def _create_offspring(
    pool: GenePool,
    species: Sequence[Species],
    counts: Sequence[int],
    settings: NeatSettings,
    rng: Generator,
) -> list[Genome]:
    columns, distribution = pool.get_columns(), pool.distribution
    deviations = distribution.sample_deviations(counts, pool.compute_basis(settings), rng)
    steps = pool.compute_scales(settings) * deviations
    probabilities = settings.add_neuron, settings.add_link, settings.remove_link
    offspring = []
    for one, rows in zip(species, np.split(steps, np.cumsum(counts)[:-1]), strict=True):
        starts = np.tile(distribution.mean, (len(rows), 1))
        if (clones := np.flatnonzero(rng.random(len(rows)) >= settings.crossover)).size:
            members = select_parents(one.members or species[0].members, settings)
            parents = [member.genome for member in members]
            values = pool.align_genomes([parents[i] for i in rng.choice(len(parents), len(clones))])
            starts[clones] = np.where(np.isnan(values), starts[clones], values)
        children = (starts + rows).clip(-settings.max_weight, settings.max_weight)
        weight_rows = children[:, [columns[link] for link in one.links]].tolist()
        mutations = (rng.random((len(rows), 3)) < probabilities).tolist()
        weights: Iterable[float]
        for row, weights, flags in zip(children, weight_rows, mutations, strict=True):
            links = one.links
            if any(flags):
                genes = dict(zip(links, weights, strict=True))
                genes = _mutate_topology(genes, flags, pool, settings, rng)
                links, weights = tuple(genes), genes.values()
            offspring.append(pool.create_genome(links, weights, row[: pool.trait_count]))
    return offspring


def _mutate_topology(
    genes: Genes, flags: list[bool], pool: GenePool, settings: NeatSettings, rng: Generator
) -> Genes:
    adds_neuron, adds_link, removes_link = flags
    step, average = pool.distribution.step, pool.distribution.average
    if removes_link:
        weak = [
            link
            for link, column in pool.get_columns().items()
            if link in genes
            and abs(average[column]) < _WEAK_WEIGHT * step * compute_link_scale(link, settings)
        ]
        genes = mutation.remove_link(genes, weak, rng)
    if adds_link and (
        link := mutation.choose_new_link(genes, pool.inputs, settings.recurrent, rng)
    ):
        genes = genes | {link: rng.normal(0.0, step * compute_link_scale(link, settings))}
    return mutation.add_neuron(genes, rng, pool.activation) if adds_neuron else genes


def saturate_genomes(
    genomes: Sequence[Genome], settings: NeatSettings, rng: Generator
) -> list[Genome]:
    """Give the share `saturated_start` of mirrored `genomes` a bias that saturates the output."""
    saturated, pair_count = list(genomes), -(-len(genomes) // 2)
    for first in range(pair_count - round(settings.saturated_start * pair_count), pair_count):
        magnitude = rng.uniform(*_SATURATED_BIAS)
        for index in range(first, len(genomes), pair_count):
            links, weights = centre_genes(genomes[index], settings.neutral_input)
            is_bias = [source == BIAS and target < 0 for source, target in links]
            values = np.where(is_bias, np.copysign(magnitude, weights), weights).tolist()
            values = uncentre_weights(links, values, settings.neutral_input, settings.activation)
            saturated[index] = replace(genomes[index], weights=values)
    return saturated
