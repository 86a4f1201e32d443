"""The bases of screens with controls, which the mouse and the keyboard both operate."""

from abc import abstractmethod
from collections.abc import Mapping
from functools import partial
from pathlib import Path

from bikes.viewer.graphics import style
from bikes.viewer.graphics.canvas import Canvas, Rect
from bikes.viewer.graphics.style import scale_alpha
from bikes.viewer.screens.base import ModalScreen, Response, Screen
from bikes.viewer.widgets.form import Action, Control, Form, split_row

ARROW_STEPS = {"LEFT": -1, "RIGHT": 1, "UP": -1, "DOWN": 1}
_EDITING_KEYS = "PAGEUP", "PAGEDOWN", "BACKSPACE", "DELETE", "TAB", "SHIFT+TAB", "CTRL+Z", "CTRL+Y"


class FormScreen(Screen):
    """Tab moves the focus, Enter or Space activates, and the arrow keys move a slider."""

    captures_pointer = True
    repeating_keys = frozenset({*ARROW_STEPS, *_EDITING_KEYS})

    def __init__(self) -> None:
        self.form = Form()
        self._pressed: Control | None = None

    @abstractmethod
    def draw_form(self, canvas: Canvas) -> None: ...

    def draw(self, canvas: Canvas) -> None:
        self.form.begin_frame(canvas, self.window.get_pointer(self))
        self.draw_form(canvas)

    def on_key_press(self, key: str) -> Response:
        control = self.form.controls.get(self.form.focus or "")
        if key in ("TAB", "SHIFT+TAB"):
            self.form.move_focus(1 if key == "TAB" else -1)
        elif control and control.activate and key in ("ENTER", "SPACE"):
            return control.activate() or ""
        elif control and control.adjust and key in ("LEFT", "RIGHT"):
            return control.adjust(ARROW_STEPS[key]) or ""
        elif control and key in ARROW_STEPS:
            self.form.move_focus(ARROW_STEPS[key])
        else:
            return super().on_key_press(key)
        return ""

    def on_pointer_down(self, point: complex) -> Response:
        self._pressed, self.form.focus = self.form.find_control(point), None
        return self.on_pointer_move(point)

    def on_pointer_move(self, point: complex) -> Response:
        return (self._pressed and self._pressed.drag and self._pressed.drag(point)) or ""

    def on_pointer_up(self, point: complex) -> Response:
        control, self._pressed = self._pressed, None
        is_click = control and control.activate and control.rect.contains(point)
        return (control.activate() if control and control.activate and is_click else None) or ""


class Dialog(FormScreen, ModalScreen):
    """A modal panel. The screens below it get no input."""

    title = footer = ""
    size = 900.0, 610.0
    window_keys = frozenset({"ESCAPE", "F11", "CTRL+F"})  # that keep their usual meaning

    @abstractmethod
    def draw_content(self, canvas: Canvas, area: Rect) -> None: ...

    def draw_form(self, canvas: Canvas) -> None:
        frame, (width, height) = canvas.frame, self.size
        canvas.draw_polygons(frame.corners, scale_alpha(style.DARK, 0.4))
        rect = Rect((frame.width - width) / 2, (frame.height - height) / 2, width, height)
        canvas.draw_box(rect, style.DARK, 14)
        start = rect.get_point(0, 0) + 26 + 32j
        canvas.draw_text(self.title, start, 20, style.GOLD, bold=True, max_width=width - 90)
        canvas.draw_text(self.footer, rect.get_point(0.5, 1) - 20j, 12, style.DIM, "centre")
        self.draw_content(canvas, rect.inset(26, 62, 42 if self.footer else 24))
        self.form.add_button(Rect(rect.right - 54, rect.y + 18, 28, 28), "✕", self.dismiss)

    def dismiss(self) -> None:
        self.window.remove_screen(self)

    def on_key_press(self, key: str) -> Response:
        return None if key in self.window_keys else super().on_key_press(key) or ""

    def on_drop(self, path: Path) -> Response:
        return "Close this dialog first"


class Confirmation(Dialog):
    """Asks `title`, with a button for each of `actions` and one that cancels."""

    size = 520.0, 176.0

    def __init__(self, title: str, detail: str, actions: Mapping[str, Action]) -> None:
        super().__init__()
        self.title, self._detail, self._actions = title, detail, actions
        self.form.focus = next(iter(actions))

    def draw_content(self, canvas: Canvas, area: Rect) -> None:
        canvas.draw_text(
            self._detail, area.get_point(0, 0) + 14j, 13, style.TEXT, max_width=area.width
        )
        actions = {**self._actions, "Cancel": lambda: None}
        cells = split_row(area.inset(0, area.height - 36, 0), len(actions), 10)
        for cell, (label, action) in zip(cells, actions.items(), strict=True):
            self.form.add_button(cell, label, partial(self._choose, action), cell is cells[0])

    def _choose(self, action: Action) -> Response:
        self.dismiss()
        return action()
