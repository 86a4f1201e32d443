"""The latest message, which fades out by itself."""

import textwrap

from bikes.viewer.graphics import style
from bikes.viewer.graphics.canvas import Canvas, Rect
from bikes.viewer.graphics.style import scale_alpha


class Toast:
    def __init__(self) -> None:
        self.text, self.remaining_seconds = "", 0.0

    def show_message(self, text: str) -> None:
        self.text, self.remaining_seconds = text, 1.8 + len(text) / 25

    def draw(self, canvas: Canvas) -> None:
        if self.remaining_seconds <= 0:
            return
        alpha = min(1.0, self.remaining_seconds / 0.4)
        lines = textwrap.wrap(self.text, 62, max_lines=5)
        width = max((canvas.measure_text(line, 14) for line in lines), default=0) + 32
        rect = Rect((canvas.frame.width - width) / 2, 92, width, 12 + 20 * len(lines))
        canvas.draw_box(rect, scale_alpha(style.TEXT, 0.95 * alpha), 16)
        for row, line in enumerate(lines):
            position = rect.get_point(0.5, 0) + 1j * (16 + 20 * row)
            canvas.draw_text(line, position, 14, scale_alpha(style.DARK, alpha), "centre")
