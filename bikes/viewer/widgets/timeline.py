"""The timeline of a run: its records, new champions and new species, and a cursor."""

import numpy as np

from bikes.runs.archive.records import Mark
from bikes.viewer.graphics import style
from bikes.viewer.graphics.canvas import Canvas, Rect
from bikes.viewer.graphics.style import MARGIN, scale_alpha

HEIGHT = 38.0
_MIN_SPAN = 10  # generations
_LABEL_WIDTH, _COUNTER_WIDTH = 84.0, 104.0
_LANES = (
    (Mark.RECORD, "★ record", style.GOLD),
    (Mark.CHAMPION, "♛ champion", style.WHITE),
    (Mark.SPECIES, "◆ species", style.ADDED),
)


class Timeline:
    """`flags` holds the marks of each generation so far, from the first."""

    def __init__(self) -> None:
        self.flags = bytearray()
        self.rect = self._axis = Rect(0, 0, -1, -1)  # as last drawn
        self._span = _MIN_SPAN

    def get_position(self, generation: int) -> complex:
        """Return the canvas point of `generation`."""
        return complex(self._axis.get_point((generation - 0.5) / self._span, 0.5))

    def find_generation(self, x: float) -> int | None:
        """Return the recorded generation nearest to the canvas coordinate `x`, if there is any."""
        index = int(np.clip((x - self._axis.x) / self._axis.width * self._span, 0, self._span - 1))
        if any(self.flags[index : index + 1]):
            return index + 1
        recorded = np.flatnonzero(np.array(self.flags))
        return int(recorded[np.abs(recorded - index).argmin()]) + 1 if recorded.size else None

    def draw(self, canvas: Canvas, generation: int, left: float = MARGIN) -> None:
        """Draw it along the bottom of the frame from `left`, with the cursor at `generation`."""
        frame, last = canvas.frame, max(generation, len(self.flags))
        top = frame.bottom - 2 * MARGIN - HEIGHT
        self.rect = rect = Rect(left, top, frame.right - MARGIN - left, HEIGHT)
        width = rect.width - _LABEL_WIDTH - _COUNTER_WIDTH
        self._axis = axis = Rect(rect.x + _LABEL_WIDTH, top + 3, width, HEIGHT - 6)
        self._span = span = max(_MIN_SPAN, last)
        canvas.draw_box(rect, style.PANEL, 9)
        flags, cell = np.array(self.flags), width / span
        cursor_x = self.get_position(generation).real - max(cell, 4) / 2
        cursor = axis._replace(x=cursor_x, width=max(cell, 4))
        canvas.draw_box(cursor, scale_alpha(style.GOLD, 0.3 if cell > 8 else 0.9), min(cell / 2, 5))
        first = len(self.flags) - len(self.flags.lstrip(b"\0"))
        for lane, (mark, label, colour) in enumerate(_LANES):
            y = (lane + 0.5) / len(_LANES)
            canvas.draw_text(label, axis.get_point(0, y) - _LABEL_WIDTH + 10, 9.5, colour)
            canvas.draw_path(axis.get_point(np.array([first, last]) / span, y), 1, style.FAINT)
            columns = np.unique(np.round((np.flatnonzero(flags & mark.value) + 0.5) * cell))
            canvas.draw_discs(
                axis.get_point(columns / width, y), np.clip(cell / 2, 1.5, 3.5), colour
            )
        centre = complex(rect.right - _COUNTER_WIDTH / 2, rect.centre.imag)
        canvas.draw_text("GENERATION", centre - 8j, 9.5, style.DIM, "centre", bold=True)
        counter = f"{generation} of {last}"
        canvas.draw_text(counter, centre + 7j, 12, style.GOLD, "centre", True, _COUNTER_WIDTH - 4)
