"""Frame times in the real window. It needs a display: use `xvfb-run` where there is none."""

import subprocess
import sys
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from contextlib import ExitStack, contextmanager
from multiprocessing import get_context
from pathlib import Path

import numpy as np
import psutil

from benchmarks.common import ROOT, format_table
from bikes.parallel.pool import WorkerPool
from bikes.runs.run import Run
from bikes.settings.layers import parse_assignments, resolve_settings
from bikes.training.stop_conditions import StopConditions
from bikes.viewer.display import open_window

# The real command, with an exit as soon as it has shown a frame with bikes in it.
_FIRST_FRAME = """
import os, sys
from bikes.cli import main
from bikes.viewer.display import open_window
import bikes.viewer.display as display

def open_instrumented_window(*arguments):
    window = open_window(*arguments)
    run_frame = window.run_frame
    def run_first_frame(seconds):
        bikes = window.screen.playback.standings
        run_frame(seconds)
        if bikes:
            run_frame(0)  # a picture is shown a frame after it is drawn
            os._exit(0)
    window.run_frame = run_first_frame
    return window

display.open_window = open_instrumented_window
main()
"""


def launch_window(population):
    """Start the real command, and stop at its first frame with bikes in it."""
    with tempfile.TemporaryDirectory() as directory:
        options = "--population", str(population), "--out", directory
        quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
        subprocess.run(
            [sys.executable, "-c", _FIRST_FRAME, *options], check=True, cwd=ROOT, **quiet
        )


@contextmanager
def watch_training(*assignments):
    window = open_window()

    settings = resolve_settings(parse_assignments(["seed=5", *assignments]))
    with (
        tempfile.TemporaryDirectory() as directory,
        WorkerPool(background=True) as pool,
        Run.start(Path(directory), settings, pool) as run,
        window.launcher.attach_run(run, StopConditions(), ExitStack()),
    ):
        window.native.set_visible()
        while not window.screen.batch:
            window.run_frame(0)
        yield window
    window.close()


def time_frames(window, count, keys=None):
    """Return the milliseconds of work per frame, paced at 60 frames a second."""
    from pyglet.window import key

    times = []
    for index in range(count):
        start_time = time.perf_counter()
        if name := (keys or {}).get(index):
            window.input.on_key_press(getattr(key, name), 0)
        window.native.dispatch_events()
        window.run_frame(1 / 60)
        times.append(time.perf_counter() - start_time)
        time.sleep(max(0.0, 1 / 60 - times[-1]))
    return 1000 * np.array(times)


def _show_next_generation(window):
    """Draw nothing while it trains: a software renderer would starve the workers."""
    generation = window.screen.progress.generation
    time_frames(window, 4, {0: "N"})
    while window.screen.progress.generation == generation:
        window.screen.update(0)
        time.sleep(0.01)


def _measure_memory():
    """The clip buffer is full after about 150 generations, as each is shown for four frames."""
    sizes = []
    short_run = "track.length=40", "population=30", "training.heats=[1]", "training.validation=4"
    with watch_training(*short_run) as window:
        for generation in (20, 170, 220):
            while window.screen.progress.generation < generation:
                _show_next_generation(window)
            sizes.append(f"{psutil.Process().memory_info().rss / 2**20:.0f}")
    return sizes


def measure_frames():
    rows = []
    for label, assignments in (
        ("150 bikes", ["population=150"]),
        ("1,000 bikes", ["population=1000"]),
        ("60 sprites", ["scene=arena"]),
    ):
        with watch_training(*assignments) as window:
            watched = time_frames(window, 600, dict.fromkeys((150, 300, 450), "N"))
            turbo = time_frames(window, 300, {0: "T"})
        rows.append(
            (label, *(f"{f(times):.1f}" for times in (watched, turbo) for f in (np.median, np.max)))
        )
    header = (
        "",
        "Median frame, ms",
        "Worst, with three presses of N",
        "Median in turbo",
        "Worst in turbo",
    )
    # A new process, as the allocator keeps the heap that the 1,000 bikes have freed.
    with ProcessPoolExecutor(1, get_context("spawn")) as executor:
        sizes = executor.submit(_measure_memory).result()
    memory = f"Memory after showing 20, 170 and 220 generations: {', '.join(sizes)} MB."
    return f"{format_table(header, rows)}\n\n{memory}"
