"""Routes pyglet's events to the window's screens."""

from collections.abc import Callable
from functools import partial
from operator import methodcaller
from pathlib import Path
from typing import TYPE_CHECKING

from pyglet.window import key, mouse

from bikes.viewer.keys import get_key_name, resolve_symbol
from bikes.viewer.screens.base import Response, Screen, run_binding

if TYPE_CHECKING:
    from bikes.viewer.app import Window

_MAX_CLICK_DISTANCE = 5  # points; a longer movement is a drag
_REPEAT_DELAY, _REPEAT_INTERVAL = 0.35, 0.04  # s
OUTSIDE = -1e4 - 1e4j  # the pointer, while it is not over the window


class InputRouter:
    """Input goes to the top screen, then down through overlays until one handles it."""

    def __init__(self, window: Window) -> None:
        self._window, self.pointer = window, OUTSIDE
        # Given bare methods, pyglet keeps weak references that raise errors when Python exits.
        events = (name for name in dir(InputRouter) if name.startswith("on_"))
        window.native.push_handlers(**{name: partial(getattr(self, name)) for name in events})
        self._held_keys: set[int] = set()
        self._key_screen: Screen | None = None  # on top before the last key, while that is held
        self._repeated_key, self._repeat_seconds = "", 0.0
        self._capturing_screen: Screen | None = None  # gets the pointer during a left-button drag
        self._drag_distance = 0.0

    def update(self, seconds: float) -> None:
        """Repeat a held key, if the top screen asks for that."""
        screen = self._window.stack[-1]
        self._repeat_seconds -= seconds
        is_repeating = screen is self._key_screen and self._repeated_key in screen.repeating_keys
        if is_repeating and self._repeat_seconds <= 0:
            self._repeat_seconds = _REPEAT_INTERVAL
            self._dispatch_event(methodcaller("on_key_press", self._repeated_key))

    def on_key_press(self, symbol: int | None, modifiers: int) -> bool:
        symbol = resolve_symbol(symbol)
        window, name = self._window, get_key_name(symbol, modifiers)
        self._key_screen, self._repeated_key = window.stack[-1], ""
        if not modifiers & key.MOD_ALT:
            self._held_keys.add(symbol)
            self._repeated_key, self._repeat_seconds = name, _REPEAT_DELAY
            if not self._dispatch_event(methodcaller("on_key_press", name)):
                window.run_handler(lambda: run_binding(window.get_bindings(), name))
        return True  # or else pyglet closes the window on Escape

    def on_key_release(self, symbol: int | None, modifiers: int) -> None:
        symbol = resolve_symbol(symbol)
        self._held_keys.discard(symbol)
        self._key_screen = None
        for screen in list(self._window.stack):  # it may have been pressed on any of them
            self._window.run_handler(partial(screen.on_key_release, get_key_name(symbol)))

    def on_text(self, text: str) -> None:
        if self._key_screen in (None, self._window.stack[-1]):  # not the key that opened it
            self._dispatch_event(methodcaller("on_text", text))

    def on_deactivate(self) -> None:
        for symbol in list(self._held_keys):
            self.on_key_release(symbol, 0)

    def on_mouse_motion(self, x: int, y: int, dx: int, dy: int) -> None:
        self.pointer = self._convert_point(x, y)

    def on_mouse_leave(self, x: int, y: int) -> None:
        self.pointer = OUTSIDE

    def on_mouse_press(self, x: int, y: int, button: int, modifiers: int) -> None:
        self.pointer, self._drag_distance = self._convert_point(x, y), 0.0
        if self._capturing_screen:
            return
        screen = self._window.stack[-1]
        if screen.captures_pointer and button == mouse.LEFT:
            self._capturing_screen = screen
            self._window.run_handler(partial(screen.on_pointer_down, self.pointer))
        else:
            self._dispatch_event(methodcaller("on_press", self.pointer))

    def on_mouse_drag(self, x: int, y: int, dx: int, dy: int, buttons: int, modifiers: int) -> None:
        self.pointer = self._convert_point(x, y)
        self._drag_distance += abs(dx) + abs(dy)
        if self._capturing_screen is None:
            offset = self._convert_point(dx, dy) - self._convert_point(0, 0)
            self._dispatch_event(methodcaller("on_drag", offset))
        elif self._capturing_screen is self._window.stack[-1]:
            self._window.run_handler(partial(self._capturing_screen.on_pointer_move, self.pointer))

    def on_mouse_release(self, x: int, y: int, button: int, modifiers: int) -> None:
        window, screen = self._window, self._capturing_screen
        self.pointer = self._convert_point(x, y)
        if screen is None:
            self._dispatch_event(methodcaller("on_release"))
            if self._drag_distance >= _MAX_CLICK_DISTANCE:
                return
            if (rect := window.get_menu_button()) and rect.contains(self.pointer):
                window.run_handler(window.toggle_menu)
            else:
                self._dispatch_event(methodcaller("on_click", self.pointer))
        elif button == mouse.LEFT:
            self._capturing_screen = None
            window.run_handler(partial(screen.on_pointer_up, window.get_pointer(screen)))

    def on_mouse_scroll(self, x: int, y: int, scroll_x: float, scroll_y: float) -> None:
        self.pointer = self._convert_point(x, y)
        self._dispatch_event(methodcaller("on_scroll", scroll_y))

    def on_file_drop(self, x: int, y: int, paths: list[str]) -> None:
        for path in paths:
            self._dispatch_event(methodcaller("on_drop", Path(path)))

    def on_close(self) -> bool:
        self._window.run_handler(self._window.request_quit)
        return True

    def _convert_point(self, x: float, y: float) -> complex:
        native = self._window.native
        return complex(self._window.canvas.frame.get_point(x / native.width, 1 - y / native.height))

    def _dispatch_event(self, handler: Callable[[Screen], Response]) -> bool:
        screens = reversed(self._window.get_visible_screens())
        return any(self._window.run_handler(partial(handler, screen)) for screen in screens)
