"""The help, and the frame of dialogs without controls."""

import math

from bikes.viewer.graphics import style
from bikes.viewer.graphics.canvas import Canvas, Rect
from bikes.viewer.graphics.style import scale_alpha
from bikes.viewer.legends import Legend, LegendEntry
from bikes.viewer.screens.base import Screen

_ROW_HEIGHT = 26.0
_LEGEND_ROW_HEIGHT = 22.0


def draw_dialog(canvas: Canvas, width: float, row_count: float, title: str) -> Rect:
    """Dim the frame, draw a centred panel for `row_count` rows, and return its content area."""
    frame, height = canvas.frame, row_count * _ROW_HEIGHT + 114
    canvas.draw_polygons(frame.corners, scale_alpha(style.DARK, 0.4))
    rect = Rect((frame.width - width) / 2, (frame.height - height) / 2, width, height)
    canvas.draw_box(rect, scale_alpha(style.DARK, 0.96), 14)
    canvas.draw_text(title, rect.get_point(0, 0) + 26 + 32j, 20, style.GOLD, bold=True)
    return rect.inset(26, 62, 22)


class HelpScreen(Screen):
    """Lists the controls of the screen below it, and explains its picture."""

    is_overlay = True

    def draw(self, canvas: Canvas) -> None:
        bindings = [*self.window.screen.get_bindings(), *self.window.get_bindings()]
        row_count = math.ceil(len(bindings) / 2)
        legend = self.window.screen.get_legend()
        legend_height = _LEGEND_ROW_HEIGHT * (
            math.ceil(len(legend.entries) / 2) + len(legend.rows) + 2 * bool(legend.entries)
        )
        row_height = min(_ROW_HEIGHT, (canvas.frame.height - legend_height - 130) / row_count)
        content_height = row_count * row_height + legend_height
        inside = draw_dialog(canvas, 860, content_height / _ROW_HEIGHT, "Keys")
        for index, (_, label, description, _) in enumerate(bindings):
            column, row = divmod(index, row_count)
            right = inside.get_point(column / 2, 0) + 60 + 1j * row_height * (row + 0.4)
            width = max(24, canvas.measure_text(label, 12, bold=True) + 14)
            canvas.draw_box(Rect(right.real - width, right.imag - 9, width, 19), style.FAINT, 5)
            canvas.draw_text(label, right - width / 2, 12, style.GOLD, "centre", bold=True)
            canvas.draw_text(description, right + 12, 13, style.TEXT)
        footer = self.window.screen.mouse_help.replace(", ", "   ·   ")
        canvas.draw_text(
            footer, inside.get_point(0.5, 1) - 1j * (legend_height + 12), 12, style.DIM, "centre"
        )
        if legend.entries:
            _draw_legend(canvas, inside.inset(0, inside.height - legend_height, 0), legend)


def _draw_legend(canvas: Canvas, area: Rect, legend: Legend) -> None:
    def draw_entry(entry: LegendEntry, position: complex) -> float:
        canvas.draw_text(entry.symbol, position + 8, 14, entry.colour, "centre")
        canvas.draw_text(entry.text, position + 22, 12.5, style.TEXT)
        return 36 + canvas.measure_text(entry.text, 12.5)

    origin, row_count = complex(area.x, area.y + 20), math.ceil(len(legend.entries) / 2)
    canvas.draw_text("What you see", origin, 20, style.GOLD, bold=True)
    origin += 32j
    for index, entry in enumerate(legend.entries):
        column, row = divmod(index, row_count)
        draw_entry(entry, origin + column * area.width / 2 + 1j * _LEGEND_ROW_HEIGHT * row)
    for row, (title, entries) in enumerate(legend.rows.items(), start=row_count):
        position = origin + 1j * (_LEGEND_ROW_HEIGHT * row + 4)
        canvas.draw_text(title, position, 12.5, style.DIM)
        position += 72
        for entry in entries:
            position += draw_entry(entry, position)
