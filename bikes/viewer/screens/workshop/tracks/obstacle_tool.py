"""The tool that adds, moves and removes obstacles."""

from functools import partial
from typing import TYPE_CHECKING

from msgspec.structs import replace

from bikes.dunes.terrain.carving import compute_footprint
from bikes.dunes.terrain.kinds import OBSTACLE_KINDS, ObstacleConfig
from bikes.viewer.editing.track import (
    place_obstacle,
    replace_obstacles,
)
from bikes.viewer.graphics import style
from bikes.viewer.graphics.canvas import Canvas
from bikes.viewer.graphics.style import parse_colour, scale_alpha
from bikes.viewer.screens.base import Binding, Response
from bikes.viewer.screens.workshop.tracks.tool import CONVERSION_NOTICE, Tool
from bikes.viewer.widgets.form import Column, Form, Range, split_row

if TYPE_CHECKING:
    from bikes.viewer.screens.workshop.tracks.editor import TrackEditor


class ObstacleTool(Tool):
    def __init__(self, editor: TrackEditor) -> None:
        super().__init__(editor)
        self._kind = "gap"
        self._sizes = {name: kind.typical_size for name, kind in OBSTACLE_KINDS.items()}
        self._selected: ObstacleConfig | None = None
        self._grab_offset: float | None = None  # m from the pointer to the dragged obstacle

    @property
    def selected(self) -> ObstacleConfig | None:
        """Undo may have removed the last one that was clicked."""
        return self._selected if self._selected in self.editor.track.profile.obstacles else None

    def get_height(self) -> float:
        return 234 + 38 * (not self.editor.document.points)

    def get_hint(self) -> str:
        return "Click the ground to add one, and drag one to move it"

    def get_bindings(self) -> list[Binding]:
        return [Binding("DELETE BACKSPACE", "Del", "Remove the obstacle", self._remove_selected)]

    def draw_controls(self, form: Form, column: Column) -> None:
        cells = [cell for _ in range(4) for cell in split_row(column.take_row(), 2)]
        for cell, (name, kind) in zip(cells, OBSTACLE_KINDS.items(), strict=False):
            is_chosen, label = name == self._kind, kind.label.capitalize()
            fill = scale_alpha(style.GOLD, 0.24) if is_chosen else scale_alpha(style.FAINT, 0.6)
            form.add_surface(label, cell, partial(self._set_kind, name), fill)
            start = cell.get_point(0, 0.5) + 17
            form.canvas.draw_discs(start, 10, parse_colour(kind.colour))
            form.canvas.draw_text(kind.symbol, start - 0.5j, 13, style.DARK, "centre", True)
            form.canvas.draw_text(label, start + 17, 12, style.GOLD if is_chosen else style.TEXT)
        kind, config = OBSTACLE_KINDS[self._kind], self.editor.document
        step = 0.1 if kind.max_size < 20 else 0.5
        sizes = Range(kind.min_size, min(kind.max_size, 4 * kind.typical_size), step, "{:g} m")
        column.take_row(0)
        form.add_slider(column, "Size", self._get_size(), sizes, self._set_size)
        if not config.points:
            rate, rates = getattr(config, f"{self._kind}_rate"), Range(0, 20, 1, "{:g} per km")
            form.add_slider(column, "In the recipe", rate, rates, self._set_rate)
        column.take_row(0)
        form.add_button(
            column.take_row(), "Remove", self._remove_selected if self.selected else None
        )

    def draw_cursor(self, canvas: Canvas, pointer: complex | None) -> None:
        view, track = self.editor.view, self.editor.track
        if self.selected:
            view.highlight_ground(canvas, track, *compute_footprint(self.selected.lay_out()))
        if pointer is not None and not self._find_obstacle(x := view.unproject(pointer).real):
            kind, centre = OBSTACLE_KINDS[self._kind], view.camera.project_ground(track, x) - 22j
            canvas.draw_discs(centre, 14, scale_alpha(parse_colour(kind.colour), 0.75))
            canvas.draw_text(kind.symbol, centre - 1j, 18, style.DARK, "centre", True)

    def drag_to(self, point: complex) -> Response:
        x = self.editor.view.unproject(point).real
        if self._grab_offset is None:
            self._grab_offset, self._selected = 0.0, self._find_obstacle(x)
            if self._selected is None:
                return self._place_obstacle(ObstacleConfig(self._kind, x, self._get_size()))
            self._kind, self._grab_offset = self._selected.kind, self._selected.x - x
        elif self.selected and abs(x + self._grab_offset - self.selected.x) >= 1:
            return self._place_obstacle(replace(self.selected, x=x + self._grab_offset))
        return None

    def finish_drag(self) -> None:
        self._grab_offset = None

    def _find_obstacle(self, x: float) -> ObstacleConfig | None:
        """Return the obstacle at `x` m, which includes its sign."""
        obstacles = self.editor.track.profile.obstacles
        return next((each for each in obstacles if each.x - 5 <= x <= each.lay_out().end), None)

    def _place_obstacle(self, obstacle: ObstacleConfig) -> Response:
        editor, was_recipe = self.editor, not self.editor.document.points
        config, placed = place_obstacle(editor.get_points_config(), obstacle, self.selected)
        editor.history.value, self._selected = config, placed
        return CONVERSION_NOTICE if was_recipe else None

    def _get_size(self) -> float:
        config, kind = self.editor.document, self._kind
        if self.selected:
            return self.selected.size
        return (
            getattr(config, f"{kind}_size")
            if getattr(config, f"{kind}_rate")
            else self._sizes[kind]
        )

    def _set_kind(self, kind: str) -> None:
        self._kind, self._selected = kind, None

    def _set_size(self, size: float) -> Response:
        self._sizes[self._kind] = size
        if self.selected:
            return self._place_obstacle(replace(self.selected, size=size))
        self.editor.update_fields(**{f"{self._kind}_size": size})
        return None

    def _set_rate(self, rate: float) -> None:
        self._selected = None
        self.editor.update_fields(
            **{f"{self._kind}_rate": rate, f"{self._kind}_size": self._get_size()}
        )

    def _remove_selected(self) -> Response:
        if not (selected := self.selected):
            return "Click an obstacle first"
        config = self.editor.get_points_config()
        kept = (each for each in config.obstacles if each != selected)
        self.editor.history.value = replace_obstacles(config, kept)
        return None
