"""Genomes, and the identifiers that align their genes.

Neuron 0 is the bias, 1…n are the inputs and -1…-k the outputs. A hidden neuron's id is a hash of
the link that it split, and a link is identified by its two ends, so the same history gives the
same id in every generation, process and run.

The source of a recurrent link is a delayed id, which stands for a hidden or output neuron's value
in the previous step. All links therefore form an acyclic graph, and are genes of the same kind.
"""

from collections import Counter
from functools import lru_cache
from graphlib import CycleError, TopologicalSorter
from operator import index as to_index
from reprlib import repr as format_value

import numpy as np
from msgspec import Struct
from msgspec.structs import force_setattr, replace
from numpy.typing import NDArray

from bikes.neat.activation import ACTIVATION, ACTIVATIONS, ActivationName
from bikes.neat.arguments import to_floats, to_integer

BIAS = 0
FIRST_HIDDEN = 1 << 20
_DELAY_OFFSET = 1 << 52  # over four times any hidden id, and exact as a JSON number
MAX_LINKS = 10_000
MAX_WEIGHT = 1e3  # of centred weights; an uncentred bias may be larger

type Link = tuple[int, int]  # source, target
type Topology = tuple[Link, ...]
type Genes = dict[Link, float]
type Floats = NDArray[np.float64]


# With only numbers inside, it cannot form a reference cycle; gc=False speeds up large populations.
class Genome(Struct, frozen=True, array_like=True, tag="neat", gc=False):
    """A network: counts of `inputs` and `outputs`, and a weight for each link.

    Lists and numpy values are converted. Raises `ValueError` for a field of the wrong form.
    """

    inputs: int
    outputs: int
    links: Topology
    weights: tuple[float, ...]
    traits: tuple[float, ...] = ()  # additional real-valued genes, in [0, 1]
    activation: ActivationName = ACTIVATION  # of every hidden and output neuron

    def __post_init__(self) -> None:
        if type(self.inputs) is not int or type(self.outputs) is not int:
            force_setattr(self, "inputs", to_integer("inputs", self.inputs, 1))
            force_setattr(self, "outputs", to_integer("outputs", self.outputs, 1))
        try:
            force_setattr(self, "links", _to_topology(self.links))
        except TypeError:  # lists and arrays cannot be cache keys
            force_setattr(self, "links", _to_topology.__wrapped__(self.links))
        force_setattr(self, "weights", to_floats("weights", self.weights))
        if type(self.traits) is not tuple or self.traits:
            force_setattr(self, "traits", to_floats("traits", self.traits))
        if self.activation not in ACTIVATIONS:
            names = ", ".join(ACTIVATIONS)
            raise ValueError(f"activation must be one of {names}, got {self.activation!r}")
        if (count := len(self.links)) != len(self.weights):
            raise ValueError(
                f"weights must have {count} values, one per link, got {len(self.weights)}"
            )

    @property
    def output_neurons(self) -> range:
        return range(-1, -self.outputs - 1, -1)

    @property
    def recurrent_links(self) -> Topology:
        """The links that carry their source's value from the previous step, by undelayed ids."""
        return tuple((to_undelayed(s), target) for s, target in self.links if is_delayed(s))

    @property
    def hidden(self) -> list[int]:
        """The hidden neurons, in topological order."""
        return [neuron for neuron in sort_topologically(self.links) if neuron >= FIRST_HIDDEN]

    @property
    def hidden_count(self) -> int:
        return len({target for _, target in self.links if target >= FIRST_HIDDEN})

    @property
    def depths(self) -> dict[int, int]:
        """The number of links on the longest path to each hidden and output neuron."""
        depths = dict.fromkeys(sort_topologically(self.links), 1)
        indices = {neuron: index for index, neuron in enumerate(depths)}
        for source, target in sorted(self.links, key=lambda link: indices[link[1]]):
            depths[target] = max(depths[target], depths.get(source, 0) + 1)
        return depths


def to_delayed(neuron: int) -> int:
    """Return the source id that stands for the previous value of `neuron`."""
    return neuron - _DELAY_OFFSET


def is_delayed(source: int) -> bool:
    """Return whether `source` is the source of a recurrent link."""
    return source < -_DELAY_OFFSET // 2


def to_undelayed(source: int) -> int:
    """Return the neuron whose current or previous value `source` stands for."""
    return source + _DELAY_OFFSET if is_delayed(source) else source


@lru_cache(maxsize=128)
def list_state_neurons(links: Topology) -> tuple[int, ...]:
    """Return the neurons that recurrent `links` read, in the order of a network's state."""
    return tuple(sorted({to_undelayed(source) for source, _ in links if is_delayed(source)}))


def add_inputs(genome: Genome, input_count: int) -> Genome:
    """Return `genome` with at least `input_count` inputs. New ones are linked with weight 0."""
    sources = range(genome.inputs + 1, input_count + 1)
    added = tuple((source, target) for target in genome.output_neurons for source in sources)
    links, weights = genome.links + added, genome.weights + (0.0,) * len(added)
    return replace(genome, inputs=genome.inputs + len(sources), links=links, weights=weights)


@lru_cache(maxsize=128)
def _to_topology(links: Topology) -> Topology:
    try:
        topology = tuple([(to_index(source), to_index(target)) for source, target in links])
    except TypeError, ValueError:
        raise ValueError(f"links must be pairs of integers, got {format_value(links)}") from None
    if len(topology) > MAX_LINKS:
        raise ValueError(f"links must have <= {MAX_LINKS} items, got {len(topology)}")
    return topology


@lru_cache(maxsize=128)
def validate_topology(inputs: int, outputs: int, links: Topology) -> None:
    """Raise `ValueError` unless `links` are distinct, acyclic and between existing neurons."""
    validate_links(inputs, outputs, links)
    sort_topologically(links)


def validate_links(inputs: int, outputs: int, links: Topology) -> None:
    """Like `validate_topology`, but allow cycles."""
    computed = {target for _, target in links}.union(range(-outputs, 0))
    for link, count in Counter(links).items():
        if count > 1:
            raise ValueError(f"links must be distinct, got {link} {count} times")
        source, target = link
        if is_delayed(source):
            is_valid = to_undelayed(source) in computed
        else:
            is_valid = -outputs <= source <= inputs or source >= FIRST_HIDDEN
        if not is_valid or not (-outputs <= target < 0 or target >= FIRST_HIDDEN):
            raise ValueError(f"links: {link} is invalid with inputs={inputs}, outputs={outputs}")


@lru_cache(maxsize=128)
def sort_topologically(links: Topology) -> tuple[int, ...]:
    """Return hidden and output neurons, each after its sources. Raises `ValueError` on a cycle."""
    sorter: TopologicalSorter[int] = TopologicalSorter()
    for source, target in sorted(links):
        sorter.add(target, source)
    try:
        order = sorter.static_order()
        return tuple(n for n in order if not (BIAS <= n < FIRST_HIDDEN or is_delayed(n)))
    except CycleError:
        raise ValueError("the connections form a cycle") from None
