"""Species: the leading topology, and the challengers that shelter a new neuron each."""

from collections.abc import Iterable, Sequence

import numpy as np
from msgspec import Struct

from bikes.neat.genome import FIRST_HIDDEN, Floats, Genome, Topology
from bikes.neat.settings import NeatSettings

MIN_SPECIES_SIZE = 4  # limits the species count of a small population
_PERIOD_PER_COST = 200  # generations between challenges, per unit of the next neuron's cost
_FREE_NEURONS = 3.5  # up to this many stay unless they do harm, as they take long to pay


class Member(Struct, array_like=True, gc=False):
    fitness: float
    genome: Genome


class Species(Struct):
    """Genomes that descend from one set of hidden neurons."""

    id: int
    members: list[Member] = []  # best first
    links: Topology = ()  # that its children inherit
    age: int = 0  # generations
    advantage: float = 0.0  # over the leading species, in utility, summed over its generations

    @property
    def hidden_count(self) -> int:
        return len({target for _, target in self.links if target >= FIRST_HIDDEN})


def sort_members(members: Iterable[Member]) -> list[Member]:
    """Return `members`, best first. Ties keep their order."""
    return sorted(members, key=lambda member: -member.fitness)


def get_species_limit(size: int, settings: NeatSettings) -> int:
    """Return the most species that a population of `size` genomes may have."""
    return max(1, min(settings.species, size // MIN_SPECIES_SIZE))


def is_open_to_challenge(leader: Species, generation: int, settings: NeatSettings) -> bool:
    """Return whether `generation` may found species. They cost samples, so large nets wait."""
    excess = max(0.0, leader.hidden_count + 1 - _FREE_NEURONS)
    return generation % (1 + round(_PERIOD_PER_COST * settings.neuron_cost * excess)) == 0


def select_species(species: Sequence[Species], settings: NeatSettings) -> list[Species]:
    """Return the survivors among `species`, which begin with the leader.

    A challenger of age `patience` either replaces all others or dies out.
    """
    leader, *challengers = species

    def compute_margin(challenger: Species) -> float:
        is_larger = challenger.hidden_count > leader.hidden_count
        cost = is_larger * settings.neuron_cost * (challenger.hidden_count - _FREE_NEURONS)
        return challenger.advantage / challenger.age - cost

    due = [one for one in challengers if one.age >= settings.patience]
    if due and compute_margin(winner := max(due, key=compute_margin)) > 0:
        return [winner]
    return [leader, *(one for one in challengers if one.age < settings.patience)]


def compute_shares(species_count: int) -> Floats:
    """Return each species' fraction of the offspring by rank, so fitness scale is irrelevant."""
    weights = 1.0 / np.arange(1, species_count + 1)
    return np.asarray(weights / weights.sum())


def compute_quotas(species_count: int, size: int) -> list[int]:
    """Divide `size` genomes among ranked species by `compute_shares`, in mirrored pairs."""
    bounds = np.rint(np.cumsum(compute_shares(species_count)) * (size // 2 - species_count))
    quotas = 2 * (np.diff(bounds.astype(int), prepend=0) + 1)
    quotas[0] += size % 2
    return list(quotas.tolist())
