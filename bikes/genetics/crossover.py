"""Aligns two genomes by gene history, and breeds a child of theirs."""

from typing import Literal, NamedTuple

from msgspec.structs import replace

from bikes.genetics.genes import GeneNames, get_genes
from bikes.layered import LayeredGenome
from bikes.neat.genome import FIRST_HIDDEN, Link
from bikes.scenes.base import Agent, AnyGenome
from bikes.scenes.registry import SCENES
from bikes.settings.layers import apply_layers
from bikes.settings.schema import Settings

_NO_MUTATION = {
    # `initial_weight` is the σ of the first mutations, and must be over 0.
    "neat": {"crossover": 1, "initial_weight": 1e-300}
    | dict.fromkeys(("trait_step", "add_link", "remove_link", "add_neuron"), 0),
    "layered": {"method": "crossover", "weight_step": 0},
}
_POPULATION = 8

type Source = Literal["both", "A", "B", "neither"]


class AlignedGene(NamedTuple):
    """A link's weight in each genome, or None where it is absent."""

    link: Link
    name: str
    first: float | None
    second: float | None
    child: float | None

    @property
    def source(self) -> Source:
        """The parent from which the child has this gene."""
        if self.child is None:
            return "neither"
        if self.second is None or self.child == self.first != self.second:
            return "A"
        return "B" if self.first is None or self.child == self.second != self.first else "both"


class Crossover(NamedTuple):
    agents: tuple[Agent, Agent, Agent]  # the parents and the child, all with the same sensors
    genes: list[AlignedGene]  # by target neuron, outputs first
    neurons: dict[int, str]  # the label of each hidden neuron


def cross_agents(first: Agent, second: Agent, settings: Settings) -> Crossover:
    """Breed a child as a run under `settings` would, but without mutation, and align all three.

    Raises `InputError` if the agents cannot breed.
    """
    scene = SCENES[settings.scene]
    settings = apply_layers(settings, ("crossover", _NO_MUTATION | {"population": _POPULATION}))
    if isinstance(first.genome, LayeredGenome):  # genome files do not store this section
        settings = apply_layers(settings, ("A", {"layered": {"hidden": first.genome.sizes[1:-1]}}))
    else:
        settings = apply_layers(settings, ("A", {"neat": {"activation": first.genome.activation}}))
    sensors = dict.fromkeys([*first.settings.plugins.sensors, *second.settings.plugins.sensors])
    settings = replace(settings, plugins=replace(settings.plugins, sensors=tuple(sensors)))
    parents = scene.encode_agents(settings, [first, second])
    offspring = scene.create_optimizer(settings, parents).ask(_POPULATION)
    # Some of the offspring copy one parent, so take the one that is least like either.
    child = max(offspring, key=lambda each: min(_compute_distance(each, p) for p in parents))
    agents = Agent(parents[0], settings), Agent(parents[1], settings), Agent(child, settings)
    columns = [get_genes(agent.genome) for agent in agents]
    owners = zip(map(GeneNames, agents), columns, strict=True)
    names = {link: each for each, genes in owners for link in genes}
    genes = [
        AlignedGene(link, names[link].format_gene(link), *(each.get(link) for each in columns))
        for link in sorted(names, key=lambda link: (abs(link[1]), link[0]))
    ]
    neurons = {t: each.format_label(t) for (_, t), each in names.items() if t >= FIRST_HIDDEN}
    return Crossover(agents, genes, neurons)


def _compute_distance(first: AnyGenome, second: AnyGenome) -> float:
    """Return the sum of the weights' differences, over the links that both genomes have."""
    genes = get_genes(second)
    return sum(abs(weight - genes.get(link, weight)) for link, weight in get_genes(first).items())
