"""The base of the two editors: the toolbar, undo, testing, and the protection of unsaved work."""

import logging
import os
from abc import abstractmethod
from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Self

from bikes.files.lookup import list_shipped_files
from bikes.runs.champion import Champion, load_champion
from bikes.viewer.editing.history import UndoHistory
from bikes.viewer.graphics import style
from bikes.viewer.graphics.canvas import Canvas, Rect
from bikes.viewer.graphics.style import MARGIN
from bikes.viewer.screens.base import Binding, Response
from bikes.viewer.screens.workshop.entries import ChampionEntry
from bikes.viewer.screens.workshop.form_screen import Confirmation, FormScreen
from bikes.viewer.screens.workshop.pickers import ChampionPicker
from bikes.viewer.screens.workshop.saving import SaveDialog, SaveTarget, suggest_path
from bikes.viewer.widgets.form import GAP, Action, Control
from bikes.viewer.widgets.panels import draw_panel

if TYPE_CHECKING:
    from bikes.viewer.app import Window

PANEL_WIDTH, PANEL_TOP = 268.0, 72.0


def load_shipped_champion(name: str) -> Champion:
    """Load `name` from the installation, whatever the working directory holds."""
    return load_champion(list_shipped_files("genome")[name])


class Editor[T](FormScreen):
    """Edits one immutable document of type `T`. A window has at most one editor of each type."""

    is_persistent = True
    noun: str  # for the document
    directory: str  # in which it is saved by default
    suffix: str

    def __init__(self, document: T) -> None:
        super().__init__()
        self.driver: Champion | None = None  # the user's choice
        self._reset_document(document, None)

    @classmethod
    def show_in(cls, window: Window) -> Self:
        """Bring the editor of this type in `window` to the top, or open a new one."""
        editor = next((each for each in window.stack if isinstance(each, cls)), None)
        editor = editor or cls.create_default()
        window.show_screen(editor)
        return editor

    @classmethod
    @abstractmethod
    def create_default(cls) -> Self: ...

    @abstractmethod
    def write_file(self, path: Path) -> None: ...

    @abstractmethod
    def get_driver(self) -> Champion:
        """Return the champion that tests the document."""

    @abstractmethod
    def open_picker(self) -> None:
        """Let the user choose another document."""

    @abstractmethod
    def start_race(self) -> None: ...

    @abstractmethod
    def start_replay(self) -> None: ...

    @abstractmethod
    def start_run(self) -> str: ...

    @property
    def document(self) -> T:
        return self.history.value

    @property
    def has_unsaved_work(self) -> bool:
        return self.document != self._saved

    @property
    def name(self) -> str:
        return self.path.stem if self.path else f"my-{self.noun}"

    def open_document(self, document: T, path: Path | None) -> Response:
        """Replace the document with that of the file `path`, after asking about unsaved work."""
        return self.confirm_discard(lambda: self._reset_document(document, path))

    def confirm_discard(self, proceed: Action) -> Response:
        if not self.has_unsaved_work:
            return proceed()

        def discard() -> Response:
            self.history.value = self._saved
            self.finish_gesture()
            return proceed()

        actions = {"Save": lambda: self._open_save_dialog(proceed), "Discard": discard}
        detail = f"The changes to {self.name} will be lost otherwise."
        self.window.push_screen(Confirmation(f"Save this {self.noun}?", detail, actions))
        return None

    def save_recovery_file(self) -> None:
        path = suggest_path(self.directory, f"{self.name}-unsaved", self.suffix)
        self.write_file(path)
        logging.getLogger(__name__).warning("The unsaved %s is kept as %s.", self.noun, path)

    def finish_gesture(self) -> None:
        """Make all changes since the last call one step of undo."""
        self.history.commit()

    def on_pointer_up(self, point: complex) -> Response:
        response = super().on_pointer_up(point)
        self.finish_gesture()
        return response

    def on_key_release(self, key: str) -> Response:
        self.finish_gesture()
        return None

    def get_bindings(self) -> list[Binding]:
        return [
            Binding("CTRL+Z", "Ctrl+Z", "Undo", self._undo),
            Binding("CTRL+Y CTRL+SHIFT+Z", "Ctrl+Y", "Redo", self._redo),
            Binding("CTRL+S S", "S", f"Save the {self.noun}", self._open_save_dialog),
            Binding("CTRL+O O", "O", f"Open another {self.noun}", self.open_picker),
            Binding("D", "D", "Choose the driver", self._open_drivers),
            Binding("W", "W", "Watch the driver test it", self.start_replay),
            Binding("R", "R", "Ride it yourself, against the driver", self.start_race),
            Binding("E", "E", "Evolve a driver for it", self.start_run),
            Binding("", "Tab", "Focus the next control", lambda: None),
        ]

    def draw_side_panel(self, canvas: Canvas, height: float) -> Rect:
        """Draw the panel of tools, and return its content area."""
        rect = Rect(MARGIN, PANEL_TOP, PANEL_WIDTH, height)
        self.form.controls["side panel"] = Control(rect)
        canvas.draw_box(rect, style.scale_alpha(style.PANEL, 0.5), 9)
        return draw_panel(canvas, rect).inset(0, 2, 0)

    def draw_toolbar(self, canvas: Canvas) -> None:
        rect, history = Rect(MARGIN, MARGIN, canvas.frame.width - 2 * MARGIN, 48), self.history
        self.form.controls["toolbar"] = Control(rect)
        inside = draw_panel(canvas, rect).inset(0, -1, -1)
        editing: Mapping[str, Action | None] = {
            "Undo": self._undo if history.can_undo else None,
            "Redo": self._redo if history.can_redo else None,
            "Open": self.open_picker,
            "Save": self._open_save_dialog,
        }
        x = inside.x + PANEL_WIDTH - 12
        title = canvas.truncate_text(self.name, 18, PANEL_WIDTH - 100, bold=True)
        canvas.draw_text(title, inside.get_point(0, 0.5), 18, style.GOLD, bold=True)
        if self.has_unsaved_work:
            canvas.draw_text("unsaved", complex(x - 14, inside.centre.imag), 11, style.DIM, "right")
        for label, action in editing.items():
            self.form.add_button(inside._replace(x=x, width=56), label, action)
            x += 56 + GAP
        driver_width = min(230, inside.right - x - 4 * (66 + GAP) - 10)
        x = inside.right - driver_width - 4 * (66 + GAP)
        cell, label = inside._replace(x=x, width=driver_width), f"{self.get_driver().name} ▾"
        self.form.add_button(cell, f"Driver: {label}", self._open_drivers, name="Driver")
        x += driver_width + GAP
        testing: Mapping[str, Action] = {
            "Watch": self.start_replay,
            "Ride": self.start_race,
            "Evolve": self.start_run,
            "Menu": self.window.toggle_menu,
        }
        for label, action in testing.items():
            self.form.add_button(inside._replace(x=x, width=66), label, action, label == "Evolve")
            x += 66 + GAP

    def _reset_document(self, document: T, path: Path | None) -> None:
        self.history, self._saved, self.path = UndoHistory(document), document, path
        self._written_time: int | None = None  # of `path`, when this editor last saved it

    def _undo(self) -> Response:
        self.finish_gesture()
        return None if self.history.undo() else "Nothing to undo"

    def _redo(self) -> Response:
        self.finish_gesture()
        return None if self.history.redo() else "Nothing to redo"

    def _open_drivers(self) -> None:
        def set_driver(entry: ChampionEntry) -> str:
            (champion := entry.get_champion()).require_scene("dunes")
            self.driver = champion
            return f"{champion.name} drives"

        self.window.push_screen(ChampionPicker("Choose the driver", "Choose", set_driver))

    def _open_save_dialog(self, on_saved: Action = lambda: None) -> None:
        self.finish_gesture()
        shipped = [*list_shipped_files("track").values(), *list_shipped_files("genome").values()]
        path = self.path
        if path is None:
            target = SaveTarget(suggest_path(self.directory, self.name, self.suffix), self._save)
        elif self._written_time and os.path.isfile(path):
            target = SaveTarget(path, self._save, path.stat().st_mtime_ns == self._written_time)
        elif path.suffix == self.suffix and path.resolve() not in shipped:
            target = SaveTarget(path, self._save)
        else:
            target = SaveTarget(
                suggest_path(self.directory, f"my-{self.name}", self.suffix), self._save
            )
        self.window.push_screen(SaveDialog(f"Save the {self.noun}", {"": target}, on_saved))

    def _save(self, path: Path) -> None:
        self.write_file(path)
        self._saved, self.path, self._written_time = self.document, path, path.stat().st_mtime_ns
