"""The glyph atlas. Text is drawn as quads from one texture, so changing it is cheap."""

from functools import cache, lru_cache

import moderngl
import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw

from bikes.viewer.graphics.fonts import find_main_font, select_font, split_runs

_SIDE = 2048  # px


class GlyphAtlas:
    """Rasterizes glyphs on demand into one texture of `context`."""

    def __init__(self, context: moderngl.Context) -> None:
        find_main_font(bold=False)
        self.get_line = lru_cache(maxsize=2048)(self._lay_out_line)
        self._get_glyph = cache(self._add_glyph)
        self._x = self._y = self._row_height = 0
        self.version = 0  # rows from an earlier one point at the wrong glyphs
        self._texture = context.texture((_SIDE, _SIDE), components=1)
        self._texture.use()

    def _lay_out_line(self, text: str, size: int, bold: bool) -> tuple[NDArray[np.float32], float]:
        """Return a row per glyph, relative to the baseline's start, and the width."""
        runs, pen = split_runs(text), 0.0
        rows = np.zeros((len(runs), 12), np.float32)
        for row, run in zip(rows, runs, strict=True):
            left, *rest, advance = self._get_glyph(run, size, bold)
            row[4:10] = round(pen) + left, *rest
            pen += advance
        return rows, pen

    def _add_glyph(self, run: str, size: int, bold: bool) -> tuple[float, ...]:
        font, run = select_font(run, size, bold)
        left, top, right, bottom = map(int, font.getbbox(run, anchor="ls"))
        width, height = min(_SIDE, max(1, right - left)), max(1, bottom - top)
        if self._x + width > _SIDE:
            self._x, self._y, self._row_height = 0, self._y + self._row_height, 0
        if self._y + height > _SIDE:  # full, after many changes of size: start again
            self._x = self._y = self._row_height = 0
            self.version += 1
            self._get_glyph.cache_clear()
            self.get_line.cache_clear()
        x, y = self._x, self._y
        self._x, self._row_height = x + width, max(self._row_height, height)
        image = Image.new("L", (width, height))
        ImageDraw.Draw(image).text((-left, -top), run, 255, font, anchor="ls")
        self._texture.write(image.tobytes(), (x, y, width, height))
        return left, top, width, height, x, y, font.getlength(run)
