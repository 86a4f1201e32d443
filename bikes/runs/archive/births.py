"""Summarizes a generation: who was selected, each member's parents, and its mutations."""

from collections.abc import Sequence

from msgspec.structs import replace

from bikes.genetics.genes import list_links
from bikes.genetics.mutations import Mutations, ParentGenes, blend_genomes, find_mutations
from bikes.layered import LayeredGenome, LayeredState
from bikes.neat.selection import compute_parent_shares
from bikes.runs.archive.records import GenerationSummary, Member, Parent
from bikes.scenes.base import AnyGenome
from bikes.scenes.registry import SCENES
from bikes.training.events import CandidateBatch, ScoredBatch

type ParentSet = tuple[Parent, ...]


def get_shares(scored: ScoredBatch) -> Sequence[float]:
    """Return each genome's share of the genes that `scored` passes on."""
    settings = scored.batch.settings
    if not isinstance(scored.batch.genomes[0], LayeredGenome):
        return compute_parent_shares(scored.fitness, settings.neat)
    weights = settings.layered.compute_shares(len(scored.fitness))
    shares = dict(zip(_rank_indices(scored.fitness), weights, strict=False))
    return [shares.get(index, 0.0) / sum(weights) for index in range(len(scored.fitness))]


def summarize_generation(
    batches: Sequence[ScoredBatch],
    previous: GenerationSummary | None,
    layered_state: LayeredState | None,
    record: float,
) -> GenerationSummary:
    """Return the summary of `batches`, which follow the generation `previous`, if it is recorded.

    `layered_state` is the state from which layered genomes were sampled, and `record` is the best
    progress of the earlier generations.
    """
    generation, settings, course, *_ = batches[0].batch
    parents, genes = (previous.next_parents, previous.next_genes) if previous else ((), None)
    order = _rank_indices([value for scored in batches for value in scored.fitness])
    ranks = {index: rank for rank, index in enumerate(order)}
    members: list[Member] = []
    parent_sets: list[ParentSet] = []
    for scored in batches:
        batch, shares, offset = scored.batch, get_shares(scored), len(members)
        if layered_state:
            parent_sets, mutations = _trace_layered_births(batch, layered_state, parents)
        else:
            parent_sets.append(parents)
            mutations = [Mutations()] * len(shares)
            mutations = find_mutations(genes, batch.genomes) if genes else mutations
            # A small batch of steady breeding lacks most of the population's topologies.
            genes = blend_genomes(
                batch.genomes, shares, genes.topologies if genes and offset else ()
            )
        for i, (species_id, result) in enumerate(
            zip(batch.species_ids, scored.results, strict=True)
        ):
            parent_set = species_id - 1 if layered_state else len(parent_sets) - 1
            values = species_id, round(result.progress, 3), ranks[offset + i], round(shares[i], 4)
            members.append(Member(*values, parent_set, mutations[i]))
        ranked = [i for i in _rank_indices(scored.fitness) if shares[i]]
        parents = tuple(Parent(generation, offset + i, round(shares[i], 4)) for i in ranked)
    genomes = [genome for scored in batches for genome in scored.batch.genomes]
    if not layered_state:
        _mark_survivors(members, parent_sets, genomes, previous)
    pack_size = min(len(members), settings.population)
    best_index = max(range(pack_size), key=lambda i: (members[i].progress, -members[i].rank))
    return GenerationSummary(
        generation=generation,
        rules=SCENES[settings.scene].rules_version,
        course=course,
        record=record,
        members=tuple(members),
        pack_size=pack_size,
        parent_sets=tuple(tuple(sorted(each, key=lambda p: -p.share)) for each in parent_sets),
        best_index=best_index,
        best_genome=genomes[best_index],
        next_parents=parents,
        next_genes=genes,
    )


def _mark_survivors(
    members: list[Member],
    parent_sets: list[ParentSet],
    genomes: Sequence[AnyGenome],
    previous: GenerationSummary | None,
) -> None:
    """Link each of `members` whose genome `previous` also scored to its entry there, in place."""
    earlier = (
        {
            member.weights_hash: Parent(previous.generation, index, 1.0)
            for index, member in enumerate(previous.members)
        }
        if previous
        else {}
    )
    for index, genome in enumerate(genomes):
        member = replace(members[index], weights_hash=hash(genome.weights))
        if parent := earlier.get(member.weights_hash):
            member = replace(
                member, parent_set=len(parent_sets), mutations=Mutations(), is_survivor=True
            )
            parent_sets.append((parent,))
        members[index] = member


def _trace_layered_births(
    batch: CandidateBatch, state: LayeredState, parents: ParentSet
) -> tuple[list[ParentSet], list[Mutations]]:
    """Return the parents of each family, and each genome's mutations."""
    mutations = [Mutations()] * len(batch.genomes)
    if not state.parents:
        return [()], mutations
    parent_sets, links = [], list_links(state.parents[0])
    for family, shares in enumerate(batch.settings.layered.list_families(len(state.parents)), 1):
        known = [rank for rank in shares if len(parents) == len(state.parents)]
        parent_sets.append(tuple(parents[rank]._replace(share=shares[rank]) for rank in known))
        genomes = [state.parents[rank] for rank in shares]
        genes = ParentGenes((links,), links, genomes[0].weights)
        if len(shares) > 1:
            genes = blend_genomes(genomes, list(shares.values()))
        indices = [i for i, species_id in enumerate(batch.species_ids) if species_id == family]
        found = find_mutations(genes, [batch.genomes[index] for index in indices])
        for index, each in zip(indices, found, strict=True):
            mutations[index] = each
    return parent_sets, mutations


def _rank_indices(fitness: Sequence[float]) -> list[int]:
    return sorted(range(len(fitness)), key=lambda index: -fitness[index])
