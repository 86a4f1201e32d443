"""A scrolling list with a search field."""

import time
import unicodedata
from collections.abc import Callable, Iterable
from functools import partial
from typing import Protocol

from bikes.viewer.graphics import style
from bikes.viewer.graphics.canvas import Canvas, Rect
from bikes.viewer.graphics.style import scale_alpha
from bikes.viewer.widgets.form import Control, Form
from bikes.viewer.widgets.text_input import TextInput

_ROW_HEIGHT, _THUMBNAIL_WIDTH = 52.0, 76.0
_ROWS_PER_WHEEL_STEP = 2
_FIRST_BATCH_SIZE = 16  # entries; more than a page
_LOAD_TIMEOUT = 0.008  # s per frame


class Entry(Protocol):
    @property
    def title(self) -> str: ...

    @property
    def subtitle(self) -> str: ...

    def draw_thumbnail(self, canvas: Canvas, rect: Rect) -> None: ...


def _fold_text(text: str) -> str:
    return unicodedata.normalize("NFKC", text).casefold()


class SearchList[E: Entry]:
    """Lists those of `entries` whose texts contain every word of the query.

    An entry may be slow to produce, so each call of `load_entries` takes only a few.
    """

    def __init__(self, entries: Iterable[E], noun: str) -> None:
        self.entries: list[E] = []
        self.matches: list[E] = []
        self.query = TextInput(placeholder=f"Type to search {noun}")
        self.index, self.is_loading = 0, True
        self._source, self._noun = iter(entries), noun
        self._texts: list[tuple[str, list[str]]] = []  # by entry: all its text, its title's words
        self._is_preferred: Callable[[E], bool] | None = None
        self._first, self._page_size = 0.0, 8
        self.load_entries(_FIRST_BATCH_SIZE)

    @property
    def selected(self) -> E | None:
        return self.matches[self.index] if self.matches else None

    def load_entries(self, min_count: int = 1) -> None:
        """Add `min_count` entries, and as many more as fit into a frame."""
        deadline, first = time.perf_counter() + _LOAD_TIMEOUT, len(self.entries)
        for entry in self._source:
            self.entries.append(entry)
            text = _fold_text(f"{entry.title} {entry.subtitle}")
            self._texts.append((text, _fold_text(entry.title).split()))
            if len(self.entries) >= first + min_count and time.perf_counter() > deadline:
                break
        else:
            self.is_loading = False
        if len(self.entries) > first:
            selected = self.selected if self.index else None  # the top row stays the best match
            self._update_matches()
            self.index = self.matches.index(selected) if selected else 0
            self._select_preferred(first)

    def select_first(self, is_preferred: Callable[[E], bool]) -> None:
        """Select the first entry that `is_preferred` once it loads, unless the selection moves."""
        self._is_preferred = is_preferred
        self._select_preferred(0)

    def select_index(self, index: int) -> None:
        """Select the nearest valid `index`, and scroll it into view."""
        self._is_preferred = None
        self.index = max(0, min(index, len(self.matches) - 1))
        self._first = min(max(self._first, self.index + 1 - self._page_size), self.index)

    def scroll_by(self, steps: float) -> None:
        """Scroll by `steps` of the wheel, positive upward."""
        self._scroll_to(self._first - _ROWS_PER_WHEEL_STEP * steps)

    def insert_text(self, text: str) -> None:
        self._edit_query(partial(self.query.insert_text, text))

    def handle_key(self, key: str) -> bool:
        """Apply `key`, and return whether it is one of the list's or the query's."""
        page, count = self._page_size, len(self.matches)
        steps = {
            "UP": -1,
            "DOWN": 1,
            "PAGEUP": -page,
            "PAGEDOWN": page,
            "HOME": -count,
            "END": count,
        }
        if key in steps:
            self.select_index(self.index + steps[key])
            return True
        return bool(self._edit_query(partial(self.query.handle_key, key)))

    def draw(self, form: Form, rect: Rect) -> None:
        canvas, area = form.canvas, rect.inset(0, 44, 20)
        self.query.draw(canvas, rect._replace(height=36))
        self._page_size = int(area.height / _ROW_HEIGHT)
        self._scroll_to(self._first)
        first, count = round(self._first), len(self.matches)
        visible = self.matches[first : first + self._page_size]
        has_scrollbar = count > self._page_size
        for index, entry in enumerate(visible, start=first):
            top = area.y + (index - first) * _ROW_HEIGHT
            row = Rect(area.x, top, area.width - 16 * has_scrollbar, _ROW_HEIGHT - 2)
            form.controls[f"row {index}"] = Control(row, drag=partial(self._select_row, index))
            _draw_row(canvas, row, entry, index == self.index, row.contains(form.pointer))
        if has_scrollbar:
            self._draw_scrollbar(
                form, Rect(area.right - 12, area.y, 12, self._page_size * _ROW_HEIGHT)
            )
        if count:
            footer = (
                f"{first + 1}–{first + len(visible)} of {count}" + ", loading…" * self.is_loading
            )
            canvas.draw_text(footer, rect.get_point(0, 1) - 6j, 11, style.DIM)
        else:
            message = "Nothing matches" if self.entries else f"There are no {self._noun} yet"
            message = "Loading…" if self.is_loading else message
            canvas.draw_text(message, area.get_point(0.5, 0.4), 14, style.DIM, "centre")

    def _select_row(self, index: int, point: complex) -> None:
        self.select_index(index)

    def _scroll_to(self, first: float) -> None:
        self._first = max(0, min(first, len(self.matches) - self._page_size))

    def _edit_query(self, edit: Callable[[], bool | None]) -> bool | None:
        previous, result = self.query.text, edit()
        if self.query.text != previous:
            self._update_matches()
            self.select_index(0)
        return result

    def _update_matches(self) -> None:
        """A title that equals the query comes first."""
        words = _fold_text(self.query.text).split()
        indices = [i for i, (text, _) in enumerate(self._texts) if all(w in text for w in words)]
        indices.sort(key=lambda index: self._texts[index][1] != words)
        self.matches = [self.entries[index] for index in indices]

    def _select_preferred(self, first: int) -> None:
        # Typing clears the preference, so `matches` has the indices of `entries`.
        for index in range(first, len(self.matches)):
            if self._is_preferred and self._is_preferred(self.matches[index]):
                self.select_index(index)

    def _draw_scrollbar(self, form: Form, rect: Rect) -> None:
        count, page = len(self.matches), self._page_size
        form.controls["scrollbar"] = Control(
            rect, drag=lambda p: self._scroll_to((p.imag - rect.y) / rect.height * count - page / 2)
        )
        bar, height = rect.inset(3, 0, 0), max(20, rect.height * page / count)
        top = rect.y + (rect.height - height) * self._first / (count - page)
        form.canvas.draw_box(bar, style.FAINT, 3)
        form.canvas.draw_box(bar._replace(y=top, height=height), style.DIM, 3)


def _draw_row(
    canvas: Canvas, rect: Rect, entry: Entry, is_selected: bool, is_hovered: bool
) -> None:
    if is_selected or is_hovered:
        canvas.draw_box(rect, scale_alpha(style.FAINT, 1 if is_selected else 0.5), 7)
    entry.draw_thumbnail(canvas, Rect(rect.x + 4, rect.y + 4, _THUMBNAIL_WIDTH, rect.height - 8))
    start, width = (
        rect.get_point(0, 0.5) + _THUMBNAIL_WIDTH + 14,
        rect.width - _THUMBNAIL_WIDTH - 22,
    )
    colour = style.GOLD if is_selected else style.TEXT
    canvas.draw_text(entry.title, start - 9j, 14, colour, bold=True, max_width=width)
    canvas.draw_text(entry.subtitle, start + 11j, 11.5, style.DIM, max_width=width)
