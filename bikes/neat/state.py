"""The state of a population, as checkpoints store it."""

from collections.abc import Callable

from msgspec import Struct, field
from msgspec.structs import replace

from bikes.neat import innovation
from bikes.neat.gene_pool import GenePool
from bikes.neat.genome import Genome, Topology
from bikes.neat.selection import compute_rank_shares, select_parents
from bikes.neat.settings import NeatSettings
from bikes.neat.species import Member, Species, sort_members


class PendingBatch(Struct):
    """The genomes of the last `ask`."""

    genomes: list[Genome] = []  # empty once their scores are told
    heritable: list[Genome] = []  # the same, without the biases of a saturated start
    species_ids: list[int] = []
    is_rescoring: bool = False  # all members of steady breeding are due, as their scores expired


class Trend(Struct):
    """The population's mean score since the last restart, smoothed over generations."""

    score: float
    peak: float  # `score` at its last significant gain
    initial: float = 0.0  # the first `score`
    length: int = 1  # generations
    stagnation_count: int = 0  # generations since `peak`


class PopulationState(Struct, tag="neat"):
    """All state that persists between a `tell` and the next `ask`."""

    generation: int = 0  # completed generations
    births: int = 0  # in the current generation of steady breeding
    species: list[Species] = []  # the leader first
    last_species_id: int = field(default=0, name="species_ever")
    best: Member | None = None
    pool: GenePool | None = None  # if None, it is rebuilt from the members
    score_spread: float = 0.0  # the running σ of the scores
    pending_offspring: list[tuple[int, Member]] = []  # of steady breeding; with species ids
    trend: Trend | None = None
    restart_count: int = 0
    restart_generation: int = 0  # completed generations at the last restart
    incumbent: Member | None = None  # the best `favourite` that a restart has replaced

    @property
    def genomes(self) -> list[Genome]:
        return [member.genome for species in self.species for member in species.members]

    def map_genomes(self, function: Callable[[Genome], Genome]) -> PopulationState:
        """Return a copy for other rules, in which `function` has replaced every genome."""

        def map_member(member: Member) -> Member:
            return replace(member, genome=function(member.genome))

        species = [replace(one, members=list(map(map_member, one.members))) for one in self.species]
        pool, best = self.pool if species == self.species else None, self.best
        return replace(
            self,
            species=species,
            best=best and map_member(best),
            pool=pool,
            score_spread=0.0,
            trend=None,
            incumbent=None,
        )

    def get_pool(self, settings: NeatSettings) -> GenePool:
        """Return the gene pool, which is rebuilt from the members if it is missing or outdated."""
        if self.pool is None or self.pool.neutral_input != settings.neutral_input:
            self.species = [species for species in self.species if species.members]
            groups = [select_parents(species.members, settings) for species in self.species]
            parents = sort_members(member for group in groups for member in group)
            shares = compute_rank_shares(len(parents))
            self.pool = GenePool.from_parents([each.genome for each in parents], shares, settings)
            for species, group in zip(self.species, groups, strict=True):
                species.links = tuple(self.pool.get_genes(group[0].genome))
            innovation.update_links(self.pool, self.species)
        return self.pool

    def add_species(self, links: Topology) -> Species:
        """Append and return a species with `links` and no members."""
        self.last_species_id += 1
        self.species.append(Species(self.last_species_id, links=links))
        return self.species[-1]

    def keep_species(self, survivors: list[Species], settings: NeatSettings) -> None:
        """Dissolve all species but `survivors`. The first of those takes in their members."""
        pool, ids = self.get_pool(settings), {species.id for species in survivors}
        reassigned = [member for one in self.species if one.id not in ids for member in one.members]
        survivors[0].members = sort_members(survivors[0].members + reassigned)
        self.species = survivors
        innovation.update_links(pool, survivors)
