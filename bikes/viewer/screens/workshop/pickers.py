"""Dialogs that choose a champion, a run or a track from a searchable list."""

import textwrap
from abc import abstractmethod
from collections.abc import Callable, Iterable, Mapping
from functools import partial
from pathlib import Path

from bikes.runs.listing import iterate_runs
from bikes.viewer.graphics import style
from bikes.viewer.graphics.canvas import Canvas, Rect
from bikes.viewer.screens.base import Response
from bikes.viewer.screens.workshop.entries import (
    ChampionEntry,
    RunEntry,
    TrackEntry,
    load_champions,
    load_tracks,
)
from bikes.viewer.screens.workshop.form_screen import Dialog
from bikes.viewer.widgets.form import BUTTON_HEIGHT, GAP, Action, Column, split_row
from bikes.viewer.widgets.panels import draw_field
from bikes.viewer.widgets.search_list import Entry, SearchList

_DETAIL_WIDTH = 360.0


class ListDialog[E: Entry](Dialog):
    """A list, beside the details and the actions of its selected entry. Enter runs the first."""

    footer = "↑ ↓  PgUp  PgDn  choose   ·   Enter confirms   ·   Tab for buttons   ·   Esc closes"

    def __init__(self, title: str, entries: Iterable[E], noun: str) -> None:
        super().__init__()
        self.title, self.list = title, SearchList(entries, noun)

    @abstractmethod
    def get_actions(self, entry: E) -> Mapping[str, Action | None]:
        """Return the actions on `entry` by label. None is a disabled one."""

    @abstractmethod
    def draw_details(self, canvas: Canvas, column: Column, entry: E) -> None: ...

    def update(self, seconds: float) -> None:
        self.list.load_entries()

    def draw_content(self, canvas: Canvas, area: Rect) -> None:
        self.list.draw(self.form, area._replace(width=area.width - _DETAIL_WIDTH - 24))
        if (entry := self.list.selected) is None:
            return
        details = area._replace(x=area.right - _DETAIL_WIDTH, width=_DETAIL_WIDTH)
        self.draw_details(canvas, Column(details), entry)
        first, *others = self.get_actions(entry).items()
        rows = [others[index : index + 3] for index in range(0, len(others), 3)]
        column = Column(
            details.inset(0, details.height - 44 - len(rows) * (BUTTON_HEIGHT + GAP), 0)
        )
        self.form.add_button(column.take_row(38), *first, is_primary=True)
        for row in rows:
            for cell, button in zip(split_row(column.take_row(), len(row)), row, strict=True):
                self.form.add_button(cell, *button)

    def on_text(self, text: str) -> Response:
        if self.form.focus is None or text != " ":
            self.form.focus = None
            self.list.insert_text(text)
        return ""

    def on_scroll(self, steps: float) -> Response:
        self.list.scroll_by(steps)
        return ""

    def on_key_press(self, key: str) -> Response:
        if self.form.focus is None and key == "ENTER" and (entry := self.list.selected):
            action = next(iter(self.get_actions(entry).values()))
            return (action and action()) or ""
        if (self.form.focus is None or key in ("UP", "DOWN")) and self.list.handle_key(key):
            self.form.focus = None
            return ""
        return super().on_key_press(key)


class Picker[E: Entry](ListDialog[E]):
    """Passes the chosen entry to `choose`. It stays open if that raises an error."""

    def __init__(
        self,
        title: str,
        entries: Iterable[E],
        noun: str,
        verb: str,
        choose: Callable[[E], Response],
    ) -> None:
        super().__init__(title, entries, noun)
        self._verb, self._choose = verb, choose

    def get_actions(self, entry: E) -> Mapping[str, Action | None]:
        return {self._verb: partial(self._confirm, entry)}

    def _confirm(self, entry: E) -> Response:
        response = self._choose(entry)
        self.dismiss()
        return response


def draw_caption(canvas: Canvas, column: Column, title: str, text: str = "") -> None:
    """Draw `title` and up to six lines of `text` in the next rows of `column`."""
    row = column.take_row(28, 0)
    canvas.draw_text(title, row.get_point(0, 0.5), 17, style.TEXT, bold=True, max_width=row.width)
    for line in textwrap.wrap(text, 52, max_lines=6):
        position = column.take_row(19, 0).get_point(0, 0.5)
        canvas.draw_text(line, position, 12, style.DIM, max_width=row.width)


def draw_champion_details(canvas: Canvas, column: Column, entry: ChampionEntry) -> None:
    """Draw the bike, the track and the facts of `entry`."""
    entry.draw_thumbnail(canvas, column.take_row(170))
    if entry.track:
        entry.track.draw_thumbnail(canvas, column.take_row(74))
    draw_caption(canvas, column, entry.title, "" if entry.champion else entry.subtitle)
    for name, value in entry.fields:
        row = column.take_row(21, 0)
        draw_field(canvas, row, row.centre.imag, name, value)


class ChampionPicker(Picker[ChampionEntry]):
    """Lists the champions of `scene`, and the invalid files: choosing one shows its error."""

    def __init__(
        self,
        title: str,
        verb: str,
        choose: Callable[[ChampionEntry], Response],
        scene: str = "dunes",
    ) -> None:
        entries = (e for e in load_champions() if not e.champion or e.champion.scene.name == scene)
        super().__init__(title, entries, "champions", verb, choose)

    def draw_details(self, canvas: Canvas, column: Column, entry: ChampionEntry) -> None:
        draw_champion_details(canvas, column, entry)

    def on_drop(self, path: Path) -> Response:
        return self._confirm(ChampionEntry(path, path.is_dir())) or ""


class TrackPicker(Picker[TrackEntry]):
    def __init__(self, title: str, verb: str, choose: Callable[[TrackEntry], Response]) -> None:
        super().__init__(title, load_tracks(), "tracks", verb, choose)

    def draw_details(self, canvas: Canvas, column: Column, entry: TrackEntry) -> None:
        entry.draw_thumbnail(canvas, column.take_row(170))
        draw_caption(canvas, column, entry.title, entry.subtitle)


class RunPicker(Picker[RunEntry]):
    """Selects the latest run other than the one at `open_path`."""

    def __init__(self, open_path: Path | None, choose: Callable[[RunEntry], Response]) -> None:
        entries = (RunEntry(run, run.path.resolve() == open_path) for run in iterate_runs())
        super().__init__("Continue a run", entries, "runs", "Continue", choose)
        self.list.select_first(lambda run: not run.is_open)

    def draw_details(self, canvas: Canvas, column: Column, entry: RunEntry) -> None:
        if entry.champion_entry:
            draw_champion_details(canvas, column, entry.champion_entry)
        else:
            entry.draw_thumbnail(canvas, column.take_row(170))
            draw_caption(canvas, column, entry.title, "It has no champion yet.")
