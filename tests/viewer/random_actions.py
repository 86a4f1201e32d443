"""Uses the window at random, and checks after each action that no work was lost."""

import random
from collections import Counter
from pathlib import Path

from msgspec.structs import replace

from bikes.dunes.terrain.config import load_track_config
from bikes.parallel.pool import WorkerPool
from bikes.runs.champion import load_champion
from bikes.runs.listing import list_runs
from bikes.runs.run import Run
from tests.helpers import ROOT

KEYS = [
    *"ABCDEFGIJKLNOPRSTUWXYZH",
    *["M", "ESCAPE", "ENTER", "TAB", "CTRL+Z"] * 3,
    *("SPACE", "LEFT", "RIGHT", "UP", "DOWN", "PAGEUP", "PAGEDOWN", "HOME", "END", "DELETE"),
    *("BACKSPACE", "SHIFT+TAB", "CTRL+Y", "CTRL+S", "CTRL+A", "_1", "_2", "_3", "PLUS", "MINUS"),
]
TEXTS = "a", "e", "Rex", "rex", " ", "../x", "砂丘", "دراجة", "CON", ".json", "W" * 70
SIZES = (800, 600), (1280, 720), (900, 1000), (1500, 600)
DROPS = "tracks/rally.toml", "genomes/erg-body.json", "genomes/arena.json", "README.md", "docs"
LOADERS = {"tracks": load_track_config, "genomes": lambda path: load_champion(path).settings.bike}


def read_saved_files():
    return {path: path.read_bytes() for name in LOADERS for path in Path(name).glob("*")}


def list_saved_documents(directory):
    documents = [LOADERS[directory](path) for path in Path(directory).glob("*")]
    return [replace(each, name="") if directory == "tracks" else each for each in documents]


class RandomUser:
    def __init__(self, ui, seed):
        self.ui, self.window, self.rng = ui, ui.window, random.Random(seed)
        self.screen_counts, self._generations = Counter(), {}

    def run_actions(self, count):
        actions = {
            self._click_control: 30,
            self._press_key: 30,
            self._drag: 18,
            self._type_text: 5,
            self._scroll: 4,
            self._hold_key: 6,
            self._drop_file: 2,
            self._resize: 0.5,
            lambda: self.ui.send_event("on_close"): 0.5,
        }
        for action in self.rng.choices(list(actions), list(actions.values()), k=count):
            top, files = self.window.stack[-1], read_saved_files()
            unsaved = {s: (s.history, s.document) for s in self.window.stack if s.has_unsaved_work}
            self.screen_counts[type(top).__name__] += 1
            action()
            for screen in self.window.get_visible_screens():
                screen.update(0.1 * (screen is self.window.stack[-1]))
            self.window.draw()
            self._check_losses(top, files, unsaved)

    def close_window(self):
        """Close it with no chance to ask, and check all that is on disk."""
        editors = [screen for screen in self.window.stack if screen.has_unsaved_work]
        self.window.close()
        for editor in editors:
            assert self._is_saved(editor, editor.document)
        for directory in LOADERS:
            list_saved_documents(directory)
        with WorkerPool(1) as pool:
            for summary in list_runs():
                with Run.resume(summary.path, pool) as run:
                    assert run.generation >= self._generations.get(summary.path, 0)
        assert set(self._generations) <= {summary.path for summary in list_runs()}

    def _check_losses(self, top, files, unsaved):
        title, current = getattr(top, "title", ""), read_saved_files()
        assert set(files) <= set(current)
        if any(current[path] != content for path, content in files.items()):
            assert title.startswith(("Replace", "Save the"))
        for editor, (history, document) in unsaved.items():
            is_open = editor in self.window.stack and editor.history is history
            assert is_open or title.startswith("Save this") or self._is_saved(editor, document)
        if self.window._is_closing:
            assert not any(screen.has_unsaved_work for screen in self.window.stack)
            self.window._is_closing = False  # as if the user had launched it again
        if run := self.window.launcher.run:
            assert run.generation >= self._generations.get(run.directory.path, 0)
            self._generations[run.directory.path] = run.generation

    def _is_saved(self, editor, document):
        expected = replace(document, name="") if editor.directory == "tracks" else document
        return expected in list_saved_documents(editor.directory)

    def _draw_point(self, rect=None):
        return (rect or self.window.canvas.frame).get_point(self.rng.random(), self.rng.random())

    def _choose_area(self):
        form = getattr(self.window.stack[-1], "form", None)
        return self.rng.choice(list(form.controls.values())).rect if form else None

    def _click_control(self):
        if (area := self._choose_area()) is None and self.rng.random() < 0.4:
            area = self.window.get_menu_button()
        self.ui.click_point(self._draw_point(area))

    def _press_key(self):
        name = self.rng.choice(KEYS)
        self.ui.send_key_event("on_key_press", name)
        self.ui.type_text(name.lower() * (len(name) == 1))
        self.ui.send_key_event("on_key_release", name)

    def _hold_key(self):
        self.ui.send_key_event("on_key_press", name := self.rng.choice(("RIGHT", "DOWN", "CTRL+Z")))
        for _ in range(self.rng.randrange(12)):
            self.window.input.update(0.1)
            self.window.stack[-1].update(0.1)
        self.window.run_frame(0.1)
        self.ui.send_key_event("on_key_release", name)

    def _drag(self):
        start = self._draw_point(self._choose_area() if self.rng.random() < 0.5 else None)
        points = [start + complex(self.rng.gauss(0, 150), self.rng.gauss(0, 80)) for _ in range(2)]
        self.ui.drag_through(start, *points, button=self.rng.choice((1, 1, 1, 4)))

    def _type_text(self):
        self.ui.type_text(self.rng.choice(TEXTS))

    def _scroll(self):
        self.ui.send_mouse_event("on_mouse_scroll", self._draw_point(), 0, self.rng.gauss(0, 5))

    def _drop_file(self):
        self.ui.drop_file(ROOT / self.rng.choice(DROPS))

    def _resize(self):
        self.ui.resize_window(*self.rng.choice(SIZES))
