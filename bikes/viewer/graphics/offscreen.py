"""A surface that needs no window."""

import os
import sys
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import moderngl
from PIL import Image

from bikes.viewer.graphics.canvas import Canvas

_PREFETCH_COUNT = 4  # frames


class OffscreenSurface:
    """A framebuffer of `width` by `height` px.

    An OpenGL context is bound to a thread, and displaces any other. So this one has its own.
    """

    def __init__(self, width: int, height: int) -> None:
        self._size, self._thread = (width, height), ThreadPoolExecutor(1)
        self._thread.submit(self._open_context).result()

    def render_image(self, draw: Callable[[Canvas], None]) -> Image.Image:
        """Return the frame that `draw` produces."""
        return self._thread.submit(self._render_image, draw).result()

    def stream_frames[T](
        self, draws: Iterable[Callable[[Canvas], None]], convert: Callable[[bytearray], T]
    ) -> Generator[T]:
        """Yield `convert(Canvas.read_buffer())` for the frame that each of `draws` produces.

        The surface's thread iterates over `draws`, which must not be empty, ahead of the caller.
        """
        frames = map(convert, self._render_buffers(draws))
        futures = deque(self._thread.submit(next, frames, None) for _ in range(_PREFETCH_COUNT))
        while (frame := futures.popleft().result()) is not None:
            futures.append(self._thread.submit(next, frames, None))
            yield frame

    def close(self) -> None:
        self._thread.submit(self._context.release).result()
        self._thread.shutdown()

    def _open_context(self) -> None:
        options: dict[str, Any] = {"backend": "egl"} if sys.platform == "linux" else {}
        try:
            self._context = moderngl.create_context(330, standalone=True, **options)
        except Exception:  # without EGL, an X display can supply the context
            if not os.environ.get("DISPLAY"):
                raise
            self._context = moderngl.create_context(330, standalone=True)
        self._context.simple_framebuffer(self._size).use()
        self._spare_framebuffer = self._context.simple_framebuffer((1, 1))
        self._canvas = Canvas(self._context)

    def _render_buffers(self, draws: Iterable[Callable[[Canvas], None]]) -> Iterator[bytearray]:
        """Read each frame one frame late, so that it rasterizes while the next is prepared."""
        canvas = self._canvas
        for index, draw in enumerate(draws):
            canvas.begin_frame(*self._size)
            draw(canvas)
            buffer = canvas.read_buffer() if index else None
            canvas.render()
            # moderngl has no glFlush, but a change of framebuffer also starts the rasterizer.
            self._spare_framebuffer.clear()
            if buffer:
                yield buffer
        yield canvas.read_buffer()

    def _render_image(self, draw: Callable[[Canvas], None]) -> Image.Image:
        self._canvas.begin_frame(*self._size)
        draw(self._canvas)
        return self._canvas.read_image()
