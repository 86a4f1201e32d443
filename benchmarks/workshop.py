"""Clips, and random use of the window. They need a display."""

import time
from contextlib import chdir
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from benchmarks.common import format_table
from benchmarks.window import time_frames
from bikes.viewer.screens.replay import ReplayScreen
from tests.viewer.driver import WindowDriver, create_replay_config
from tests.viewer.random_actions import RandomUser


def measure_random_actions(action_count=5000, seed=0):
    """Return the actions on each screen. Raises on any traceback or loss of work."""
    with TemporaryDirectory() as directory, chdir(directory), WindowDriver() as ui:
        ui.start_training()
        user = RandomUser(ui, seed)
        user.run_actions(action_count)
        user.close_window()
    return format_table(("Screen", "Actions"), user.screen_counts.most_common())


def measure_clip():
    """Return the frame times before and while a clip of three bikes on `rally` is saved."""
    with TemporaryDirectory() as directory, chdir(directory), WindowDriver() as ui:
        ui.window.push_screen(ReplayScreen(create_replay_config("rally", "endless", "erg")))
        before, during = time_frames(ui.window, 660)[60:], []
        ui.press_keys("C")
        start_time = time.perf_counter()
        while ui.window.toast.text.startswith("Saving"):
            during.extend(time_frames(ui.window, 1))
        (path,) = Path("clips").iterdir()
        row = [f"{path.stat().st_size / 1e6:.1f}", f"{time.perf_counter() - start_time:.0f}"]
    row += [f"{median(times):.0f}, {max(times):.0f}" for times in (before, during)]
    return format_table(
        ("Clip, MB", "Saved in, s", "Median and worst frame, ms", "While saving"), [row]
    )
