"""Replays a past generation on its own course."""

from statistics import fmean

from bikes.files.errors import InputError
from bikes.runs.archive.reader import Archive
from bikes.runs.champion import load_past_champion
from bikes.viewer.graphics.canvas import Canvas
from bikes.viewer.overview import RunOverview
from bikes.viewer.screens.base import Binding, Response
from bikes.viewer.screens.run import RunScreen
from bikes.viewer.snapshots import Fields, create_champion_ghost

_FIXED_KEYS = "K", "B", "W"  # the past keeps its track


class HistoryScreen(RunScreen):
    """Starts at `generation`. Raises `InputError` if that cannot be replayed.

    With `is_live`, the run is training on the screen below.
    """

    def __init__(
        self,
        overview: RunOverview,
        generation: int,
        is_interactive: bool = True,
        is_live: bool = False,
    ) -> None:
        self._load_generation(overview.archive, generation)
        self._is_live = is_live
        super().__init__(overview, self.pack.settings, is_interactive)
        self.pointer_x: float | None = None  # while the timeline is being dragged
        self._drag_target: int | None = None
        self.hint = (
            "H  help      Z X  previous, next      U  selection      J  march      Y  family tree"
        )
        self.hint += "      Esc  back to the present" * is_live
        self.restart()

    @property
    def generation(self) -> int:
        return self.pack.summary.generation

    def show_generation(self, generation: int, pointer_x: float | None = None) -> None:
        self._load_generation(self.overview.archive, generation)
        self.settings, self.selection, self.pointer_x = self.pack.settings, None, pointer_x
        self.restart()

    def restart(self) -> str:
        summary = self.pack.summary
        self.members = {
            i: self.overview.create_member(spec, summary.members[i].species_id, self.generation, i)
            for i, spec in self.pack.agents.items()
        }
        agents, loaded = list(self.members.values()), self.create_champion_agents()
        self.view.record = summary.record
        self.start_playback(summary.course, agents + self._ghosts + loaded)
        self.playback.selected = loaded[-1] if loaded else None
        return "From the start"

    def update(self, seconds: float) -> None:
        target, self._drag_target = self._drag_target, None
        if target and target != self.generation:  # once a frame, however many drag events came
            try:
                self.show_generation(target, self.pointer_x)
            except InputError as error:
                self.window.toast.show_message(str(error))
        if self.selection:
            self.selection.age += seconds
        super().update(0.0 if self.selection else seconds)
        if self.playback.is_over and self.is_interactive:
            self.restart()

    def draw(self, canvas: Canvas) -> None:
        super().draw(canvas)
        if self.selection:
            self.selection.draw(canvas, "Enter or a click continues")

    def get_status(self) -> tuple[str, Fields]:
        summary, unit = self.pack.summary, self.scene.progress_unit
        progress = summary.list_progress()
        digits, suffix = (0, f" {unit}") if self.playback.has_records else (1, "")
        scored = f"{max(progress):.{digits}f}, {fmean(progress):.{digits}f}{suffix}"
        fields = [*self.playback.get_status_fields(), ("Scored best, mean", scored)]
        fields += [("Pack", "only its best is kept")] * (not self.pack.is_complete)
        fields += [("Rules", "changed since then")] * (summary.rules != self.scene.rules_version)
        fields += [("Playback", f"replay, {self.format_speed()}")] * self.is_interactive
        fields += [("Training", f"generation {self.overview.last_generation}")] * self._is_live
        return f"Generation {self.generation}", fields

    def get_bindings(self) -> list[Binding]:
        bindings = [
            Binding("X N PAGEDOWN", "X", "Replay the next generation", self._show_next),
            Binding("R", "R", "Start again", self.restart),
            Binding("U", "U", "How this generation was bred", self._toggle_selection),
            Binding("END", "End", "Go to the present", self._show_present),
        ]
        return bindings + [each for each in super().get_bindings() if each.label not in _FIXED_KEYS]

    def on_drag(self, offset: complex) -> Response:
        if self.pointer_x is None:
            return super().on_drag(offset)
        self.pointer_x += offset.real
        self._drag_target = self.overview.timeline.find_generation(self.pointer_x)
        return ""

    def on_release(self) -> Response:
        self.pointer_x = None
        return None

    def _load_generation(self, archive: Archive, generation: int) -> None:
        """Read the pack, and the champion that it rode against. An error changes nothing."""
        pack, ghosts = archive.read_pack(generation), []
        if archive.has_generation(generation - 1):
            champion = load_past_champion(archive.path, generation - 1)
            champion.require_runnable()
            ghosts.append(create_champion_ghost(champion.agent))
        self.pack, self._ghosts = pack, ghosts

    def _show_next(self) -> str | None:
        if self.generation >= self.overview.last_generation:
            return self._show_present() if self._is_live else "This is the last generation"
        self.show_generation(self.generation + 1)
        return None

    def _show_present(self) -> str | None:
        if not self._is_live:
            self.show_generation(self.overview.last_generation)
            return None
        while self in self.window.stack:
            self.window.pop_screen()
        return "Back in the present"

    def _toggle_selection(self) -> None:
        is_shown = self.selection is not None
        self.selection = None if is_shown else self.overview.create_selection_view(self.generation)
