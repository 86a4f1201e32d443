"""What the screens of one run share: its archive, charts and timeline."""

from collections.abc import Sequence
from functools import lru_cache

from bikes.files.errors import InputError
from bikes.genetics.genes import GeneNames
from bikes.genetics.mutations import Mutations, find_mutations
from bikes.runs.archive.reader import Archive
from bikes.runs.archive.records import GenerationSummary, format_member
from bikes.runs.directory import RunDirectory
from bikes.scenes.base import Agent
from bikes.scenes.registry import SCENES
from bikes.settings.schema import Settings
from bikes.training.events import CandidateBatch, GenerationStats
from bikes.viewer.graphics import style
from bikes.viewer.snapshots import DisplayedAgent
from bikes.viewer.widgets.birth import Birth
from bikes.viewer.widgets.charts import Charts
from bikes.viewer.widgets.selection import Child, SelectionView
from bikes.viewer.widgets.timeline import Timeline

_MAX_SURVIVED_GENERATIONS = 32  # through which a birth is traced; it bounds the cost of a jump


class RunOverview:
    """The generations that have been revealed of the run with `archive` and `settings`."""

    def __init__(self, archive: Archive, settings: Settings) -> None:
        self.archive, self._scene = archive, SCENES[settings.scene]
        self.charts = Charts(self._scene, self._scene.compute_goal(settings))
        self.timeline = Timeline()
        self.recorded_count = 0  # generations in the archive, revealed or not
        self._find_summary = lru_cache(maxsize=_MAX_SURVIVED_GENERATIONS)(self._read_summary)

    @property
    def last_generation(self) -> int:
        return len(self.timeline.flags)

    def add_generations(self, history: Sequence[GenerationStats], last_generation: int) -> None:
        """Reveal the generations up to `last_generation`. `history` has their statistics."""
        self.charts.add_generations(history)
        self.recorded_count = max(self.recorded_count, last_generation)
        first = self.last_generation + 1
        self.timeline.flags += self.archive.log.read_flags(first, last_generation)

    def create_member(
        self, spec: Agent, species_id: int, generation: int, index: int, suffix: str = ""
    ) -> DisplayedAgent:
        """Return the member `index` of `generation`. `suffix` extends its label."""
        colour = style.vary_shade(self.charts.get_colour(species_id), index + 1)
        return DisplayedAgent(
            spec, format_member(index) + suffix, colour, member=(generation, index)
        )

    def find_birth(self, agent: DisplayedAgent | None) -> Birth | None:
        """Return the birth of `agent`, if it is a member of a generation that has been scored."""
        if agent is None or agent.member is None or agent.member[0] > self.recorded_count:
            return None
        (generation, index), label = agent.member, ""
        for _ in range(_MAX_SURVIVED_GENERATIONS):
            if (summary := self._find_summary(generation)) is None:
                break
            member, parents = summary.members[index], summary.get_parents(index)
            if not member.is_survivor:
                return Birth(generation, parents, member.mutations, label)
            generation, index, _share = parents[0]
            label = f"as {format_member(index)} ({generation})"
        return None

    def create_selection_view(
        self, generation: int, batch: CandidateBatch | None = None
    ) -> SelectionView:
        """Return the view of how `generation` was bred. `batch` is its first, if it is not scored.

        Raises `InputError` if its parents are not recorded.
        """
        if generation == 1:
            raise InputError("Generation 1 has no parents in this run")
        parents = self.archive.read_summary(generation - 1)
        # Under steady breeding, a pack consists of survivors, and births follow it.
        later_members = parents.members[parents.pack_size :]
        if batch is None or later_members:
            summary = parents if later_members else self.archive.read_summary(generation)
            settings, genome = self.archive.read_settings(summary.generation), summary.best_genome
            members = later_members or summary.members[: summary.pack_size]
            children = [Child(member.species_id, member.mutations) for member in members]
        else:
            settings, genome, genes = batch.settings, batch.genomes[0], parents.next_genes
            mutations = [Mutations()] * len(batch.genomes)
            mutations = find_mutations(genes, batch.genomes) if genes else mutations
            children = list(map(Child, batch.species_ids, mutations, strict=True))
        is_blend = bool(parents.next_genes) or settings.layered.method == "crossover"
        links = [link for _, each in children for link in (*each.added, *each.lost)]
        names, unit = GeneNames(Agent(genome, settings), links), self._scene.progress_unit
        return SelectionView(parents, children, is_blend, names, unit, self.charts.get_colour)

    def _read_summary(self, generation: int) -> GenerationSummary | None:
        try:
            return self.archive.read_summary(generation)
        except InputError:
            return None


def load_overview(directory: RunDirectory) -> RunOverview:
    """Return the overview of the whole run in `directory`. Raises `InputError` if it is invalid."""
    checkpoint = directory.read_checkpoint()
    overview, last = (
        RunOverview(directory.archive, checkpoint.settings),
        checkpoint.state.generation,
    )
    overview.add_generations(directory.read_history(last), last)
    return overview
