"""Structural mutations of centred genes. One that cannot apply returns its `genes` unchanged."""

from collections.abc import Iterable, Sequence
from hashlib import blake2b

from numpy.random import Generator

from bikes.neat.activation import ACTIVATION, ACTIVATIONS, ActivationName
from bikes.neat.genome import (
    BIAS,
    FIRST_HIDDEN,
    MAX_LINKS,
    Genes,
    Link,
    Topology,
    is_delayed,
    to_delayed,
    to_undelayed,
)

_MAX_ATTEMPTS = 8
_SPLIT_CANDIDATES = 3


def choose_new_link(
    genes: Genes, input_count: int, is_recurrent: bool, rng: Generator
) -> Link | None:
    """Return a random link that `genes` lack and that forms no cycle, if one is found."""
    targets = [target for source, target in genes if source == BIAS]
    sources = [*range(1, input_count + 1), *(neuron for neuron in targets if neuron > 0)]
    if is_recurrent:
        sources += map(to_delayed, targets)
    if len(genes) >= MAX_LINKS or (len(targets) == 1 and len(genes) > len(sources)):
        return None
    for u, v in rng.random((_MAX_ATTEMPTS, 2)).tolist():
        link = sources[int(u * len(sources))], targets[int(v * len(targets))]
        if link not in genes and not forms_cycle(genes, link):
            return link
    return None


def forms_cycle(links: Iterable[Link], link: Link) -> bool:
    """Return whether adding `link` to `links` would form a cycle."""
    source, target = link
    return source >= FIRST_HIDDEN and source in _find_reachable(links, [target])


def remove_link(genes: Genes, candidates: Sequence[Link], rng: Generator) -> Genes:
    """Remove a random non-bias link of `candidates`, then prune."""
    if not (links := [link for link in candidates if link[0] != BIAS]):
        return genes
    removed = links[int(rng.random() * len(links))]
    return {link: genes[link] for link in prune_links(link for link in genes if link != removed)}


def prune_links(links: Iterable[Link]) -> Topology:
    """Return `links` without the hidden neurons that lie on no input-to-output path."""
    links = list(links)
    edges = [(to_undelayed(source), target) for source, target in links]
    neurons = {neuron for edge in edges for neuron in edge}
    forward = _find_reachable(edges, (n for n in neurons if BIAS < n < FIRST_HIDDEN))
    backward = _find_reachable(((t, s) for s, t in edges), (n for n in neurons if n < 0))
    pruned = {neuron for neuron in neurons if neuron >= FIRST_HIDDEN} - (forward & backward)
    return tuple(link for link, edge in zip(links, edges, strict=True) if pruned.isdisjoint(edge))


def add_neuron(genes: Genes, rng: Generator, activation: ActivationName = ACTIVATION) -> Genes:
    """Split a random forward link. Strong links are likelier, as their neuron learns sooner."""
    links = [link for link in genes if link[0] != BIAS and not is_delayed(link[0])]
    if not links or len(genes) + 2 > MAX_LINKS:
        return genes
    candidates = [links[int(u * len(links))] for u in rng.random(_SPLIT_CANDIDATES).tolist()]
    link = max(candidates, key=lambda link: abs(genes[link]))
    return (
        genes if (BIAS, compute_neuron_id(link)) in genes else split_link(genes, link, activation)
    )


def split_link(genes: Genes, link: Link, activation: ActivationName = ACTIVATION) -> Genes:
    """Replace `link` by a neuron that approximately preserves its function."""
    (source, target), neuron = link, compute_neuron_id(link)
    mutated = genes | {
        (BIAS, neuron): 0.0,
        (source, neuron): ACTIVATIONS[activation].identity_weight,
    }
    mutated[neuron, target] = mutated.pop(link)
    return mutated


def compute_neuron_id(link: Link) -> int:
    """Return the id of the hidden neuron that splits `link`."""
    return FIRST_HIDDEN + int.from_bytes(blake2b(b"%d>%d" % link, digest_size=6).digest())


def _find_reachable(links: Iterable[Link], roots: Iterable[int]) -> set[int]:
    """Return `roots` and all of their descendants."""
    targets: dict[int, list[int]] = {}
    for source, target in links:
        targets.setdefault(source, []).append(target)
    visited, stack = set(), list(roots)
    while stack:
        visited.add(neuron := stack.pop())
        stack += targets.pop(neuron, ())
    return visited
