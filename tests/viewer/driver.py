"""Drives the real window. Input goes through pyglet's own dispatch."""

import math
import multiprocessing
import os
from concurrent.futures import ProcessPoolExecutor
from contextlib import ExitStack
from functools import cache
from itertools import pairwise
from pathlib import Path

import numpy as np
import pytest

from bikes.parallel.pool import WorkerPool
from bikes.runs.champion import load_champion
from bikes.runs.run import Run
from bikes.training.stop_conditions import StopConditions
from bikes.viewer.display import has_display, open_window
from bikes.viewer.replay_config import ReplayConfig
from tests.helpers import create_quick_settings, wait_until

requires_display = pytest.mark.skipif(
    not has_display() and "CI" not in os.environ, reason="no display"
)


@cache
def get_shared_executor():
    """Return the worker that the tests share, as its start-up costs more than most of them.

    It keeps the normal priority, unlike a window's own, so that polling does not starve it.
    """
    return ProcessPoolExecutor(1, multiprocessing.get_context("spawn"))


def create_replay_config(*names, seed=0):
    champions = [load_champion(name) for name in names]
    return ReplayConfig(champions, champions[0].settings, seed)


def play_screen(screen, seconds):
    with pytest.MonkeyPatch.context() as patch:  # or else a busy machine drops simulated time
        patch.setattr("bikes.viewer.screens.playback._STEP_TIMEOUT", math.inf)
        for _ in range(round(seconds * 10)):
            screen.update(0.1)


class WindowDriver(ExitStack):
    def __init__(self):
        super().__init__()
        self.window = open_window()
        self.window.native.set_visible()
        self.callback(self.window.close)

    @property
    def screen(self):
        return self.window.screen

    def start_training(self, *assignments):
        pool = WorkerPool(1, executor=get_shared_executor())
        resources, settings = ExitStack(), create_quick_settings(*assignments)
        run = resources.enter_context(Run.start(Path("run"), settings, pool))
        self.enter_context(self.window.launcher.attach_run(run, StopConditions(), resources))
        # No time passes on screen, or a brief first generation could end before the test begins.
        self.update_until(lambda: self.screen.batch and self.screen.progress.champion, step=0)

    def send_event(self, event, *arguments):
        self.window.native.dispatch_event(event, *arguments)
        self.window.native.dispatch_events()

    def send_key_event(self, event, name):
        """`name` may have modifiers, as in `CTRL+Z`."""
        from pyglet.window import key

        *modifiers, name = name.split("+")
        mask = sum(getattr(key, f"MOD_{each}") for each in modifiers)
        self.send_event(event, getattr(key, name), mask)

    def press_keys(self, *names):
        """Return the toast that the keys cause."""
        self.window.toast.text = ""
        for name in names:
            self.send_key_event("on_key_press", name)
            self.send_key_event("on_key_release", name)
            self.window.run_frame(0)
        return self.window.toast.text

    def click_point(self, point):
        self.drag_through(point)

    def send_mouse_event(self, event, point, *arguments):
        """Send `event` at the canvas `point`."""
        canvas = self.window.canvas
        x, y = point.real * canvas.scale, self.window.native.height - point.imag * canvas.scale
        self.send_event(event, round(x), round(y), *arguments)

    def drag_through(self, *points, button=1):
        self.send_mouse_event("on_mouse_press", points[0], button, 0)
        for start, end in pairwise(points):
            offset = (end - start) * self.window.canvas.scale
            self.send_mouse_event("on_mouse_drag", end, offset.real, -offset.imag, button, 0)
        self.send_mouse_event("on_mouse_release", points[-1], button, 0)

    def find_control(self, name):
        """Return the area of the control `name` on the top screen."""
        self.window.draw()
        return self.window.stack[-1].form.controls[name].rect

    def click_controls(self, *names):
        """Return the toast that the clicks cause."""
        self.window.toast.text = ""
        for name in names:
            self.click_point(self.find_control(name).centre)
        self.window.draw()
        return self.window.toast.text

    def type_text(self, text):
        for character in text:
            self.send_event("on_text", character)

    def resize_window(self, width, height):
        self.window.native.set_size(width, height)
        self.window.native.dispatch_events()
        self.window.run_frame(0)

    def drop_file(self, path):
        self.send_event("on_file_drop", 0, 0, [str(path)])
        return self.window.toast.text

    def update_until(self, condition, step=0.02):
        wait_until(lambda: self.screen.update(step) or condition())

    def capture_frame(self):
        self.window.draw()
        return np.asarray(self.window.canvas.read_image()).astype(int)
