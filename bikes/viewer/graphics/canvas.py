"""Drawing in immediate mode.

Points are complex numbers, x + iy, from the top left, in units that grow with the window.
Every argument may be an array, to draw many things in one call.
"""

from collections.abc import Callable
from typing import Any, Literal, NamedTuple

import moderngl
import numpy as np
from numpy.typing import ArrayLike, NDArray
from PIL import Image

from bikes.viewer.graphics.glyphs import GlyphAtlas
from bikes.viewer.graphics.pipelines import GLYPHS, SHAPES, TRIANGLES, Pipeline, Rows

Align = Literal["left", "centre", "right"]
_Batch = tuple[Pipeline, Rows, bool]  # its vertices, and whether they are opaque
_FILLED = 1e6  # a stroke so wide that it leaves no hole
_MIN_FRAME = 1280, 720  # units; smaller windows are scaled down
_MIN_SCALE = 0.82  # px per unit; below it, text is too small to read


class Rect(NamedTuple):
    x: float
    y: float
    width: float
    height: float

    @property
    def right(self) -> float:
        return self.x + self.width

    @property
    def bottom(self) -> float:
        return self.y + self.height

    @property
    def centre(self) -> complex:
        return complex(self.x + self.width / 2, self.y + self.height / 2)

    @property
    def corners(self) -> Any:
        """Clockwise from the top left."""
        return self.get_point(np.array([0, 1, 1, 0]), np.array([0, 0, 1, 1]))

    def inset(self, side: float, top: float, bottom: float) -> Rect:
        return Rect(self.x + side, self.y + top, self.width - 2 * side, self.height - top - bottom)

    def get_point(self, x_fraction: Any, y_fraction: Any) -> Any:
        """Return the point at these fractions of the width and the height."""
        return self.x + x_fraction * self.width + 1j * (self.y + y_fraction * self.height)

    def contains(self, point: complex) -> bool:
        return self.x <= point.real <= self.right and self.y <= point.imag <= self.bottom

    def overlaps(self, other: Rect) -> bool:
        has_shared_x = self.x < other.right and other.x < self.right
        return has_shared_x and self.y < other.bottom and other.y < self.bottom


