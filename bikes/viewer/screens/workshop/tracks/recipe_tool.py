"""The tool that adjusts the recipe, the ending and the world."""

import textwrap
from functools import partial

from bikes.dunes import TrackConfig
from bikes.viewer.editing.track import resize_points
from bikes.viewer.graphics import style
from bikes.viewer.screens.base import Response
from bikes.viewer.screens.workshop.tracks.tool import Tool
from bikes.viewer.screens.workshop.world import add_world_choices
from bikes.viewer.widgets.form import Column, Form, Range

_LENGTHS = Range(40, 2000, 20, "{:,.0f} m")
_RECIPE_RANGES = {
    "length": _LENGTHS,
    "height": Range(0, 30, 0.2, "{:.1f} m"),
    "wavelength": Range(5, 100, 1, "{:g} m"),
    "octaves": Range(1, 6, 1),
    "roughness": Range(0, 1, 0.05, "{:.0%}"),
}


class RecipeTool(Tool):
    _previous_point: complex | None = None
    _unresized: TrackConfig | None = None  # so that one drag can shorten and lengthen again

    def get_height(self) -> float:
        return 300 if self.editor.document.points else 394

    def get_hint(self) -> str:
        return "Drag the picture to look around"

    def draw_controls(self, form: Form, column: Column) -> None:
        editor, config = self.editor, self.editor.document
        endings = {"Finish": (False, False), "Abyss": (True, False)}
        if config.points:
            form.add_slider(column, "Length", editor.track.length, _LENGTHS, self._resize)
            text = "This track is a list of points, so every seed gives the same course."
            for line in textwrap.wrap(text, 36):
                form.canvas.draw_text(line, column.take_row(18, 0).get_point(0, 0.6), 12, style.DIM)
            column.take_row(4)
            form.add_button(
                column.take_row(gap=24), "Replace it with a recipe", self._restore_recipe
            )
        else:
            for field, bounds in _RECIPE_RANGES.items():
                value = getattr(config, field)
                form.add_slider(
                    column, field.title(), value, bounds, partial(self._set_field, field)
                )
            column.take_row(0)
            form.add_button(
                column.take_row(),
                f"Another course (seed {editor.seed})",
                self._advance_seed,
                name="Another course",
            )
            endings["Endless"] = False, True
        form.add_heading(column, "Ending")
        ending = config.bottomless, config.is_endless
        form.add_choice(
            column.take_row(),
            endings,
            ending,
            lambda value: editor.update_fields(bottomless=value[0], endless=value[1]),
        )
        form.add_heading(column, "Gravity and grip")
        rects = [column.take_row(), column.take_row()]
        add_world_choices(form, rects, config.gravity, config.friction, editor.update_fields)

    def drag_to(self, point: complex) -> Response:
        previous, self._previous_point = self._previous_point, point
        return self.editor.on_drag(0j if previous is None else point - previous)

    def finish_drag(self) -> None:
        self._previous_point = self._unresized = None

    def _set_field(self, field: str, value: float) -> None:
        self.editor.update_fields(**{field: value})

    def _advance_seed(self) -> None:
        self.editor.seed += 1

    def _resize(self, length: float) -> None:
        self._unresized = self._unresized or self.editor.get_points_config()
        self.editor.history.value = resize_points(self._unresized, length)

    def _restore_recipe(self) -> None:
        self.editor.update_fields(points=(), obstacles=(), length=self.editor.track.length)
