"""The contents of the archive's blocks."""

from enum import IntFlag
from typing import NamedTuple

from msgspec import Struct

from bikes.genetics.mutations import Mutations, ParentGenes
from bikes.scenes.base import AnyGenome, EpisodeConfig


class Mark(IntFlag):
    """The flags of a generation's index entry."""

    RECORDED = 1
    PACK = 2
    RECORD = 4
    CHAMPION = 8
    SPECIES = 16


class Parent(NamedTuple):
    generation: int
    member_index: int
    share: float  # of each of the child's weights


class Member(Struct, frozen=True, array_like=True):
    """One scored genome."""

    species_id: int
    progress: float  # on the generation's first course
    rank: int  # by fitness within its generation, from 0
    share: float  # of the genes that its batch passes on; 0 if it was not selected
    parent_set: int  # an index into `GenerationSummary.parent_sets`
    mutations: Mutations
    weights_hash: int = 0  # identifies a NEAT genome that survives into the next generation
    is_survivor: bool = False  # then its one parent is its own entry in the previous generation


class GenerationSummary(Struct, frozen=True):
    """What the archive holds of every generation."""

    generation: int
    rules: int  # the version of the scene's rules
    course: EpisodeConfig
    record: float  # the best progress of the earlier generations under these rules
    members: tuple[Member, ...]  # in order of scoring; the first `pack_size` are the pack
    pack_size: int
    parent_sets: tuple[tuple[Parent, ...], ...]  # each with the largest share first
    best_index: int  # the member of the pack with the most progress
    best_genome: AnyGenome
    next_parents: tuple[Parent, ...]  # those selected from the last batch, the fittest first
    next_genes: ParentGenes | None  # what they pass on; None if the optimizer's state has it

    def list_progress(self) -> list[float]:
        """Return the progress of each member of the pack."""
        return [member.progress for member in self.members[: self.pack_size]]

    def get_parents(self, index: int) -> tuple[Parent, ...]:
        """Return the parents of the member `index`. There are none before the record begins."""
        return self.parent_sets[self.members[index].parent_set]


def format_member(index: int) -> str:
    """Return the name of the member `index` of a generation."""
    return f"no. {index + 1}"
