"""The base of the screens that show a run: its charts, timeline, births and ancestry."""

from abc import abstractmethod

from bikes.genetics.mutations import Mutations
from bikes.runs.champion import load_past_champion
from bikes.settings.schema import Settings
from bikes.viewer.graphics.canvas import Canvas
from bikes.viewer.graphics.style import MARGIN
from bikes.viewer.overview import RunOverview
from bikes.viewer.renderers.base import Layout
from bikes.viewer.screens.base import Binding, Response
from bikes.viewer.screens.family_tree import FamilyTreeScreen
from bikes.viewer.screens.march import MarchScreen, create_march_config
from bikes.viewer.screens.simulation import SimulationScreen
from bikes.viewer.snapshots import DisplayedAgent, Snapshot
from bikes.viewer.widgets import timeline
from bikes.viewer.widgets.birth import draw_birth
from bikes.viewer.widgets.selection import SelectionView

_NO_HISTORY = "There is nothing to go back to until a generation is over"


class RunScreen(SimulationScreen):
    """Shows one generation of the run of `overview`."""

    mouse_help = (
        "click to follow, click a sensor to disable it, drag the timeline, "
        "drag to pan, scroll to zoom, drop a genome file"
    )

    def __init__(
        self, overview: RunOverview, settings: Settings, is_interactive: bool = True
    ) -> None:
        super().__init__(settings, is_interactive)
        self.overview = overview
        self.selection: SelectionView | None = None  # it holds the playback while it is shown
        self.view.footer_height = timeline.HEIGHT + MARGIN / 2

    @property
    @abstractmethod
    def generation(self) -> int:
        """The generation on screen."""

    @abstractmethod
    def show_generation(self, generation: int, pointer_x: float | None = None) -> None:
        """Replay the recorded `generation`. With `pointer_x`, a drag of the timeline begins."""

    def get_mutations(self, agent: DisplayedAgent) -> Mutations:
        birth = self.overview.find_birth(agent)
        return birth.mutations if birth else Mutations()

    def get_panel_key(self) -> object:
        return super().get_panel_key(), self.overview.recorded_count

    def draw_static_panels(self, canvas: Canvas, layout: Layout, snapshot: Snapshot) -> None:
        overview, agent = self.overview, snapshot.followed

        def draw_history() -> None:
            overview.charts.draw_progress(canvas, layout.progress)
            has_species = self.scene.get_optimizer_section(self.settings) == "neat"
            title = "Species" if has_species else "Families"
            overview.charts.draw_species(canvas, layout.species, title)
            overview.timeline.draw(canvas, self.generation, layout.timeline_x)

        key = overview, overview.last_generation, overview.charts.goal, self.generation
        canvas.draw_cached_layer(key, draw_history, "history")
        if agent and (birth := overview.find_birth(agent)):
            canvas.draw_cached_layer(
                agent, lambda: draw_birth(canvas, layout.birth, agent, birth), "birth"
            )

    def get_bindings(self) -> list[Binding]:
        return [
            Binding("Z PAGEUP", "Z", "Replay the previous generation", self._show_previous),
            Binding("HOME", "Home", "Replay the first generation", self._show_first),
            Binding("J", "J", "March of generations 1, 2, 4, 8 …", self._open_march),
            Binding("Y", "Y", "The champion's family tree", self._open_family_tree),
            *super().get_bindings(),
        ]

    def on_key_press(self, key: str) -> Response:
        if self.selection and key in ("ENTER", "RETURN", "NUM_ENTER", "ESCAPE"):
            self.selection = None
            return ""
        return super().on_key_press(key)

    def on_press(self, point: complex) -> Response:
        if not self._is_on_timeline(point):
            return None
        if (generation := self.overview.timeline.find_generation(point.real)) is None:
            return _NO_HISTORY
        self.show_generation(generation, point.real)
        return ""

    def on_click(self, point: complex) -> Response:
        if self.selection or self._is_on_timeline(point):
            self.selection = None
            return ""
        return super().on_click(point)

    def _is_on_timeline(self, point: complex) -> bool:
        return self.view.shows_panels and self.overview.timeline.rect.contains(point)

    def _show_previous(self) -> str | None:
        generation = min(self.generation - 1, self.overview.last_generation)
        if not self.overview.archive.has_generation(generation):
            return "No earlier generation is recorded"
        self.show_generation(generation)
        return None

    def _show_first(self) -> str | None:
        if not (generations := self.overview.archive.list_generations()):
            return _NO_HISTORY
        self.show_generation(generations[0])
        return None

    def _open_march(self) -> str | None:
        if not self.overview.archive.has_generation(self.overview.last_generation):
            return _NO_HISTORY
        config = create_march_config(self.overview.archive, self.overview.last_generation, seed=0)
        self.window.push_screen(MarchScreen(config))
        return None

    def _open_family_tree(self) -> str | None:
        archive, generation = (
            self.overview.archive,
            min(self.generation, self.overview.last_generation),
        )
        if not archive.has_generation(generation):
            return _NO_HISTORY
        champion = load_past_champion(archive.path, generation)
        champion.require_runnable()
        if isinstance(self.window.stack[-1], FamilyTreeScreen):
            self.window.pop_screen()
        else:
            self.window.toggle_overlay(FamilyTreeScreen(self.overview, champion))
        return None
