"""One line of editable text."""

import unicodedata

from bikes.viewer.graphics import style
from bikes.viewer.graphics.canvas import Canvas, Rect
from bikes.viewer.graphics.style import scale_alpha

_MAX_LENGTH = 60  # characters; at 4 bytes each, they fit a file name
_SIZE = 15


class TextInput:
    """`text` starts selected, so that typing replaces it."""

    def __init__(self, text: str = "", placeholder: str = "") -> None:
        self._placeholder = placeholder
        self.select_text(text)

    def select_text(self, text: str) -> None:
        """Replace the text, and select all of it."""
        self.text = text[:_MAX_LENGTH]
        self._cursor, self.is_selected = len(self.text), True

    def insert_text(self, text: str) -> None:
        if text := "".join(filter(str.isprintable, text)):
            self._replace_range(self._cursor, self._cursor, text)

    def handle_key(self, key: str) -> bool:
        """Apply `key`, and return whether it is one that edits or moves the cursor."""
        cursor, end = self._cursor, len(self.text)
        targets = {"LEFT": max(0, cursor - 1), "RIGHT": min(end, cursor + 1), "HOME": 0, "END": end}
        if key in targets:
            self._cursor, self.is_selected = targets[key], False
        elif key == "BACKSPACE":
            self._replace_range(targets["LEFT"], cursor, "")
        elif key == "DELETE":
            self._replace_range(cursor, cursor + 1, "")
        elif key == "CTRL+A":
            self.select_text(self.text)
        else:
            return False
        return True

    def draw(self, canvas: Canvas, rect: Rect) -> None:
        canvas.draw_box(rect, scale_alpha(style.FAINT, 0.7), 7)
        canvas.draw_box(rect, scale_alpha(style.GOLD, 0.55), 7, stroke=1.2)
        start, width, first = rect.get_point(0, 0.5) + 12, rect.width - 24, 0
        while canvas.measure_text(self.text[first : self._cursor], _SIZE) > width - _SIZE:
            first += 1
        advance = canvas.measure_text(self.text[first : self._cursor], _SIZE)
        if self.is_selected and self.text:
            selection = Rect(start.real - 2, start.imag - 11, advance + 4, 22)
            canvas.draw_box(selection, scale_alpha(style.POSITIVE, 0.35), 3)
        canvas.draw_lines(start + advance - 9j, start + advance + 9j, 1.5, style.GOLD)
        if self.text:
            canvas.draw_text(self.text[first:], start, _SIZE, style.TEXT, max_width=width)
        else:
            canvas.draw_text(self._placeholder, start + 5, 13, scale_alpha(style.DIM, 0.7))

    def _replace_range(self, start: int, end: int, text: str) -> None:
        start, end = (0, len(self.text)) if self.is_selected else (start, end)
        tail = self.text[end:]
        head = unicodedata.normalize("NFC", self.text[:start] + text)[: _MAX_LENGTH - len(tail)]
        self.text, self._cursor, self.is_selected = head + tail, len(head), False
