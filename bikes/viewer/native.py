"""pyglet's window and event loop, made to behave the same on every system."""

import sys
from collections.abc import Callable

import pyglet

_SIZE, _MIN_SIZE = (1280, 720), (800, 600)  # points
_MAX_SCREEN_SHARE = 0.95, 0.8  # the rest is for borders, the title bar and a taskbar
_FRAME_SECONDS = 1 / 60


def create_native_window() -> pyglet.window.BaseWindow:
    """Return a hidden window that fits the default screen, at any display scale."""
    screen = pyglet.display.get_display().get_default_screen()
    scale = 1 if sys.platform == "darwin" else screen.get_scale()  # macOS measures it in points
    limits = screen.width * _MAX_SCREEN_SHARE[0], screen.height * _MAX_SCREEN_SHARE[1]
    factor = min(1, limits[0] / scale / _SIZE[0], limits[1] / scale / _SIZE[1])
    width, height = (round(side * factor) for side in _SIZE)
    window: pyglet.window.BaseWindow = pyglet.window.Window(
        width, height, "Neurotic Bikes", resizable=True, visible=False, file_drops=True
    )
    window.set_minimum_size(min(_MIN_SIZE[0], width), min(_MIN_SIZE[1], height))
    if sys.platform == "win32":  # it cascades new windows, which may put one behind the taskbar
        margins = screen.width - width * scale, screen.height - height * scale
        window.set_location(screen.x + int(margins[0] / 2), screen.y + int(margins[1] / 2))
    # pyglet calls this while a window is dragged on Windows, and would present undrawn buffers.
    window.draw = lambda dt: None  # type: ignore[method-assign]
    return window


def run_event_loop(run_frame: Callable[[float], bool]) -> None:
    """Call `run_frame` with the elapsed seconds, 60 times a second, until it returns false.

    Raises any error from `run_frame`.
    """
    errors: list[BaseException] = []
    is_running = True

    def tick(seconds: float) -> None:
        nonlocal is_running
        try:
            is_running = is_running and run_frame(seconds)
        except BaseException as error:  # under a ctypes callback, as on macOS, it would be lost
            errors.append(error)
            is_running = False
        if not is_running:
            pyglet.app.exit()

    pyglet.clock.schedule_interval(tick, _FRAME_SECONDS)
    try:
        # On some Macs a timer polls the clock at this interval; None would mean every 0.1 ms.
        pyglet.app.run(_FRAME_SECONDS / 4 if sys.platform == "darwin" else None)
    finally:
        pyglet.clock.unschedule(tick)
    if errors:
        raise errors[0]
