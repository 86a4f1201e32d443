"""The genes of either kind of genome, and their names.

A layered genome's neurons get ids as in NEAT, so both kinds are a weight for each link.
"""

from collections.abc import Iterable
from functools import cached_property, lru_cache
from itertools import accumulate, pairwise, product

from bikes.layered import LayeredGenome
from bikes.neat.genome import BIAS, FIRST_HIDDEN, Genes, Link, Topology, is_delayed, to_undelayed
from bikes.neat.mutation import compute_neuron_id
from bikes.scenes.base import Agent, AnyGenome
from bikes.scenes.registry import SCENES

type Gene = int | Link  # a hidden neuron, or a link
_LETTERS = "ABCDEFGHJKLMNPQRSTUVWXYZ"  # I and O resemble digits


def list_links(genome: AnyGenome) -> Topology:
    """Return the link of each weight of `genome`, biases included."""
    return _list_layered_links(genome.sizes) if isinstance(genome, LayeredGenome) else genome.links


def get_genes(genome: AnyGenome) -> Genes:
    """Return the weights of `genome` by link."""
    return dict(zip(list_links(genome), genome.weights, strict=True))


def list_hidden_neurons(links: Iterable[Link]) -> list[int]:
    """Return the hidden neurons whose bias is among `links`."""
    return [target for source, target in links if source == BIAS and target >= FIRST_HIDDEN]


@lru_cache(maxsize=8)
def _list_layered_links(sizes: tuple[int, ...]) -> Topology:
    starts = accumulate(sizes[1:-1], initial=FIRST_HIDDEN)
    hidden = [range(start, end) for start, end in pairwise(starts)]
    layers = pairwise([range(1, sizes[0] + 1), *hidden, range(-1, -sizes[-1] - 1, -1)])
    return tuple(link for sources, targets in layers for link in product((BIAS, *sources), targets))


class GeneNames:
    """Names for the genes of `agent`, and for the `other_links` of its relatives.

    A NEAT hidden neuron's code derives from its id, so it is the same in every generation and run.
    """

    def __init__(self, agent: Agent, other_links: Iterable[Link] = ()) -> None:
        scene = SCENES[agent.settings.scene]
        inputs, outputs = scene.get_input_names(agent), scene.output_names
        self._names = dict(enumerate(("bias", *inputs)))
        self._names |= {-index: name for index, name in enumerate(outputs, start=1)}
        self._is_layered = isinstance(agent.genome, LayeredGenome)
        links = *list_links(agent.genome), *other_links
        self._hidden = frozenset(end for link in links for end in link if end >= FIRST_HIDDEN)
        self._counts = len(inputs), len(outputs)

    @cached_property
    def _split_links(self) -> dict[int, Link]:
        return {} if self._is_layered else _find_split_links(*self._counts, self._hidden)

    def format_neuron(self, neuron: int) -> str:
        """Return the name of a sensor or an output, or a hidden neuron's code, such as `K47`."""
        if is_delayed(neuron):
            return f"previous {self.format_neuron(to_undelayed(neuron))}"
        if neuron < FIRST_HIDDEN:
            return self._names.get(neuron, f"sensor {neuron}")
        if self._is_layered:
            return f"h{neuron - FIRST_HIDDEN + 1}"
        letter, number = divmod(neuron % (100 * len(_LETTERS)), 100)
        return f"{_LETTERS[letter]}{number:02}"

    def format_label(self, neuron: int) -> str:
        """Return a hidden neuron's code and the link that it split, as in `K47 (pitch→motor)`."""
        code, link = self.format_neuron(neuron), self._split_links.get(neuron)
        return f"{code} ({'→'.join(map(self.format_neuron, link))})" if link else code

    def format_gene(self, gene: Gene) -> str:
        """Return `gene` as `pitch → motor` or `neuron K47 (pitch→motor)`."""
        if isinstance(gene, int):
            return f"neuron {self.format_label(gene)}"
        return " → ".join(map(self.format_neuron, gene))


@lru_cache(maxsize=32)
def _find_split_links(
    input_count: int, output_count: int, hidden: frozenset[int]
) -> dict[int, Link]:
    """Invert `compute_neuron_id` by search. One end of the link may be a neuron that was pruned."""
    inputs, outputs = range(1, input_count + 1), range(-output_count, 0)
    links = {compute_neuron_id(link): link for link in product(inputs, outputs)}
    for ends in hidden, hidden | links.keys():
        if not hidden <= links.keys():
            candidates = product([*inputs, *ends], [*outputs, *ends])
            links |= {compute_neuron_id(link): link for link in candidates}
    return links
