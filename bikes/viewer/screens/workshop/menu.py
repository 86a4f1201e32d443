"""The menu."""

from collections.abc import Callable
from functools import cache
from typing import NamedTuple

import numpy as np

from bikes.dunes import Bike, TrackConfig
from bikes.dunes.terrain.kinds import ObstacleConfig
from bikes.viewer.editing.bike import HANDLES
from bikes.viewer.graphics import style
from bikes.viewer.graphics.canvas import Canvas, Rect
from bikes.viewer.graphics.style import parse_colours, scale_alpha
from bikes.viewer.renderers import previews
from bikes.viewer.replay_config import ReplayConfig
from bikes.viewer.screens.base import Response
from bikes.viewer.screens.race import PLAYER_COLOUR, RaceScreen
from bikes.viewer.screens.simulation import SimulationScreen
from bikes.viewer.screens.workshop.entries import ChampionEntry
from bikes.viewer.screens.workshop.form_screen import Dialog
from bikes.viewer.screens.workshop.garage import Garage
from bikes.viewer.screens.workshop.library import Library
from bikes.viewer.screens.workshop.new_run import NewRunDialog
from bikes.viewer.screens.workshop.pickers import ChampionPicker, RunPicker
from bikes.viewer.screens.workshop.tracks.editor import TrackEditor
from bikes.viewer.screens.workshop.world import add_world_choices
from bikes.viewer.widgets.form import Action, Column, split_row

_COLUMN_COUNT, _TILE_HEIGHT, _PICTURE_HEIGHT = 3, 204.0, 130.0
_BLUE, _YELLOW, _GREEN, _PINK = parse_colours("#56B4E9 #F0E442 #009E73 #CC79A7")
_WEDGE = Bike(
    0.62, 0.38, 2.4, 2.4, 0.7, -0.2, nose_height=0.15, tail_height=0.6, front_shoulder=-0.5
)
_VAN = Bike(0.4, 0.4, 1.9, 2.2, 1.0, nose_height=0.45, rear_top=0.9, rear_shoulder=0.8)


class _Tile(NamedTuple):
    key: str
    label: str
    description: str
    draw_picture: Callable[[Canvas, Rect], None]
    action: Action


class Menu(Dialog):
    title = "Neurotic Bikes"
    footer = "Arrow keys and Enter, or a tile's letter   ·   Esc closes"
    window_keys = Dialog.window_keys | {"M", "P"}

    def __init__(self) -> None:
        super().__init__()
        self._tiles = [
            _Tile(
                "N", "New run", "Choose a track, bodies and a pack", _draw_pack, self._open_new_run
            ),
            _Tile(
                "U", "Continue a run", "Go on from where one stopped", _draw_chart, self._open_runs
            ),
            _Tile(
                "C", "Champions", "Watch, race and breed the best", _draw_star, self._open_library
            ),
            _Tile(
                "R",
                "Race",
                "Ride against a champion yourself",
                _draw_race,
                self._open_opponent_picker,
            ),
            _Tile(
                "T",
                "Track editor",
                "Sculpt ground, drop in obstacles",
                _draw_track,
                self._open_editor,
            ),
            _Tile("G", "Garage", "Build a bike and test it", _draw_garage, self._open_garage),
        ]
        self.form.focus = self._tiles[0].label

    def draw_content(self, canvas: Canvas, area: Rect) -> None:
        column, screen = Column(area), self.window.screen
        cells = [
            c
            for _ in range(2)
            for c in split_row(column.take_row(_TILE_HEIGHT, 14), _COLUMN_COUNT, 14)
        ]
        for cell, tile in zip(cells, self._tiles, strict=True):
            self.form.add_surface(tile.label, cell, tile.action, scale_alpha(style.FAINT, 0.6), 10)
            tile.draw_picture(canvas, cell.inset(10, 10, 0)._replace(height=_PICTURE_HEIGHT))
            start = cell.get_point(0, 0) + 12 + 1j * (_PICTURE_HEIGHT + 30)
            canvas.draw_text(tile.label, start, 16, style.TEXT, bold=True)
            canvas.draw_text(tile.description, start + 23j, 12, style.DIM)
            canvas.draw_badge(tile.key, start + cell.width - 35, 14, 5, style.GOLD, style.FAINT)
        headings = split_row(column.take_row(22, 2), _COLUMN_COUNT, 14)
        cells = split_row(column.take_row(34), _COLUMN_COUNT, 14)
        if isinstance(screen, SimulationScreen) and screen.has_binding("W"):
            track = screen.settings.track
            for heading, text in zip(headings, ("Gravity, now", "Grip, now"), strict=False):
                self.form.add_heading(Column(heading), text)
            add_world_choices(self.form, cells, track.gravity, track.friction, screen.change_world)
        else:
            canvas.draw_text(
                "Runs are saved after every generation.", cells[0].get_point(0, 0.5), 12, style.DIM
            )
        back, leave = split_row(cells[-1], 2)
        self.form.add_button(back, "Back", self.dismiss)
        self.form.add_button(leave, "Quit", self.window.request_quit)

    def on_key_press(self, key: str) -> Response:
        labels = [tile.label for tile in self._tiles]
        if self.form.focus in labels and key in ("UP", "DOWN"):
            self.form.move_focus(_COLUMN_COUNT if key == "DOWN" else -_COLUMN_COUNT)
            return ""
        if self.form.focus is None and key in ("UP", "DOWN", "LEFT", "RIGHT"):
            key = "TAB"
        tile = next((tile for tile in self._tiles if tile.key == key), None)
        return tile.action() or "" if tile else super().on_key_press(key)

    def _open_new_run(self) -> None:
        self.window.push_screen(NewRunDialog())

    def _open_runs(self) -> None:
        launcher = self.window.launcher
        picker = RunPicker(launcher.open_path, lambda entry: launcher.resume_run(entry.run.path))
        self.window.push_screen(picker)

    def _open_library(self) -> None:
        self.window.push_screen(Library())

    def _open_opponent_picker(self) -> None:
        def start_race(entry: ChampionEntry) -> None:
            opponent = entry.get_champion()
            opponent.require_scene("dunes")
            self.window.show_screen(RaceScreen(ReplayConfig([opponent], opponent.settings, 0)))

        picker = ChampionPicker("Choose an opponent", "Race it", start_race)
        if path := self.window.launcher.open_path:
            picker.list.select_first(
                lambda e: e.path.name == path.name and e.path.resolve() == path
            )
        self.window.push_screen(picker)

    def _open_editor(self) -> None:
        TrackEditor.show_in(self.window)

    def _open_garage(self) -> None:
        Garage.show_in(self.window)


