"""The tool that sculpts the ground."""

from functools import partial

from bikes.dunes import Track
from bikes.viewer.editing.sculpting import BRUSHES, Stroke
from bikes.viewer.editing.track import update_track
from bikes.viewer.graphics.canvas import Canvas
from bikes.viewer.screens.base import Response
from bikes.viewer.screens.workshop.tracks.tool import CONVERSION_NOTICE, Tool
from bikes.viewer.widgets.form import Column, Form, Range


class SculptTool(Tool):
    _brush, _radius = "Pull", 10.0
    _stroke: Stroke | None = None

    def get_height(self) -> float:
        return 112

    def get_hint(self) -> str:
        return BRUSHES[self._brush]

    def get_preview(self) -> Track | None:
        return self._stroke.track if self._stroke else None

    def draw_controls(self, form: Form, column: Column) -> None:
        form.add_heading(column, "Brush")
        brushes = {name: name for name in BRUSHES}
        form.add_choice(
            column.take_row(gap=12), brushes, self._brush, partial(setattr, self, "_brush")
        )
        widths = Range(2, 80, 2, "{:g} m")
        form.add_slider(column, "Width", 2 * self._radius, widths, self._set_width)

    def draw_cursor(self, canvas: Canvas, pointer: complex | None) -> None:
        if pointer is not None:
            view = self.editor.view
            x = view.unproject(pointer).real
            view.highlight_ground(canvas, self.editor.track, x - self._radius, x + self._radius)

    def drag_to(self, point: complex) -> Response:
        point = self.editor.view.unproject(point)
        if self._stroke:
            self._stroke.move_to(point)
            return None
        self._config = self.editor.get_points_config()
        self._stroke = Stroke(self._config, self._brush, self._radius, point)
        return None

    def finish_drag(self) -> None:
        stroke, self._stroke = self._stroke, None
        if stroke and (config := update_track(self._config, points=stroke.points)) != self._config:
            if not self.editor.document.points:
                self.editor.window.toast.show_message(CONVERSION_NOTICE)
            self.editor.history.value = config

    def _set_width(self, width: float) -> None:
        self._radius = width / 2
