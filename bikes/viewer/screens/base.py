"""The abstract screen, and key bindings."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from bikes.viewer.graphics.canvas import Canvas
from bikes.viewer.legends import Legend

if TYPE_CHECKING:
    from bikes.viewer.app import Window

type Response = str | None  # a toast, which may be empty; None passes the event down the stack


class Binding(NamedTuple):
    """A key binding, and its row in the help."""

    keys: str  # names from pyglet.window.key, separated by spaces
    label: str
    description: str
    action: Callable[[], str | None]  # returns a confirmation, if any


def run_binding(bindings: Iterable[Binding], key: str) -> Response:
    """Run the first of `bindings` that has `key`. Return None if there is none."""
    return next((each.action() or "" for each in bindings if key in each.keys.split()), None)


class Screen(ABC):
    """A layer of the window. The window shows any `InputError` from a handler as a toast.

    Points and offsets are in canvas units.
    """

    window: Window  # set when the screen joins the stack
    is_overlay = False  # the screen below is paused, but is drawn and gets unhandled input
    is_persistent = False  # it stays on the stack when the menu leads elsewhere
    captures_pointer = False  # the left button calls `on_pointer_*`, and not the other handlers
    repeating_keys: frozenset[str] = frozenset()  # that repeat while they are held
    mouse_help = ""  # comma-separated
    stop_reason: str | None = None  # once set, it closes the window

    @property
    def shows_menu_button(self) -> bool:
        return False

    @property
    def has_unsaved_work(self) -> bool:
        return False

    @abstractmethod
    def draw(self, canvas: Canvas) -> None: ...

    def update(self, seconds: float) -> None:
        """Advance by `seconds` of wall time."""

    def update_hidden(self) -> None:
        """Do the work of a frame in which another screen covers this one."""

    def close(self) -> None:
        """Release any resources, on leaving the stack."""

    def confirm_discard(self, proceed: Callable[[], Response]) -> Response:
        """Call `proceed` once any unsaved work is saved or discarded, and never if cancelled."""
        return proceed()

    def save_recovery_file(self) -> None:
        """Keep the unsaved work, as the window closes with no chance to ask."""

    def has_binding(self, key: str) -> bool:
        return any(key in binding.keys.split() for binding in self.get_bindings())

    def get_bindings(self) -> list[Binding]:
        return []

    def get_legend(self) -> Legend:
        """Return what the help says about the picture."""
        return Legend([], {})

    def on_key_press(self, key: str) -> Response:
        return run_binding(self.get_bindings(), key)

    def on_key_release(self, key: str) -> Response:
        """Handle the release of `key`."""

    def on_text(self, text: str) -> Response:
        """Handle typed `text`."""

    def on_pointer_down(self, point: complex) -> Response:
        """Handle the press of the left button, if `captures_pointer`."""

    def on_pointer_move(self, point: complex) -> Response:
        """Handle a move to `point` after `on_pointer_down`."""

    def on_pointer_up(self, point: complex) -> Response:
        """Handle the release after `on_pointer_down`."""

    def on_press(self, point: complex) -> Response:
        """Handle the press of a mouse button at `point`. A click or a drag follows."""

    def on_release(self) -> Response:
        """Handle the release of a mouse button."""

    def on_click(self, point: complex) -> Response:
        """Handle a click at `point`."""

    def on_drag(self, offset: complex) -> Response:
        """Handle a drag by `offset`."""

    def on_scroll(self, steps: float) -> Response:
        """Handle `steps` of the wheel, positive upward."""

    def on_drop(self, path: Path) -> Response:
        """Handle a file that was dropped on the window."""


class ModalScreen(Screen):
    """An overlay that keeps mouse input from the screens below it."""

    is_overlay = True

    def on_press(self, point: complex) -> Response:
        return ""

    def on_click(self, point: complex) -> Response:
        return ""

    def on_drag(self, offset: complex) -> Response:
        return ""

    def on_scroll(self, steps: float) -> Response:
        return ""