def _draw_pack(canvas: Canvas, rect: Rect) -> None:
    previews.draw_bike_card(canvas, rect, (_VAN, _PINK), (Bike(), _GREEN), (_WEDGE, _YELLOW))


def _draw_chart(canvas: Canvas, rect: Rect) -> None:
    previews.draw_sky(canvas, rect)
    xs = np.linspace(0, 1, 15)
    line = rect.get_point(xs, 0.2 + 0.7 * np.exp(-2.6 * xs) + 0.05 * np.sin(17 * xs))
    canvas.draw_band(line, rect.get_point(xs, 1), *scale_alpha(style.DARK, [0.35, 0.7]))
    canvas.draw_path(line[:-1], 2.5, style.GOLD)
    canvas.draw_discs(line[-2], 5, style.GOLD)


def _draw_star(canvas: Canvas, rect: Rect) -> None:
    previews.draw_bike_card(canvas, rect, (Bike(), style.GOLD))
    for x, y, size in ((0.16, 0.4, 24), (0.84, 0.3, 30), (0.27, 0.17, 14)):
        canvas.draw_text("★", rect.get_point(x, y), size, style.GOLD, "centre")


def _draw_race(canvas: Canvas, rect: Rect) -> None:
    previews.draw_bike_card(canvas, rect, (Bike(), _BLUE), (Bike(), PLAYER_COLOUR))
    canvas.draw_badge("You", rect.get_point(0.76, 0.24), 16, 10, style.TEXT, style.PANEL)


@cache
def _create_sample_preview() -> previews.TrackPreview:
    xs = np.arange(0.0, 201)
    points = np.column_stack([xs, 6 * np.sin(xs / 13) + 3 * np.sin(xs / 31)])
    obstacles = ObstacleConfig("gap", 45, 12), ObstacleConfig("arch", 150, 1)
    config = TrackConfig(points=tuple(map(tuple, points)), obstacles=obstacles)
    return previews.create_track_preview(config.build())


def _draw_track(canvas: Canvas, rect: Rect) -> None:
    previews.draw_track_card(canvas, rect, _create_sample_preview())
    canvas.draw_discs(rect.get_point(0.52, 0.42), 24, style.WHITE, stroke=2)


def _draw_garage(canvas: Canvas, rect: Rect) -> None:
    ground, scale = previews.draw_bike_card(canvas, rect, (_WEDGE, _BLUE))
    points = ground + scale * np.conjugate([handle.locate(_WEDGE) for handle in HANDLES.values()])
    canvas.draw_discs(points[4:], 4, style.DARK)
    canvas.draw_discs(points[4:], 2.8, style.WHITE)
