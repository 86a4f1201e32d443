"""The archive's size and cost, the cost of a jump, and frames against those before the timeline."""

import shutil
import subprocess
import sys
import tempfile
import time
from contextlib import closing
from pathlib import Path
from statistics import median
from unittest.mock import patch

import numpy as np

from benchmarks.checkouts import extract_commit
from benchmarks.common import ROOT, format_table, time_call
from bikes.parallel.pool import WorkerPool
from bikes.runs.archive.records import Mark
from bikes.runs.archive.writer import ArchiveWriter
from bikes.runs.directory import RunDirectory
from bikes.runs.run import Run
from bikes.settings.layers import parse_assignments, resolve_settings
from bikes.training.stop_conditions import StopConditions
from bikes.viewer.display import open_offscreen
from bikes.viewer.overview import load_overview
from bikes.viewer.screens.history import HistoryScreen

_BASELINE_COMMIT = "b405f69"  # the last measured window with no timeline
_RUNS = (
    ("`dunes`", ["track=dunes"], 30),
    ("`endless`", ["track=endless"], 100),
    ("`dunes`, steady", ["track=dunes", "neat.breeding=steady"], 30),
    ("arena", ["scene=arena"], 100),
)
# Runs in either checkout. Prints the median of a frame's wall time, in ms. Nothing is drawn until
# generation 3: a software renderer would starve the workers, whose priority is lower.
_FRAME_SCRIPT = """
import sys, time
import numpy as np
from benchmarks import window as harness

def get_function(name):  # the baseline's names are private
    return getattr(harness, name, None) or getattr(harness, f"_{name}")

with get_function("watch_training")(*sys.argv[1:]) as window:
    for generation in (1, 2, 3):
        while window.screen.progress.generation < generation:
            window.screen.update(0)
            time.sleep(0.01)
        get_function("time_frames")(window, 1, {0: "N"} if generation < 3 else {})
    window.screen.selection = None
    print(np.median(get_function("time_frames")(window, 240)))
"""
_FRAME_TIMEOUT = 120  # s for one checkout


def _create_settings(*assignments):
    return resolve_settings(parse_assignments(["seed=1", *assignments]))


def _measure_run(assignments, generations):
    """Return the archive's growth in each generation, in kB, and its share of the wall time."""
    append_generation, durations, sizes = ArchiveWriter.append_generation, [], [0]
    with (
        tempfile.TemporaryDirectory() as directory,
        WorkerPool() as pool,
        Run.start(Path(directory), _create_settings(*assignments), pool) as run,
        patch.object(
            ArchiveWriter,
            "append_generation",
            lambda *arguments: durations.append(time_call(append_generation, *arguments)),
        ),
    ):
        paths = run.directory.archive.log.data_path, run.directory.archive.log.index_path

        def record_size(_):
            sizes.append(sum(path.stat().st_size for path in paths))

        seconds = time_call(run.train, StopConditions(generations), record_size)
    return np.diff(sizes) / 1000, sum(durations) / seconds


def measure_cost():
    rows = []
    for label, assignments, generations in _RUNS:
        sizes, share = _measure_run(assignments, generations)
        rows.append(
            (label, generations, f"{sizes.mean():.1f}", f"{sizes.max():.1f}", f"{share:.2%}")
        )
    header = "Run", "Generations", "Mean kB a generation", "Largest", "Share of training time"
    return format_table(header, rows)


def _time_jump(surface, screen, generation):
    start_time = time.perf_counter()
    screen.show_generation(generation)
    surface.render_image(screen.draw)
    return 1000 * (time.perf_counter() - start_time)


def measure_jumps():
    """Time a jump, up to its first frame. Short trials make the long run affordable."""
    settings, screens = _create_settings("scene=arena", "arena.ticks=10", "arena.trials=1"), {}
    with tempfile.TemporaryDirectory() as directory, closing(open_offscreen(1280, 720)) as surface:
        with Run.start(Path(directory, "run"), settings, WorkerPool(1)) as run:
            for count in 200, 2000:
                run.train(StopConditions(count))
                path = shutil.copytree(run.directory.path, Path(directory, str(count)))
                screens[count] = HistoryScreen(load_overview(RunDirectory(path)), 1)
        times = {count: [] for count in screens}
        for fraction in np.random.default_rng(0).random(100):
            for count, screen in screens.items():
                packs = screen.overview.archive.list_generations(Mark.PACK)
                times[count].append(_time_jump(surface, screen, packs[int(fraction * len(packs))]))
        sizes = {n: s.overview.archive.log.data_path.stat().st_size for n, s in screens.items()}
    medians = {count: median(each) for count, each in times.items()}
    rows = [
        (f"{n:,}", f"{ms:.1f}", f"{ms / medians[200]:.2f}", f"{sizes[n] / n / 1000:.1f}")
        for n, ms in medians.items()
    ]
    return format_table(("Generations", "Median jump, ms", "Ratio", "kB a generation"), rows)


def _time_checkout(checkout, assignments):
    command = [sys.executable, "-c", _FRAME_SCRIPT, *assignments]
    output = subprocess.check_output(command, cwd=checkout, timeout=_FRAME_TIMEOUT)
    return float(output)


def measure_frames():
    """Alternate the two checkouts, so that a change of load affects both. It needs a display."""
    rows = []
    with extract_commit(_BASELINE_COMMIT) as baseline:
        for label, assignments, pair_count in (
            ("48 bikes on `endless`", ["track=endless"], 3),
            ("150 bikes", ["population=150"], 2),
            ("60 sprites", ["scene=arena"], 2),
        ):
            times = [_time_checkout(each, assignments) for each in (baseline, ROOT) * pair_count]
            before, after = median(times[::2]), median(times[1::2])
            rows.append((label, f"{before:.1f}", f"{after:.1f}", f"{after / before:.2f}"))
    return format_table(("", f"Median frame at `{_BASELINE_COMMIT}`, ms", "Now", "Ratio"), rows)
