"""How the structural mutations of selected genomes enter the gene pool."""

from collections.abc import Sequence
from itertools import chain

from numpy.random import Generator

from bikes.neat import mutation
from bikes.neat.gene_pool import GenePool
from bikes.neat.genome import BIAS, MAX_LINKS, Genome, Link, Topology, to_undelayed
from bikes.neat.species import Species

_DENSE_SCALE = 2.0  # the σ of a dense neuron's first input weights, per unit of step
_DENSE_BIAS_SCALE = 1.0


def adopt_links(
    pool: GenePool, species: Sequence[Species], parent: Genome, inherited: Topology, share: float
) -> None:
    """Pass on the link that `parent` added to or removed from `inherited`, to every species.

    A new link starts at `share` of its weight in `parent`, since all other parents have 0.
    """
    if _find_new_neurons(parent, inherited):
        return
    genes = pool.get_genes(parent)
    if removed := {link for link in inherited if link not in genes and link[0] != BIAS}:
        for one in species:
            one.links = mutation.prune_links(link for link in one.links if link not in removed)
        update_links(pool, species)
    for link in [link for link in genes if link not in inherited and link not in pool.links]:
        if len(pool.links) < MAX_LINKS and not mutation.forms_cycle(pool.links, link):
            for one in species:
                if all(
                    end <= pool.inputs or (BIAS, end) in one.links
                    for end in map(to_undelayed, link)
                ):
                    one.links += (link,)
            update_links(pool, species)
            if (column := pool.get_columns().get(link)) is not None:
                pool.distribution.mean[column] = share * genes[link]


def find_split_link(pool: GenePool, parent: Genome, links: Topology) -> Link | None:
    """Return the link among `links` that `parent` has split with a neuron new to `pool`."""
    neurons = _find_new_neurons(parent, tuple(pool.links))
    candidates = (link for link in links if mutation.compute_neuron_id(link) in neurons)
    return next(candidates, None) if neurons and len(pool.links) + 3 <= MAX_LINKS else None


def add_neuron(pool: GenePool, links: Topology, link: Link, rng: Generator) -> Topology:
    """Add to `pool` the neuron that splits `link`, and return `links` with its links.

    It has random weights from every input that `links` read, and an output weight of 0 beside
    `link`, which stays. That preserves the network's function, and gives the output weight a
    gradient even where `link` has the weight 0.
    """
    (source, target), neuron = link, mutation.compute_neuron_id(link)
    inputs = sorted({each for each, _ in links if BIAS < each <= pool.inputs})
    incoming = [(each, neuron) for each in dict.fromkeys([BIAS, source, *inputs])]
    incoming = incoming[: MAX_LINKS - len(pool.links) - 1]
    pool.set_links([*pool.links, *incoming, (neuron, target)])
    distribution, columns = pool.distribution, pool.get_columns()
    for new_link in incoming:
        scale = _DENSE_BIAS_SCALE if new_link[0] == BIAS else _DENSE_SCALE
        column, weight = columns[new_link], rng.normal(0.0, scale * distribution.step)
        distribution.mean[column] = distribution.average[column] = weight
    return (*links, *incoming, (neuron, target))


def update_links(pool: GenePool, species: Sequence[Species]) -> None:
    """Give `pool` exactly the links that any of `species` has."""
    pool.set_links(chain.from_iterable(one.links for one in species))


def _find_new_neurons(genome: Genome, links: Topology) -> set[int]:
    return {target for _, target in genome.links} - {target for _, target in links}