class Canvas:
    def __init__(self, context: moderngl.Context) -> None:
        self._context, self._atlas = context, GlyphAtlas(context)
        self._pipelines = [Pipeline(context, source) for source in (TRIANGLES, SHAPES, GLYPHS)]
        self._triangles, self._shapes, self._glyphs = self._pipelines
        blend: Any = context.SRC_ALPHA, context.ONE_MINUS_SRC_ALPHA, context.ONE, context.ONE
        context.blend_func = blend
        context.fbo.depth_mask = False  # or else each frame also clears the depth buffer
        self._pipeline, self._opaque = self._triangles, False
        self._pending: list[Rows] = []
        self._text: list[tuple[Rows, ArrayLike, tuple[int, int]]] = []
        self._batches: list[_Batch] = []  # of this frame
        self._cached_layers: dict[str, tuple[object, list[_Batch]]] = {}  # with their keys
        self._readback = bytearray()  # reused, as new memory costs page faults
        self.pixels = 0, 0
        self.scale = 1.0  # px per unit
        self.frame = Rect(0, 0, *_MIN_FRAME)

    def begin_frame(self, width: int, height: int) -> None:
        """Start an empty frame of `width` by `height` px."""
        if (width, height) != self.pixels:
            self.pixels = width, height
            fitting_scale = min(width / _MIN_FRAME[0], height / _MIN_FRAME[1])
            self.scale = max(fitting_scale, min(_MIN_SCALE, width / 975, height / 600))
            self.frame = Rect(0, 0, width / self.scale, height / self.scale)
            for pipeline in self._pipelines:
                pipeline.resize(width, height, self.scale)
        self._batches.clear()

    def flush(self) -> None:
        """Finish a layer. Within one, text lies on top of all else."""
        self._batch_pending()
        if self._text:
            lines, colours, pens = zip(*self._text, strict=True)
            rows, lengths = np.concatenate(lines), list(map(len, lines))
            rows[:, :4] = np.repeat(colours, lengths, axis=0)
            rows[:, 4:6] += np.repeat(pens, lengths, axis=0)
            self._batches.append((self._glyphs, rows.repeat(4, axis=0), False))
            self._text = []

    def draw_cached_layer(self, key: object, draw: Callable[[], None], slot: str = "") -> None:
        """Add the layer that `draw` produces. It is only called again once `key` has changed.

        Each `slot` caches one layer.
        """
        self.flush()
        key = key, self.pixels, self._atlas.version
        cached_key, batches = self._cached_layers.get(slot, (None, []))
        if key == cached_key:
            self._batches += batches
        else:
            first = len(self._batches)
            draw()
            self.flush()
            self._cached_layers[slot] = key, self._batches[first:]

    def render(self) -> None:
        """Submit the frame to OpenGL, without waiting for the result."""
        self.flush()
        self._context.viewport = 0, 0, *self.pixels
        self._context.clear(alpha=0)
        for pipeline, rows, opaque in self._batches:
            pipeline.draw(rows, opaque)

    def read_image(self) -> Image.Image:
        """Render the frame, and return its pixels."""
        self.render()
        return Image.frombytes("RGB", self.pixels, self.read_buffer(), "raw", "RGBX", 0, -1)

    def read_buffer(self) -> bytearray:
        """Return the last rendered frame as RGBX, upside down. The next call overwrites it."""
        if len(self._readback) != (byte_count := 4 * self.pixels[0] * self.pixels[1]):
            self._readback = bytearray(byte_count)
        self._context.fbo.read_into(self._readback, (0, 0, *self.pixels), components=4)
        return self._readback

    def draw_polygons(self, corners: ArrayLike, colours: ArrayLike) -> None:
        """Draw convex polygons, with `corners` along the last axis. Colours may vary by corner."""
        rows = self._create_vertices(corners, colours)
        last = rows.shape[-2] - 1
        fan = [corner for i in range(1, last, 2) for corner in (0, i, i + 1, min(i + 2, last))]
        self._add_vertices(self._triangles, rows.take(fan, axis=-2).reshape(-1, 6))

    def draw_band(self, top: Any, bottom: Any, above: ArrayLike, below: ArrayLike) -> None:
        """Fill the area between two paths, shaded from the colours of one to those of the other."""
        upper, lower = self._create_vertices(top, above), self._create_vertices(bottom, below)
        starts, ends = np.s_[..., :-1, :], np.s_[..., 1:, :]
        quads = np.concatenate([upper[starts], lower[starts], lower[ends], upper[ends]], axis=-1)
        self._add_vertices(self._triangles, quads.reshape(-1, 6))

    def draw_lines(self, start: Any, end: Any, width: Any, colour: ArrayLike) -> None:
        self._add_shapes(start, end, (width / 2, _FILLED, 0.0, 0.0), colour)

    def draw_path(self, points: NDArray[Any], width: Any, colour: ArrayLike) -> None:
        self.draw_lines(points[..., :-1], points[..., 1:], width, colour)

    def draw_discs(
        self, centre: Any, radius: Any, colour: ArrayLike, stroke: Any = _FILLED, blur: Any = 0.0
    ) -> None:
        self._add_shapes(centre, centre, (radius, stroke, blur, 0.0), colour)

    def draw_box(
        self, rect: Rect, colour: ArrayLike, radius: float = 0.0, stroke: float = _FILLED
    ) -> None:
        if rect.width > 0:
            radius = min(radius, rect.width / 2)
            centre, offset = rect.centre, rect.width / 2 - radius
            form = radius, stroke, 0.0, rect.height / 2 - radius
            self._add_shapes(centre - offset, centre + offset, form, colour)

    def draw_text(
        self,
        text: str,
        position: complex,
        size: float,
        colour: ArrayLike,
        align: Align = "left",
        bold: bool = False,
        max_width: float | None = None,
    ) -> None:
        """Draw one line, at most `max_width` wide, centred vertically on `position`."""
        text = text if max_width is None else self.truncate_text(text, size, max_width, bold)
        rows, width = self._lay_out_text(text, size, bold)
        shift = {"left": 0.0, "centre": 0.5, "right": 1.0}[align] * width
        x, y = position.real * self.scale - shift, (position.imag + 0.36 * size) * self.scale
        self._text.append((rows, colour, (round(x), round(y))))

    def draw_badge(
        self, text: str, centre: complex, padding: float, radius: float, colour: Any, fill: Any
    ) -> None:
        """Draw bold `text` in a box that is `padding` wider, with corners of `radius`."""
        width = self.measure_text(text, 11, bold=True) + padding
        self.draw_box(Rect(centre.real - width / 2, centre.imag - 10, width, 20), fill, radius)
        self.draw_text(text, centre, 11, colour, "centre", bold=True)

    def measure_text(self, text: str, size: float, bold: bool = False) -> float:
        return self._lay_out_text(text, size, bold)[1] / self.scale

    def truncate_text(self, text: str, size: float, width: float, bold: bool = False) -> str:
        """Return `text`, with an ellipsis for its end if it is wider than `width`."""
        while len(text) > 1 and (needed := self.measure_text(text, size, bold)) > width:
            text = text[: min(len(text) - 2, int(len(text) * max(width, 0) / needed))] + "…"
        return text

    def _lay_out_text(self, text: str, size: float, bold: bool) -> tuple[Rows, float]:
        return self._atlas.get_line(text, max(4, round(size * self.scale)), bold)

    def _create_vertices(self, points: ArrayLike, colours: ArrayLike) -> Rows:
        rows = np.empty((*np.shape(points), 6), np.float32)
        rows[..., :4], rows.view(np.complex64)[..., 2] = colours, points
        return rows

    def _add_shapes(self, start: Any, end: Any, form: Any, colour: ArrayLike) -> None:
        """Add rounded boxes along the axes from `start` to `end`. `form` is as in `SHAPES`."""
        if np.ndarray not in (type(start), type(end), type(form[0])):
            # Most calls draw one shape, and a numpy call costs more than its work.
            ends = start.real, start.imag, end.real, end.imag
            rows = np.array([(0, 0, 0, 0, *ends, *form)], np.float32)
        else:
            rows = np.empty((*np.broadcast(start, end, form[0]).shape, 12), np.float32)
            pairs = rows.view(np.complex64)
            pairs[..., 2], pairs[..., 3] = start, end
            rows[..., 8], rows[..., 9], rows[..., 10], rows[..., 11] = form
        rows[..., :4] = colour
        self._add_vertices(self._shapes, rows.reshape(-1, 12))

    def _add_vertices(self, pipeline: Pipeline, rows: Rows) -> None:
        # Sky and sand cover most pixels, and take a third less time if they need no blending.
        opaque = pipeline is self._triangles and rows[:, 3].min(initial=1) == 1
        if (pipeline, opaque) != (self._pipeline, self._opaque):
            self._batch_pending()
            self._pipeline, self._opaque = pipeline, opaque
        self._pending.append(rows)

    def _batch_pending(self) -> None:
        if self._pending:
            rows = np.concatenate(self._pending)
            self._pending = []
            if self._pipeline is self._shapes:
                rows = rows.repeat(4, axis=0)
            self._batches.append((self._pipeline, rows, self._opaque))
