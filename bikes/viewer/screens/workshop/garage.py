"""The bike editor."""

import math
from functools import partial
from pathlib import Path
from typing import Self

import numpy as np
from msgspec.structs import replace

from bikes.dunes import Bike, TrackConfig
from bikes.dunes.bike import BODY_GENES, STOCK_BIKE
from bikes.dunes.terrain.layouts import ARCH_CLEARANCE
from bikes.files.validation import to_table
from bikes.runs.champion import CHAMPION_FILE, Champion
from bikes.viewer.editing.bike import HANDLES
from bikes.viewer.graphics import style
from bikes.viewer.graphics.canvas import Canvas, Rect
from bikes.viewer.graphics.style import MARGIN, scale_alpha
from bikes.viewer.renderers.base import View
from bikes.viewer.renderers.dunes.backdrop import draw_backdrop
from bikes.viewer.renderers.dunes.camera import Camera
from bikes.viewer.renderers.dunes.ground import draw_ground
from bikes.viewer.renderers.dunes.scenery import compute_scenery
from bikes.viewer.renderers.previews import draw_parked_bike
from bikes.viewer.replay_config import ReplayConfig
from bikes.viewer.screens.base import Response
from bikes.viewer.screens.race import RaceScreen
from bikes.viewer.screens.replay import ReplayScreen
from bikes.viewer.screens.workshop.editor import PANEL_WIDTH, Editor, load_shipped_champion
from bikes.viewer.screens.workshop.entries import ChampionEntry, TrackEntry
from bikes.viewer.screens.workshop.pickers import ChampionPicker, TrackPicker
from bikes.viewer.widgets.form import SLIDER_HEIGHT, Column, Control, Range, split_row
from bikes.viewer.widgets.panels import draw_panel

_METRES, _SHARE, _SIGNED = "{:.2f} m", "{:.0%}", "{:+.0%}"
_TABS = {  # the format of each field's value
    "Chassis": {
        **dict.fromkeys(("rear_radius", "front_radius", "wheelbase", "travel"), _METRES),
        **{"stiffness": "{:.2f} Hz", "gearing": "{:.2f}", "rear_drive": _SHARE},
        **{"weight_forward": _SIGNED, "weight_height": _SHARE},
    },
    "Hull": {
        **{"hull_length": _METRES, "hull_height": _METRES, "hump": _SIGNED},
        **dict.fromkeys(("nose_height", "tail_height", "front_floor", "rear_floor"), _SHARE),
        **dict.fromkeys(("front_shoulder", "rear_shoulder", "front_top", "rear_top"), _SIGNED),
    },
}
_LEVEL_TRACK = TrackConfig(height=0, length=100).build()
_STAGE_SIZE = 4.7, 3.3  # m that are in view
_STATS_HEIGHT, _HANDLE_REACH = 74.0, 14.0


