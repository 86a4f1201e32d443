"""Reads the window's back buffer, at a cost that is bounded however large the window is."""

import weakref
from collections import deque

import moderngl
from PIL import Image
from pyglet import gl

_MAX_UNSCALED_PIXELS = 1920 * 1200  # up to here, a software renderer reads faster than it scales


class FrameGrabber:
    """Scales a large frame down to `scaled_size` px on the graphics card."""

    def __init__(self, context: moderngl.Context, scaled_size: tuple[int, int]) -> None:
        self._context, self._buffer = context, context.simple_framebuffer(scaled_size)
        # Page faults make a read into new memory six times as slow as one into a used buffer.
        self._free_buffers: deque[bytearray] = deque()

    def read_image(self, width: int, height: int) -> Image.Image:
        """Return the last rendered frame, of `width` by `height` px, upside down."""
        source, size = self._context.fbo, (width, height)
        if width * height > _MAX_UNSCALED_PIXELS:
            scale = min(self._buffer.width / width, self._buffer.height / height)
            source, size = self._buffer, (round(width * scale), round(height * scale))
            gl.glBindFramebuffer(gl.GL_DRAW_FRAMEBUFFER, source.glo)
            gl.glBlitFramebuffer(
                0, 0, width, height, 0, 0, *size, gl.GL_COLOR_BUFFER_BIT, gl.GL_LINEAR
            )
            gl.glBindFramebuffer(gl.GL_DRAW_FRAMEBUFFER, 0)
        pixels = self._acquire_buffer(4 * size[0] * size[1])
        source.read_into(pixels, (0, 0, *size), components=4)
        image = Image.frombuffer("RGBX", size, pixels, "raw", "RGBX", 0, 1)  # without a copy
        weakref.finalize(image, self._free_buffers.append, pixels)
        return image

    def _acquire_buffer(self, byte_count: int) -> bytearray:
        while self._free_buffers:
            if len(pixels := self._free_buffers.pop()) == byte_count:
                return pixels
        return bytearray(byte_count)
