"""Centred genes, in which each bias is its neuron's sum when all of its sources are neutral.

Breeding uses this form. Changing, adding or removing a link then preserves the response to neutral
inputs, where it would otherwise saturate the steep activation.
"""

from collections.abc import Iterable
from functools import lru_cache

from bikes.neat.activation import ACTIVATION, ACTIVATIONS, ActivationName
from bikes.neat.genome import BIAS, FIRST_HIDDEN, Genome, Topology

type Weights = tuple[float, ...]


def centre_genes(genome: Genome, neutral_input: float) -> tuple[Topology, Weights]:
    """Return the links of `genome`, with a bias for every target, and their centred weights."""
    links = _add_missing_biases(genome.links)
    weights = genome.weights + (0.0,) * (len(links) - len(genome.links))
    neutral = ACTIVATIONS[genome.activation].neutral
    return links, _shift_biases(links, weights, neutral_input, neutral)


def uncentre_weights(
    links: Topology,
    weights: Iterable[float],
    neutral_input: float,
    activation: ActivationName = ACTIVATION,
) -> Weights:
    """Invert `centre_genes`."""
    return _shift_biases(links, weights, -neutral_input, -ACTIVATIONS[activation].neutral)


def _shift_biases(
    links: Topology, weights: Iterable[float], input_shift: float, neuron_shift: float
) -> Weights:
    shifted = list(weights)
    for index, bias_index, is_from_input in _index_biases(links):
        shifted[bias_index] += shifted[index] * (input_shift if is_from_input else neuron_shift)
    return tuple(shifted)


@lru_cache(maxsize=128)
def _add_missing_biases(links: Topology) -> Topology:
    return tuple(dict.fromkeys([*links, *((BIAS, target) for _, target in links)]))


@lru_cache(maxsize=128)
def _index_biases(links: Topology) -> list[tuple[int, int, bool]]:
    """For each non-bias link: its index, its target's bias index, and whether an input feeds it."""
    biases = {target: index for index, (source, target) in enumerate(links) if source == BIAS}
    return [(i, biases[t], BIAS < s < FIRST_HIDDEN) for i, (s, t) in enumerate(links) if s != BIAS]
