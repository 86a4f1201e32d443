"""The dialog that saves a file under a typed name."""

import ntpath
import os
import re
from collections.abc import Callable, Mapping
from functools import partial
from pathlib import Path
from typing import NamedTuple

from bikes.files.errors import InputError
from bikes.files.writing import find_unused_path
from bikes.runs.champion import Champion
from bikes.viewer.graphics import style
from bikes.viewer.graphics.canvas import Canvas, Rect
from bikes.viewer.screens.base import Response
from bikes.viewer.screens.workshop.form_screen import Confirmation, Dialog
from bikes.viewer.widgets.form import Action, Column, split_row
from bikes.viewer.widgets.text_input import TextInput

_UNSAFE_CHARACTERS = r'[\x00-\x1f<>:"/\\|?*]'  # on any platform, so that files can be shared


class SaveTarget(NamedTuple):
    path: Path  # the suggestion; only its stem can be edited
    write: Callable[[Path], object]
    is_replaceable: bool = False  # whether `path` may be overwritten without a question


def suggest_path(directory: str | Path, name: str, suffix: str) -> Path:
    """Return an unused path in `directory`, with `name` made safe for a file."""
    stem = re.sub(_UNSAFE_CHARACTERS, "-", name)[:50].strip(". ") or "untitled"
    return find_unused_path(Path(directory, stem + suffix))


def create_champion_target(champion: Champion, label: str) -> SaveTarget:
    """Suggest a name in genomes/ from the track of `champion` and `label`."""
    track = champion.scene.get_track(champion.settings)
    name = f"{track.name if track else champion.scene.name}-{label}"
    return SaveTarget(suggest_path("genomes", name, ".json"), champion.save)


class SaveDialog(Dialog):
    """Saves one of `targets`, which are by label, then calls `on_saved`."""

    def __init__(
        self, title: str, targets: Mapping[str, SaveTarget], on_saved: Action = lambda: None
    ) -> None:
        super().__init__()
        self.title, self._targets, self._on_saved = title, targets, on_saved
        self.size = 520.0, 206.0 + 42 * (len(targets) > 1)
        self._target = next(iter(targets.values()))
        self.name = TextInput(self._target.path.stem, "Type a name")

    def draw_content(self, canvas: Canvas, area: Rect) -> None:
        column, path = Column(area), self._target.path
        if len(self._targets) > 1:
            self.form.add_choice(column.take_row(gap=12), self._targets, self._target, self._select)
        self.name.draw(canvas, column.take_row(38))
        location = f"{path.parent}{os.sep}{self._get_stem()}{path.suffix}"
        position = column.take_row(26).get_point(0, 0.4)
        canvas.draw_text(location, position, 12, style.DIM, max_width=area.width)
        save, cancel = split_row(area.inset(0, area.height - 36, 0), 2, 10)
        self.form.add_button(save, "Save", self._request_save, is_primary=True)
        self.form.add_button(cancel, "Cancel", self.dismiss)

    def on_text(self, text: str) -> Response:
        if self.form.focus is None or text != " ":
            self.form.focus = None
            self.name.insert_text(text)
        return ""

    def on_key_press(self, key: str) -> Response:
        if self.form.focus is None and key == "ENTER":
            return self._request_save() or ""
        if self.form.focus is None and self.name.handle_key(key):
            return ""
        return super().on_key_press(key)

    def _select(self, target: SaveTarget) -> None:
        if self.name.text == self._target.path.stem:
            self.name.select_text(target.path.stem)
        self._target, self.form.focus = target, None

    def _get_stem(self) -> str:
        suffix = re.escape(self._target.path.suffix)
        return re.sub(f"(?i){suffix}$", "", self.name.text.strip())

    def _request_save(self) -> Response:
        stem, target = self._get_stem(), self._target
        if not stem or stem.startswith("."):
            raise InputError("Type a name that does not start with a dot")
        if re.search(_UNSAFE_CHARACTERS, stem) or ntpath.isreserved(f"{stem}{target.path.suffix}"):
            raise InputError('A name cannot contain < > : " / \\ | ? * or be that of a device')
        path = target.path.with_name(stem + target.path.suffix)
        if not os.path.lexists(path) or (target.is_replaceable and path == target.path):
            return self._save(path)
        actions = {"Replace": partial(self._save, path)}
        self.window.push_screen(
            Confirmation(f"Replace {stem}?", f"{path} already exists.", actions)
        )
        return None

    def _save(self, path: Path) -> str:
        self._target.write(path)
        self.dismiss()
        self._on_saved()
        return f"Saved {path}"
