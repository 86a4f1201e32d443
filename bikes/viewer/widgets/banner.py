"""Announcements, shown one at a time below the minimap."""

from collections import deque
from typing import NamedTuple

from bikes.viewer.graphics import style
from bikes.viewer.graphics.canvas import Canvas, Rect
from bikes.viewer.graphics.style import scale_alpha

_SECONDS, _QUEUED_SECONDS, _FADE_SECONDS = 3.5, 2.0, 0.25
_MAX_QUEUED = 4  # in turbo, older announcements are dropped
_TOP = 132.0


class Announcement(NamedTuple):
    title: str
    detail: str


class Banner:
    """A queue of announcements. The first is on screen."""

    def __init__(self) -> None:
        self.queue: deque[Announcement] = deque(maxlen=_MAX_QUEUED)
        self._age = 0.0

    def update(self, seconds: float) -> None:
        """Advance by `seconds` of wall time."""
        self._age = self._age + seconds if self.queue else 0.0
        if self._age >= (_QUEUED_SECONDS if len(self.queue) > 1 else _SECONDS):
            self.queue.popleft()
            self._age = 0.0

    def draw(self, canvas: Canvas) -> None:
        if self.queue:
            alpha = min(1.0, min(self._age, _SECONDS - self._age) / _FADE_SECONDS)
            draw_announcement(canvas, self.queue[0], _TOP, alpha)


def draw_announcement(canvas: Canvas, text: Announcement, top: float, alpha: float = 1.0) -> None:
    """Draw `text` in a centred panel whose upper edge is at `top`."""
    width = 48 + max(
        canvas.measure_text(text.title, 22, True), canvas.measure_text(text.detail, 13)
    )
    rect = Rect((canvas.frame.width - width) / 2, top, width, 68)
    canvas.draw_box(rect, scale_alpha(style.PANEL, alpha), 16)
    centre = rect.centre
    canvas.draw_text(text.title, centre - 11j, 22, scale_alpha(style.GOLD, alpha), "centre", True)
    canvas.draw_text(text.detail, centre + 17j, 13, scale_alpha(style.TEXT, alpha), "centre")