class Garage(Editor[Bike]):
    """Its file is a genome: the driver, on this bike."""

    noun, directory, suffix = "bike", "genomes", ".json"
    mouse_help = "drag a corner of the hull, drag a hub, drag the weight, drop a genome to open it"

    def __init__(self, bike: Bike) -> None:
        super().__init__(bike)
        self.track: TrackConfig | None = None  # the user's choice
        self._default_driver, self._tab = load_shipped_champion("dunes"), "Chassis"
        self._dragged: str | None = None
        self._grab_offset = 0j  # m from the pointer to the dragged handle
        self._ground, self._scale = 0j, 1.0  # the canvas point below the bike, and units per metre

    @classmethod
    def create_default(cls) -> Self:
        return cls(STOCK_BIKE)

    def open_champion(self, champion: Champion) -> Response:
        """Edit the bike of `champion`, which becomes the driver."""
        champion.require_scene("dunes")

        def open_bike() -> None:
            path = Path(champion.source)
            self.open_document(
                champion.settings.bike,
                path if path.is_file() and path.name != CHAMPION_FILE else Path(champion.name),
            )
            self.driver = champion

        return self.confirm_discard(open_bike)

    def get_driver(self) -> Champion:
        return self.driver or self._default_driver

    def write_file(self, path: Path) -> None:
        self._mount_driver(self.document).save(path)

    def open_picker(self) -> None:
        picker = ChampionPicker(
            "Open a bike", "Open", lambda e: self.open_champion(e.get_champion())
        )
        self.window.push_screen(picker)

    def start_replay(self) -> None:
        driver = self._mount_driver(self.document)
        self.window.show_screen(ReplayScreen(ReplayConfig([driver], driver.settings, 0)))

    def start_race(self) -> None:
        opponent = self._mount_driver(self.get_driver().settings.bike)
        self.window.show_screen(
            RaceScreen(ReplayConfig([opponent], opponent.settings, 0), self.document)
        )

    def start_run(self) -> str:
        table = {"track": to_table(self._get_track()), "bike": to_table(self.document)}
        return self.window.launcher.start_run(table)

    def finish_gesture(self) -> None:
        self._dragged = None
        super().finish_gesture()

    def on_drop(self, path: Path) -> Response:
        return self.open_champion(ChampionEntry(path, path.is_dir()).get_champion()) or ""

    def draw_form(self, canvas: Canvas) -> None:
        frame, left = canvas.frame, PANEL_WIDTH + 2 * MARGIN
        stage = Rect(left, 70, frame.width - left - MARGIN, frame.height - _STATS_HEIGHT - 150)
        self._scale = min(stage.width / _STAGE_SIZE[0], stage.height / _STAGE_SIZE[1])
        self._ground = complex(stage.get_point(0.5, 1))
        self._draw_scene(canvas)
        self._draw_handles(canvas)
        canvas.flush()
        self._draw_sliders(canvas)
        self._draw_stats(
            canvas,
            stage._replace(y=frame.bottom - _STATS_HEIGHT - 2 * MARGIN, height=_STATS_HEIGHT),
        )
        self.draw_toolbar(canvas)
        hint = "Drag the dots to move the bike's parts      H  help"
        canvas.draw_text(
            hint, complex(stage.centre.real, frame.bottom - 12), 11, style.TEXT, "centre"
        )

    def _get_track(self) -> TrackConfig:
        return self.track or self.get_driver().settings.track

    def _mount_driver(self, bike: Bike) -> Champion:
        """Return the driver on `bike` and the test track. Its results stay only if they hold."""
        driver = self.get_driver()
        settings = replace(driver.settings, bike=bike, track=self._get_track())
        return (
            driver
            if settings == driver.settings
            else Champion(driver.name, driver.genome, settings)
        )

    def _draw_scene(self, canvas: Canvas) -> None:
        camera = Camera(50 + 0j, view := View())
        camera.frame = canvas.frame
        view.pan = self._ground - camera.project(camera.focus)
        scenery = compute_scenery(_LEVEL_TRACK, 0)
        draw_backdrop(canvas, camera, scenery, self._ground.imag + 8)
        draw_ground(canvas, camera, _LEVEL_TRACK, scenery)
        draw_parked_bike(canvas, self.document, self._ground, self._scale)

    def _draw_handles(self, canvas: Canvas) -> None:
        for name, handle in HANDLES.items():
            point = self._ground + self._scale * handle.locate(self.document).conjugate()
            rect = Rect(point.real, point.imag, 0, 0).inset(*[-_HANDLE_REACH] * 3)
            is_hovered = rect.contains(self.form.pointer) and not self._dragged
            is_active = name == self._dragged or is_hovered
            self.form.controls[name] = Control(rect, drag=self._drag_handle)
            colour = (
                style.NEGATIVE if name == "weight" else style.GOLD if is_active else style.WHITE
            )
            canvas.draw_discs(point, 8.5 + 2 * is_active, style.DARK)
            canvas.draw_discs(point, 6 + 2 * is_active, colour)
            if name == "weight":
                arms = 4 * np.array([1, 1j])
                canvas.draw_lines(point - arms, point + arms, 1.6, style.DARK)
            if is_active:
                canvas.draw_badge(name, point - 26j, 16, 10, style.TEXT, style.PANEL)

    def _draw_sliders(self, canvas: Canvas) -> None:
        fields, form = _TABS[self._tab], self.form
        column = Column(self.draw_side_panel(canvas, 140 + SLIDER_HEIGHT * len(fields)))
        form.add_choice(
            column.take_row(gap=10), {tab: tab for tab in _TABS}, self._tab, self._set_tab
        )
        for field, template in fields.items():
            low, high = BODY_GENES[field]
            bounds = Range(low, high, 0.05 if high - low >= 1.5 else 0.01, template)
            label, value = field.replace("_", " ").capitalize(), getattr(self.document, field)
            form.add_slider(column, label, value, bounds, partial(self._set_field, field))
        column.take_row(4)
        stock, random = split_row(column.take_row(), 2)
        form.add_button(stock, "Stock bike", partial(self._set_bike, STOCK_BIKE))
        form.add_button(random, "Surprise me", self._randomize_bike)
        label = f"Test track: {self._get_track().name} ▾"
        form.add_button(column.take_row(), label, self._open_tracks, name="Test track")

    def _draw_stats(self, canvas: Canvas, rect: Rect) -> None:
        inside = draw_panel(canvas, rect)
        stats = _measure_bike(self.document), _measure_bike(STOCK_BIKE).values()
        cells = split_row(inside, len(stats[0]))
        for cell, (label, (value, unit)), (stock, _) in zip(
            cells, stats[0].items(), stats[1], strict=True
        ):
            centre, note, colour = cell.centre, "as stock", scale_alpha(style.DIM, 0.7)
            if round(100 * (value / stock - 1)):
                note, colour = f"{value / stock - 1:+.0%} on stock", style.POSITIVE
            if label == "Height" and value > ARCH_CLEARANCE:
                note, colour = "too tall for arches", style.NEGATIVE
            text = f"{value:,.{max(0, 2 - int(math.log10(value)))}f} {unit}"
            canvas.draw_text(label.upper(), centre - 20j, 10.5, style.DIM, "centre", True)
            canvas.draw_text(text, centre, 17, style.TEXT, "centre", True)
            canvas.draw_text(note, centre + 20j, 11, colour, "centre")

    def _drag_handle(self, point: complex) -> None:
        if self._dragged is None:  # of overlapping handles, take the nearest
            target = ((point - self._ground) / self._scale).conjugate()
            self._dragged = min(
                HANDLES, key=lambda n: abs(HANDLES[n].locate(self.document) - target)
            )
            self._grab_offset = HANDLES[self._dragged].locate(self.document) - target
            return
        target = ((point - self._ground) / self._scale).conjugate() + self._grab_offset
        self._set_bike(HANDLES[self._dragged].drag_to(self.document, target))

    def _set_tab(self, tab: str) -> None:
        self._tab = tab

    def _set_bike(self, bike: Bike) -> None:
        self.history.value = bike

    def _set_field(self, field: str, value: float) -> None:
        self._set_bike(replace(self.document, **{field: value}))

    def _randomize_bike(self) -> None:
        self._set_bike(Bike.from_genes(np.random.default_rng().random(len(BODY_GENES)).tolist()))

    def _open_tracks(self) -> None:
        def set_track(entry: TrackEntry) -> None:
            self.track = entry.get_config()

        self.window.push_screen(TrackPicker("Choose the test track", "Choose", set_track))


def _measure_bike(bike: Bike) -> dict[str, tuple[float, str]]:
    """Return each figure of the bar below the bike, and its unit."""
    force = bike.torque * (
        bike.rear_drive / bike.rear_radius + (1 - bike.rear_drive) / bike.front_radius
    )
    return {
        "Mass": (bike.mass, "kg"),
        "Torque": (bike.torque, "N·m"),
        "Pull": (force / bike.mass, "N/kg"),
        "Top spin": (bike.top_spin, "rad/s"),
        "Height": (bike.travel + max(bike.radii) + bike.roof, "m"),
    }
