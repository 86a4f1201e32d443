"""A champion's family tree, and the generation in which each of its genes came in."""

import math
from collections import defaultdict
from heapq import nlargest
from itertools import pairwise
from typing import NamedTuple

from bikes.genetics.genes import Gene, GeneNames
from bikes.genetics.knockout import list_genes
from bikes.layered import LayeredGenome
from bikes.parallel.pool import StopPredicate
from bikes.parallel.stop import StoppedError, raise_if_stopped
from bikes.runs.archive.reader import Archive
from bikes.runs.archive.records import GenerationSummary, format_member
from bikes.runs.champion import Champion

MAIN_PARENT_COUNT = 3

type NodeKey = tuple[int, int]  # generation, member index
type Weights = dict[int, float]  # shares of an ancestry, by member index


class TreeNode(NamedTuple):
    """One of the champion's main ancestors in a generation."""

    member_index: int
    species_id: int
    share: float  # of the champion's ancestry that passes through its generation
    parent_indices: tuple[int, ...]  # of the members of the previous generation that it is from


class GeneOrigin(NamedTuple):
    gene: Gene
    name: str
    generation: int  # the tree's first, if `member_index` is None
    member_index: int | None  # the mutant; None if the gene is as old as the record

    def describe(self) -> str:
        if self.member_index is None:
            return "from the start" if self.generation == 1 else "before the record"
        return f"gen. {self.generation}, {format_member(self.member_index)}"


class FamilyTree(NamedTuple):
    champion: Champion
    nodes: dict[int, list[TreeNode]]  # by generation, oldest first; the largest share first
    origins: list[GeneOrigin]  # neurons, then links; the newest first

    def sample_generations(self, max_count: int) -> list[int]:
        """Return at most `max_count` evenly spaced generations of `nodes`, ending with the last."""
        generations = list(self.nodes)
        stride = max(1, math.ceil((len(generations) - 1) / max(1, max_count - 1)))
        return generations[::-stride][::-1]

    def list_edges(self, generations: list[int]) -> list[tuple[NodeKey, NodeKey]]:
        """Return the lines of descent among `generations`. One line spans any that are skipped."""
        edges = []
        for start, end in pairwise(generations):
            shown = [node.member_index for node in self.nodes[start]]
            for node in self.nodes[end][: None if end == start + 1 else 1]:
                indices = node.parent_indices if end == start + 1 else shown[:1]
                edges += [((start, i), (end, node.member_index)) for i in indices if i in shown]
        return edges


def build_family_tree(
    archive: Archive, champion: Champion, should_stop: StopPredicate = lambda: False
) -> FamilyTree:
    """Trace `champion` back through `archive`, as far as that is recorded without a gap.

    Raises `InputError` if the archive is damaged, and `StoppedError` once `should_stop()` is true.
    """
    last = generation = champion.origin.generation
    genes, nodes = list_genes(champion.genome), {}
    gene_set = set(genes)
    mutants: dict[Gene, tuple[bool, int, int]] = {}  # is selected, generation, member index
    weights: Weights = {}
    while archive.has_generation(generation):
        raise_if_stopped()
        if should_stop():
            raise StoppedError
        summary = archive.read_summary(generation)
        if generation == last and isinstance(champion.genome, LayeredGenome):
            weights = {summary.next_parents[0].member_index: 1.0}  # it is a member, not a blend
        weights = weights or {each.member_index: each.share for each in summary.next_parents}
        nodes[generation] = _list_main_nodes(summary, weights)
        weights = _trace_parents(summary, weights)
        for index, member in enumerate(summary.members):
            if added := member.mutations.added:
                # A gene may arise many times. The champion's is the last that was selected.
                candidate = bool(member.share), generation, index
                for gene in gene_set.intersection([*added, *member.mutations.added_genes]):
                    mutants[gene] = max(candidate, mutants.get(gene, candidate))
        generation -= 1
    names = GeneNames(champion.agent)
    first = min(last, generation + 1)
    origins = [
        GeneOrigin(gene, names.format_gene(gene), *mutants[gene][1:])
        if gene in mutants
        else GeneOrigin(gene, names.format_gene(gene), first, None)
        for gene in genes
    ]
    origins.sort(key=lambda origin: (not isinstance(origin.gene, int), -origin.generation))
    return FamilyTree(champion, dict(reversed(nodes.items())), origins)


def _list_main_nodes(summary: GenerationSummary, weights: Weights) -> list[TreeNode]:
    nodes, total = [], sum(weights.values())
    for index in _list_largest(weights):
        parent_indices = _list_largest(_trace_parents(summary, {index: 1.0}))
        species_id = summary.members[index].species_id
        nodes.append(TreeNode(index, species_id, weights[index] / total, parent_indices))
    return nodes


def _list_largest(weights: Weights) -> tuple[int, ...]:
    return tuple(nlargest(MAIN_PARENT_COUNT, weights, key=weights.__getitem__))


def _trace_parents(summary: GenerationSummary, weights: Weights) -> Weights:
    """Pass the members' `weights` to their parents, and on through any in the same generation."""
    current, previous = defaultdict(float, weights), defaultdict[int, float](float)
    total = sum(weights.values())  # rounded shares would otherwise drift over a long run
    for index in range(max(weights, default=-1), -1, -1):
        for parent in summary.get_parents(index) if current[index] else ():
            target = current if parent.generation == summary.generation else previous
            target[parent.member_index] += current[index] * parent.share
    return {index: weight / total for index, weight in previous.items() if weight}
