"""Finds a child's mutations, by comparing it with the genomes that it was bred from."""

from collections import Counter
from collections.abc import Sequence

import numpy as np
from msgspec import Struct

from bikes.genetics.genes import Gene, list_hidden_neurons, list_links
from bikes.neat.genome import BIAS, Floats, Link, Topology
from bikes.scenes.base import AnyGenome

CHANGED_LINK_COUNT = 3  # every weight mutates, so only the largest changes are kept


class Mutations(Struct, frozen=True, array_like=True):
    """The links in which a child differs from its parents."""

    added: tuple[Link, ...] = ()
    lost: tuple[Link, ...] = ()
    changed: tuple[Link, ...] = ()  # the largest change first

    @property
    def added_genes(self) -> list[Gene]:
        return _group_links(self.added)

    @property
    def lost_genes(self) -> list[Gene]:
        return _group_links(self.lost)


class ParentGenes(Struct, frozen=True, array_like=True):
    """What a child can inherit from a batch of genomes."""

    topologies: tuple[Topology, ...]  # that were selected, or that several genomes have
    links: Topology
    weights: tuple[float, ...]  # by link, the mean of the parents that have it


def blend_genomes(
    genomes: Sequence[AnyGenome], shares: Sequence[float], other_topologies: Sequence[Topology] = ()
) -> ParentGenes:
    """Return the genes that `genomes` pass on, each in proportion to its item of `shares`.

    Children may also inherit any of `other_topologies`.
    """
    totals: dict[Link, tuple[float, float]] = {}
    counts = Counter(map(list_links, genomes))
    for genome, share in zip(genomes, shares, strict=True):
        if share:
            counts[list_links(genome)] += 1
            for link, weight in zip(list_links(genome), genome.weights, strict=True):
                total, total_share = totals.get(link, (0.0, 0.0))
                totals[link] = total + share * weight, total_share + share
    established = (links for links, count in counts.items() if count > 1)
    topologies = tuple(dict.fromkeys([*other_topologies, *established]))
    return ParentGenes(topologies, tuple(totals), tuple(a / b for a, b in totals.values()))


def find_mutations(parents: ParentGenes, children: Sequence[AnyGenome]) -> list[Mutations]:
    """Return the mutations of each of `children`. Losses are from the most similar topology."""
    topologies = list(map(set, parents.topologies))
    inherited = set[Link]().union(*topologies)
    means = dict(zip(parents.links, parents.weights, strict=True))
    groups: dict[int, list[int]] = {}  # equal topologies are usually one object, and slow to hash
    for index, child in enumerate(children):
        groups.setdefault(id(list_links(child)), []).append(index)
    mutations = [Mutations()] * len(children)
    for indices in groups.values():
        present = set(links := list_links(children[indices[0]]))
        nearest = min(topologies, key=lambda topology: len(topology ^ present), default=present)
        added, lost = tuple(sorted(present - inherited)), tuple(sorted(nearest - present))
        # A bias offsets the changes of its neuron's other weights, so it would always lead.
        expected = [np.nan if link[0] == BIAS else means.get(link, np.nan) for link in links]
        changes = np.abs(np.array([children[index].weights for index in indices]) - expected)
        for index, columns in zip(indices, _find_largest_columns(changes), strict=True):
            mutations[index] = Mutations(added, lost, tuple([links[each] for each in columns]))
    return mutations


def _find_largest_columns(changes: Floats) -> list[list[int]]:
    """Return each row's largest columns, other than those that are NaN or rounding errors."""
    remaining, rows, ranks = np.fmax(changes, 0.0), np.arange(len(changes)), []
    for _ in range(CHANGED_LINK_COUNT):  # several times as fast as sorting
        columns = remaining.argmax(axis=1)
        ranks.append(np.where(remaining[rows, columns] > 1e-9, columns, -1))
        remaining[rows, columns] = 0.0
    return [[column for column in row if column >= 0] for row in np.transpose(ranks).tolist()]


def _group_links(links: Sequence[Link]) -> list[Gene]:
    """Return the neurons that `links` define, then those of `links` that belong to none."""
    neurons = list_hidden_neurons(links)
    return [*neurons, *(link for link in links if not set(link) & set(neurons))]
