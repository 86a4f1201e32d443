"""The window: its frame loop and its stack of screens."""

import sys
from collections.abc import Callable
from contextlib import ExitStack
from datetime import datetime
from functools import partial
from pathlib import Path

import moderngl
import pyglet

from bikes.files.errors import InputError
from bikes.files.writing import find_unused_path, write_atomically
from bikes.parallel.stop import raise_if_stopped, stop_event
from bikes.viewer.graphics import style
from bikes.viewer.graphics.canvas import Canvas, Rect
from bikes.viewer.graphics.capture import FrameGrabber
from bikes.viewer.input import OUTSIDE, InputRouter
from bikes.viewer.launcher import RunLauncher
from bikes.viewer.native import create_native_window, run_event_loop
from bikes.viewer.recording.clips import MAX_CLIP_SIZE, ClipBuffer
from bikes.viewer.screens.base import Binding, Response, Screen
from bikes.viewer.screens.overlays import HelpScreen
from bikes.viewer.screens.workshop.menu import Menu
from bikes.viewer.widgets.toast import Toast

_MAX_FRAME_SECONDS = 0.1  # after a longer frame, playback continues and does not jump


class Window:
    """The topmost screen that is not an overlay is drawn, with the overlays above it."""

    def __init__(self) -> None:
        self.native = create_native_window()
        context = moderngl.create_context(330)
        self.canvas, self.toast, self.input = Canvas(context), Toast(), InputRouter(self)
        self.launcher, self.clips = RunLauncher(self), ClipBuffer()
        self.stack: list[Screen] = []
        self._grabber = FrameGrabber(context, MAX_CLIP_SIZE)
        self._is_closing = self._is_screenshot_due = False
        self._is_recordable = False  # whether the last rendered frame belongs in a clip
        self._resources = ExitStack()
        for release in (
            self.native.close,
            self.clips.close,
            self.launcher.close,
            self._close_screens,
        ):
            self._resources.callback(release)

    @property
    def screen(self) -> Screen:
        """The topmost screen that is not an overlay."""
        return next(screen for screen in reversed(self.stack) if not screen.is_overlay)

    def push_screen(self, screen: Screen) -> None:
        screen.window = self
        self.stack.append(screen)

    def pop_screen(self) -> Screen:
        self.remove_screen(screen := self.stack[-1])
        return screen

    def remove_screen(self, screen: Screen) -> None:
        """Close `screen`, if it is on the stack."""
        if screen in self.stack:
            self.stack.remove(screen)
            screen.close()

    def show_screen(self, screen: Screen) -> None:
        """Put `screen` on top. Of the others, only the first and the persistent ones stay."""
        for other in reversed(self.stack[1:]):
            if not (other.is_persistent or other is screen):
                self.remove_screen(other)
        if screen in self.stack:
            self.stack.remove(screen)
        self.push_screen(screen)

    def replace_screen(self, screen: Screen) -> None:
        """Replace `self.screen` with `screen`, below any overlays."""
        screen.window, self.stack[self.stack.index(self.screen)] = self, screen

    def toggle_overlay(self, overlay: Screen) -> None:
        """Close any open overlay, and open `overlay` unless that one had the same type."""
        if not (self.stack[-1].is_overlay and type(self.pop_screen()) is type(overlay)):
            self.push_screen(overlay)

    def toggle_menu(self) -> None:
        self.toggle_overlay(Menu())

    def request_quit(self) -> None:
        """End the loop, once the user has saved or discarded all unsaved work."""
        if screen := next((each for each in reversed(self.stack) if each.has_unsaved_work), None):
            self.show_screen(screen)
            screen.confirm_discard(self.request_quit)
        else:
            self._is_closing = True

    def get_pointer(self, screen: Screen) -> complex:
        """Return the pointer's canvas point, which is `OUTSIDE` unless `screen` is on top."""
        return self.input.pointer if screen is self.stack[-1] else OUTSIDE

    def get_menu_button(self) -> Rect | None:
        """Return the area of the menu's button, if it is shown."""
        is_shown = self.stack[-1].shows_menu_button
        return Rect(style.MARGIN, self.canvas.frame.bottom - 22, 96, 20) if is_shown else None

    def run(self, get_stop_reason: Callable[[], str | None] = lambda: None) -> str:
        """Loop until the user, the screen or `get_stop_reason` ends it; close, return the reason.

        Raises `StoppedError` if the stop event is set.
        """
        reason = None

        def advance_frame(seconds: float) -> bool:
            nonlocal reason
            self.run_frame(seconds)
            reason = self.screen.stop_reason or get_stop_reason()
            return not (reason or self._is_closing or stop_event.is_set())

        self.native.set_visible()
        try:
            run_event_loop(advance_frame)
        finally:
            self.close()
        raise_if_stopped()
        return reason or "the window was closed"

    def close(self) -> None:
        """Stop training, keep unsaved work in recovery files, and finish any clip."""
        self._resources.close()

    def run_frame(self, seconds: float) -> None:
        """Advance by `seconds` of wall time, and present a frame."""
        elapsed, seconds, pixels = seconds, min(seconds, _MAX_FRAME_SECONDS), self.canvas.pixels
        self.input.update(seconds)
        self.run_handler(self.clips.poll_result)
        for screen in self.stack[: self.stack.index(self.screen)]:
            screen.update_hidden()
        for screen in self.get_visible_screens():
            screen.update(seconds if screen is self.stack[-1] else 0.0)
        self.toast.remaining_seconds -= seconds
        self.draw()
        if self.canvas.pixels != pixels:
            self.canvas.render()  # the back buffer has the previous size
        elif self._is_recordable:
            self.clips.advance(min(elapsed, 1.0), lambda: self._grabber.read_image(*pixels))
        self._is_recordable = not self.stack[-1].is_overlay
        # Presenting each frame one frame late lets it rasterize while the next one is prepared.
        self.native.flip()
        self.canvas.render()
        pyglet.gl.glFlush()

    def draw(self) -> None:
        self.native.switch_to()
        width, height = self.native.get_framebuffer_size()
        self.canvas.begin_frame(max(width, 64), max(height, 64))
        for screen in self.get_visible_screens():
            screen.draw(self.canvas)
            self.canvas.flush()
        if self._is_screenshot_due:
            self._is_screenshot_due = False
            self.run_handler(self._save_screenshot)
        if rect := self.get_menu_button():
            self.canvas.draw_box(
                rect, style.TEXT if rect.contains(self.input.pointer) else style.GOLD, 10
            )
            self.canvas.draw_text("☰  Menu  M", rect.centre, 12, style.DARK, "centre", bold=True)
        self.toast.draw(self.canvas)
        self.canvas.flush()

    def get_bindings(self) -> list[Binding]:
        """Return the bindings that apply on every screen."""
        full_screen_label = "Cmd+F" if sys.platform == "darwin" else "F11"  # macOS reserves F11
        return [
            Binding("M", "M", "Menu", self.toggle_menu),
            Binding("C", "C", "Clip: save the last ten seconds", self._save_clip),
            Binding("P", "P", "Screenshot", self._request_screenshot),
            Binding("F11 CTRL+F", full_screen_label, "Full screen", self._toggle_full_screen),
            Binding("H F1 QUESTION", "H", "This help", lambda: self.toggle_overlay(HelpScreen())),
            Binding("ESCAPE Q", "Esc", "Close this, or quit", self._close_top_screen),
        ]

    def get_visible_screens(self) -> list[Screen]:
        return self.stack[self.stack.index(self.screen) :]

    def run_handler(self, handler: Callable[[], Response]) -> bool:
        """Show the response or the error of `handler`. Return whether it handled its event."""
        try:
            response = handler()
        except InputError as error:
            response = str(error)
        if response:
            self.toast.show_message(response)
        return response is not None

    def _request_screenshot(self) -> None:
        self._is_screenshot_due = True

    def _save_clip(self) -> str:
        seconds = self.clips.save_clip(_create_output_path("clips", ".webp"))
        return f"Saving the last {seconds:.0f} s"

    def _save_screenshot(self) -> str:
        path = _create_output_path("screenshots", ".png")
        with write_atomically(path) as temporary_path:
            self.canvas.read_image().save(temporary_path, compress_level=1)
        return f"Saved {path}"

    def _toggle_full_screen(self) -> None:
        self.native.set_fullscreen(not self.native.fullscreen)

    def _close_top_screen(self) -> None:
        if len(self.stack) > 1:
            self.stack[-1].confirm_discard(partial(self.remove_screen, self.stack[-1]))
        else:
            self.request_quit()

    def _close_screens(self) -> None:
        with ExitStack() as steps:  # an error in one does not skip the others
            for screen in self.stack:
                steps.callback(screen.close)
                if screen.has_unsaved_work:
                    steps.callback(screen.save_recovery_file)


def _create_output_path(directory: str, suffix: str) -> Path:
    return find_unused_path(Path(directory, f"{datetime.now():%Y-%m-%d-%H%M%S}{suffix}"))
