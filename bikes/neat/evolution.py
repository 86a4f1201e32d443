"""One step of evolution: from scored genomes to the next gene pool and species."""

import math
from collections.abc import Sequence

import numpy as np
from numpy.random import Generator

from bikes.neat import innovation
from bikes.neat.genome import Floats, Genome
from bikes.neat.selection import compute_rank_utilities, compute_score_utilities
from bikes.neat.settings import NeatSettings
from bikes.neat.species import Member, get_species_limit, is_open_to_challenge
from bikes.neat.state import PopulationState


def apply_selection(
    state: PopulationState,
    scored: Sequence[tuple[int, Member]],
    size: int,
    settings: NeatSettings,
    are_offspring: bool,
    rng: Generator,
) -> None:
    """Update `state` from `scored`, members with their species' ids, in a population of `size`.

    If they `are_offspring`, their differences from their species are mutations, and are passed on.
    """
    pool, fraction = state.get_pool(settings), min(1.0, len(scored) / size)
    ids = np.array([species_id for species_id, _ in scored])
    genomes = [member.genome for _, member in scored]
    scores = np.array([member.fitness for _, member in scored])
    if settings.selection == "rank":
        utilities = compute_rank_utilities(scores, settings)
    else:
        utilities, state.score_spread = compute_score_utilities(
            scores, state.score_spread, fraction
        )
    means = {species_id: float(utilities[ids == species_id].mean()) for species_id in ids.tolist()}
    leader, *challengers = state.species
    for one in challengers:
        if one.id in means and leader.id in means:
            one.advantage += fraction * (means[one.id] - means[leader.id])
    # Genomes compete within their species, so a new neuron's early losses harm no gene.
    utilities -= [means[species_id] for species_id in ids.tolist()]
    pool.recombine(
        genomes, utilities, state.generation + 1 - state.restart_generation, fraction, settings
    )
    if are_offspring:
        _inherit_mutations(state, ids.tolist(), genomes, utilities, size, settings, rng)


def _inherit_mutations(
    state: PopulationState,
    species_ids: list[int],
    genomes: list[Genome],
    utilities: Floats,
    size: int,
    settings: NeatSettings,
    rng: Generator,
) -> None:
    pool, leader = state.get_pool(settings), state.species[0]
    inherited = {species.id: species.links for species in state.species}
    order = np.argsort(-utilities, kind="stable")[: math.ceil(len(genomes) * settings.parents)]
    for index in order.tolist():
        parent, links = genomes[index], inherited[species_ids[index]]
        if parent.links != links:
            share = settings.learning_rate * float(utilities[index]) / size
            innovation.adopt_links(pool, state.species, parent, links, share)

    limit = get_species_limit(size, settings)
    if len(state.species) >= max(2, limit) or not is_open_to_challenge(
        leader, state.generation, settings
    ):
        return
    if limit == 1:  # with no shelter, a neuron must be the best at once
        order = order[: int(leader.age >= settings.patience)]
    for index in order.tolist():
        if link := innovation.find_split_link(pool, genomes[index], leader.links):
            species = state.add_species(innovation.add_neuron(pool, leader.links, link, rng))
            if limit == 1:
                state.keep_species([species], settings)
            if len(state.species) >= limit:
                break
