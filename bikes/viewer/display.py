"""Opens a window or an offscreen surface, or reports what is missing."""

import gc
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from typing import TYPE_CHECKING

from bikes.files.errors import InputError
from bikes.viewer import macos

if TYPE_CHECKING:
    from bikes.viewer.app import Window
    from bikes.viewer.graphics.offscreen import OffscreenSurface


class NoDisplayError(InputError):
    """There is no display, or it does not answer."""


def has_display() -> bool:
    """Return whether a display is configured. It may still fail to answer."""
    return sys.platform in ("win32", "darwin") or bool(os.environ.get("DISPLAY"))


def open_window(alternative: str = "--headless") -> Window:
    """Return a hidden window, or raise an `InputError` that suggests `alternative`."""
    if not has_display():
        raise NoDisplayError(f"there is no display to open a window on; use {alternative}")
    with _translate_gl_errors("libgl1 libglx-mesa0", f", or use {alternative}"):
        import pyglet

        # pyglet reads these on its first import of GL, and they cannot change afterwards.
        pyglet.options.shadow_window = pyglet.options.debug_gl = False
        pyglet.options.dpi_scaling = "stretch"  # sizes and the mouse in points, drawing in pixels
        if sys.platform == "darwin":
            macos.start_application()
        from bikes.viewer.app import Window

        _freeze_imports()
        return Window()


def open_offscreen(width: int, height: int) -> OffscreenSurface:
    """Return a surface of `width` by `height` px. Raises `InputError` if OpenGL is missing."""
    with _translate_gl_errors("libegl1 libegl-mesa0 libgl1"):
        from bikes.viewer.graphics.offscreen import OffscreenSurface

        return OffscreenSurface(width, height)


@cache
def _freeze_imports() -> None:
    """Exempt the objects so far from garbage collection, once: a pass over them takes 30 ms."""
    gc.freeze()


@contextmanager
def _translate_gl_errors(packages: str, advice: str = "") -> Iterator[None]:
    try:
        yield
    except InputError:
        raise
    except Exception as error:  # each platform and driver raises its own types
        name = type(error).__name__
        if name == "NoSuchDisplayException":
            raise NoDisplayError(f"the display {os.getenv('DISPLAY')} does not answer") from None
        raise InputError(
            f"OpenGL 3.3 could not be started ({str(error) or name}). Install a graphics driver "
            f"(on Debian or Ubuntu: {packages} libgl1-mesa-dri){advice}."
        ) from None
