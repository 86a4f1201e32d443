"""The dialog that starts a run."""

from collections.abc import Mapping
from functools import partial

from bikes.files.reading import Table
from bikes.files.validation import to_table
from bikes.scenes.registry import SCENES
from bikes.settings.layers import resolve_settings
from bikes.viewer.graphics.canvas import Canvas
from bikes.viewer.renderers.previews import draw_arena_card
from bikes.viewer.screens.workshop.entries import TrackEntry, load_tracks
from bikes.viewer.screens.workshop.pickers import ListDialog, draw_caption
from bikes.viewer.screens.workshop.world import add_world_choices
from bikes.viewer.widgets.form import Action, Column, Range

_POPULATIONS = Range(4, 300, 4, "{:.0f}")


class NewRunDialog(ListDialog[TrackEntry]):
    def __init__(self) -> None:
        super().__init__("New run", load_tracks(), "tracks")
        self._world: Table = {}  # the user's choices, which override the track's own values
        self._evolves_body = False
        self._set_scene("dunes")

    def get_actions(self, entry: TrackEntry) -> Mapping[str, Action | None]:
        return {"Start": partial(self._start_run, entry)}

    def draw_details(self, canvas: Canvas, column: Column, entry: TrackEntry) -> None:
        form, has_track = self.form, "track" in SCENES[self._scene].sections
        (entry.draw_thumbnail if has_track else draw_arena_card)(canvas, column.take_row(130))
        form.add_heading(column, "Scene")
        scenes = {name.title(): name for name in SCENES}
        form.add_choice(column.take_row(), scenes, self._scene, self._set_scene)
        if not has_track:
            text = "Sprites learn to collect checkpoints. This scene has no track and no bike."
            draw_caption(canvas, column, "The arena", text)
        elif entry.config:
            form.add_heading(column, "Bodies")
            bodies = {"The stock bike": False, "Evolve them too": True}
            form.add_choice(column.take_row(), bodies, self._evolves_body, self._set_bodies)
            form.add_heading(column, "Gravity and grip")
            world = [self._world.get(k, getattr(entry.config, k)) for k in ("gravity", "friction")]
            rects = [column.take_row(), column.take_row()]
            add_world_choices(form, rects, world[0], world[1], self._world.update)
        column.take_row(4)
        form.add_slider(column, "Population", self._population, _POPULATIONS, self._set_population)

    def _set_scene(self, scene: str) -> None:
        self._scene = scene
        self._population = resolve_settings(("New run", {"scene": scene})).population

    def _set_bodies(self, evolves_body: bool) -> None:
        self._evolves_body = evolves_body

    def _set_population(self, population: float) -> None:
        self._population = round(population)

    def _start_run(self, entry: TrackEntry) -> str:
        table: Table = {"scene": self._scene, "population": self._population}
        if "track" in SCENES[self._scene].sections:
            track = to_table(entry.get_config()) | self._world
            table |= {"track": track, "evolve_body": self._evolves_body}
        return self.window.launcher.start_run(table)
