"""The track editor."""

from functools import lru_cache, partial
from pathlib import Path
from typing import Any, Self

from msgspec.structs import replace

from bikes.dunes import Track, TrackConfig
from bikes.files.validation import to_table
from bikes.runs.champion import Champion
from bikes.viewer.editing.track import convert_to_points, update_track, write_track_file
from bikes.viewer.graphics import style
from bikes.viewer.graphics.canvas import Canvas, Rect
from bikes.viewer.graphics.style import MARGIN
from bikes.viewer.replay_config import ReplayConfig
from bikes.viewer.screens.base import Binding, Response
from bikes.viewer.screens.race import RaceScreen
from bikes.viewer.screens.replay import ReplayScreen
from bikes.viewer.screens.workshop.editor import PANEL_WIDTH, Editor, load_shipped_champion
from bikes.viewer.screens.workshop.entries import TrackEntry
from bikes.viewer.screens.workshop.pickers import TrackPicker
from bikes.viewer.screens.workshop.tracks.obstacle_tool import ObstacleTool
from bikes.viewer.screens.workshop.tracks.recipe_tool import RecipeTool
from bikes.viewer.screens.workshop.tracks.sculpt_tool import SculptTool
from bikes.viewer.screens.workshop.tracks.tool import Tool
from bikes.viewer.screens.workshop.tracks.view import TrackView
from bikes.viewer.widgets.form import Column, Control

NEW_TRACK = TrackConfig(length=200, height=9, wavelength=26)
_OVERVIEW_HEIGHT, _PAN_STEP = 92.0, 60.0
_load_driver = lru_cache(load_shipped_champion)


class TrackEditor(Editor[TrackConfig]):
    """Shows the course `seed` of a recipe. Sculpting turns that course into points."""

    noun, directory, suffix = "track", "tracks", ".toml"
    mouse_help = (
        "drag to edit, right-drag to pan, scroll to zoom, drop a track or CSV file to open it"
    )

    def __init__(self, config: TrackConfig, path: Path | None = None) -> None:
        super().__init__(config)
        self.path, self.seed, self.view = path, 0, TrackView()
        self.tools: dict[str, Tool] = {
            "Sculpt": SculptTool(self),
            "Obstacles": ObstacleTool(self),
            "Recipe": RecipeTool(self),
        }
        self.tool = self.tools["Sculpt"]
        self._built: tuple[TrackConfig, int, Track] | None = None
        self._shown_history: object = None  # a new one means that another file was opened

    @classmethod
    def create_default(cls) -> Self:
        return cls(NEW_TRACK)

    @property
    def track(self) -> Track:
        """The course on screen."""
        built = self._built
        if not (built and built[0] is self.document and built[1] == self.seed):
            self._built = built = self.document, self.seed, self.document.build(self.seed)
        return self.tool.get_preview() or built[2]

    def update_fields(self, **fields: Any) -> None:
        """Change `fields` of the document. Raises `InputError` if the result is invalid."""
        self.history.value = update_track(self.document, **fields)

    def get_points_config(self) -> TrackConfig:
        """Return the course on screen as points. The document does not change."""
        return convert_to_points(self.document, self.seed)

    def get_driver(self) -> Champion:
        return self.driver or _load_driver("rally" if self.track.has_obstacles else "dunes")

    def write_file(self, path: Path) -> None:
        self.finish_gesture()
        write_track_file(self.document, path)

    def open_picker(self) -> None:
        self.window.push_screen(TrackPicker("Open a track", "Open", self._open_entry))

    def start_replay(self) -> None:
        self.window.show_screen(ReplayScreen(self._create_replay_config()))

    def start_race(self) -> None:
        self.window.show_screen(RaceScreen(self._create_replay_config()))

    def start_run(self) -> str:
        return self.window.launcher.start_run({"track": to_table(self._get_named_config())})

    def finish_gesture(self) -> None:
        try:
            self.tool.finish_drag()
        finally:
            super().finish_gesture()

    def get_bindings(self) -> list[Binding]:
        def create_pan(offset: complex) -> Any:
            return lambda: self.view.pan_by(self.track, offset * _PAN_STEP)

        def scroll(direction: int) -> None:
            camera = self.view.camera
            self.view.pan_to(self.track, camera.focus.real + direction * _PAN_STEP / camera.scale)

        tools = enumerate(self.tools.items(), start=1)
        return [
            *(
                Binding(f"_{i}", str(i), name, partial(self._set_tool, tool))
                for i, (name, tool) in tools
            ),
            Binding("LEFT", "←", "Back along the track", partial(scroll, -1)),
            Binding("RIGHT", "→", "On along the track", partial(scroll, 1)),
            Binding("UP", "↑", "Look higher", create_pan(1j)),
            Binding("DOWN", "↓", "Look lower", create_pan(-1j)),
            Binding("EQUAL PLUS NUM_ADD", "+", "Zoom in", partial(self.on_scroll, 2)),
            Binding("MINUS NUM_SUBTRACT", "−", "Zoom out", partial(self.on_scroll, -2)),
            *self.tool.get_bindings(),
            *super().get_bindings(),
        ]

    def on_drag(self, offset: complex) -> Response:
        self.view.pan_by(self.track, offset)
        return ""

    def on_scroll(self, steps: float) -> Response:
        frame, point = self.view.camera.frame, self.form.pointer
        self.view.zoom_at(self.track, point if frame.contains(point) else frame.centre, 1.12**steps)
        return ""

    def on_drop(self, path: Path) -> Response:
        return self._open_entry(TrackEntry(path)) or ""

    def draw_form(self, canvas: Canvas) -> None:
        frame, form, track, left = canvas.frame, self.form, self.track, PANEL_WIDTH + 2 * MARGIN
        if self._shown_history is not self.history:
            self._shown_history, self.view.camera.frame = self.history, frame
            self.view.show_start(track, left)
        self.view.draw_world(canvas, track)
        form.controls["ground"] = Control(frame, drag=self.tool.drag_to)
        top = frame.bottom - _OVERVIEW_HEIGHT - 2 * MARGIN
        is_over_ground = Rect(left, 64, frame.width - left, top - 64).contains(form.pointer)
        self.tool.draw_cursor(canvas, form.pointer if is_over_ground else None)
        canvas.flush()
        column = Column(self.draw_side_panel(canvas, 54 + self.tool.get_height()))
        form.add_choice(column.take_row(gap=10), self.tools, self.tool, self._set_tool)
        self.tool.draw_controls(form, column)
        overview = Rect(left, top, frame.width - left - MARGIN, _OVERVIEW_HEIGHT)
        self.view.draw_overview(form, overview, track)
        self.draw_toolbar(canvas)
        hint = f"{self.tool.get_hint()}      ← →  scroll      H  help"
        canvas.draw_text(
            hint, complex(overview.centre.real, frame.bottom - 12), 11, style.TEXT, "centre"
        )

    def _set_tool(self, tool: Tool) -> None:
        self.finish_gesture()
        self.tool = tool

    def _open_entry(self, entry: TrackEntry) -> Response:
        return self.open_document(entry.get_config(), entry.path)

    def _get_named_config(self) -> TrackConfig:
        self.finish_gesture()
        return replace(
            self.document, name=self.name + "-edited" * bool(self.path and self.has_unsaved_work)
        )

    def _create_replay_config(self) -> ReplayConfig:
        driver = self.get_driver()
        settings = replace(driver.settings, track=self._get_named_config())
        return ReplayConfig([Champion(driver.name, driver.genome, settings)], settings, self.seed)
