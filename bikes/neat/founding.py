"""The first generation: from the minimal genome, or from genomes that the caller supplies."""

from collections.abc import Sequence

import numpy as np
from msgspec.structs import replace
from numpy.random import Generator

from bikes.neat import innovation
from bikes.neat.breeding import breed_batch, saturate_genomes
from bikes.neat.gene_pool import GenePool
from bikes.neat.genome import Genome, validate_topology
from bikes.neat.settings import NeatSettings
from bikes.neat.species import Member, Species
from bikes.neat.state import PendingBatch, PopulationState


def validate_initial_genome(genome: Genome, minimal: Genome) -> None:
    """Raise `ValueError` unless `genome` is valid, and has the interface of `minimal`."""
    if not (isinstance(genome, Genome) and genome.links):
        raise ValueError(f"initial_genomes must be NEAT genomes with links, got {genome!r:.80}")
    actual, expected = ((g.inputs, g.outputs, len(g.traits)) for g in (genome, minimal))
    if actual != expected:
        counts = f"(inputs, outputs, traits) counts {expected}"
        raise ValueError(f"initial_genomes must have {counts}, got {actual}")
    if genome.activation != minimal.activation:
        name = f"settings.activation, {minimal.activation!r}"
        raise ValueError(f"initial_genomes must have {name}, got {genome.activation!r}")
    validate_topology(genome.inputs, genome.outputs, genome.links)


def sample_first_batch(
    state: PopulationState, minimal: Genome, size: int, settings: NeatSettings, rng: Generator
) -> PendingBatch:
    """Initialize `state`, and return `size` random genomes with the topology of `minimal`."""
    _create_species(state, [minimal], settings)
    batch = breed_batch(state, [size], replace(settings, crossover=1.0), rng)
    return replace(batch, genomes=saturate_genomes(batch.heritable, settings, rng))


def extend_initial_genomes(
    state: PopulationState, genomes: list[Genome], size: int, settings: NeatSettings, rng: Generator
) -> PendingBatch:
    """Initialize `state`, and return `genomes` followed by their children, `size` in all."""
    species_ids = _create_species(state, genomes, settings)
    indices = np.arange(size - len(genomes)) % len(state.species)
    counts = np.bincount(indices, minlength=len(state.species)).tolist()
    # Unrelated genomes may blend badly, so half of the children follow one of them.
    crossover = settings.crossover / min(2, len(genomes))
    children = breed_batch(state, counts, replace(settings, parents=1.0, crossover=crossover), rng)
    genomes = genomes + children.genomes
    return PendingBatch(genomes, genomes, species_ids + children.species_ids)


def _create_species(
    state: PopulationState, genomes: Sequence[Genome], settings: NeatSettings
) -> list[int]:
    """Create the pool, and a species per set of hidden neurons. Return each genome's species id."""
    state.pool = pool = GenePool.from_parents(genomes, np.ones(len(genomes)), settings)
    by_neurons: dict[frozenset[int], Species] = {}
    species_ids = []
    for genome in genomes:
        if (neurons := frozenset(genome.hidden)) not in by_neurons:
            by_neurons[neurons] = state.add_species(tuple(pool.get_genes(genome)))
        by_neurons[neurons].members.append(Member(0.0, genome))
        species_ids.append(by_neurons[neurons].id)
    innovation.update_links(pool, state.species)
    return species_ids
