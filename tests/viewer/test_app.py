"""The window: its keys, its stack of screens and its loop."""

import os
import re
import shutil
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from bikes.parallel.stop import StoppedError, stop_event
from bikes.viewer.display import open_offscreen, open_window
from bikes.viewer.screens.replay import ReplayScreen
from tests.helpers import BIKES, ROOT, TINY_OPTIONS, read_history_rows, wait_for_champion
from tests.viewer.driver import create_replay_config, requires_display

pytestmark = requires_display

OPENING_KEYS = "L", "H", "F11", "ESCAPE", "A", "Z", "HOME", "J", "Y", "M", "R", "S"  # of a screen
EXPECTED_TOASTS = {
    "W": "World: Jupiter",
    "C": "There is nothing to save yet",
    "T": "Turbo on",
    "N": "Next generation",
    "BRACKETRIGHT": r"Mutation strength [\d.]+, from the next generation",
    "BRACKETLEFT": r"Mutation strength [\d.]+, from the next generation",
    "SPACE": "Paused",
    "PERIOD": r"Step to [\d.]+ s",
    "_0": "Automatic speed",
    "RIGHT": "Speed 2×; 0 makes it automatic",
    "LEFT": "Speed 1×; 0 makes it automatic",
    "TAB": r"Following (no\. \d+|the leader)",
    "F": "Following the leader",
    "O": "Showing only the followed one",
    "G": "Ghosts off",
    "U": "Selection view off",
    "EQUAL": "Zoom 125%",
    "MINUS": "Zoom 100%",
    "I": "Panels off",
    "K": r"Track: \w+",
    "B": "Bottomless on",
    "P": r"Saved screenshots.[\d-]+\.png",
}


@pytest.mark.parametrize("scene", ["dunes", "arena"])
def test_every_key_is_documented_and_confirmed_on_screen(ui, scene):
    ui.start_training(f"scene={scene}")
    bindings = [*ui.screen.get_bindings(), *ui.window.get_bindings()]
    names = [name for binding in bindings for name in binding.keys.split()]
    assert len(set(names)) == len(names)
    assert ("K" in names) == (scene == "dunes")
    manual = (ROOT / "docs" / "window.md").read_text("utf-8")
    assert all(f"| {binding.label} | {binding.description}" in manual for binding in bindings)
    for name in (binding.keys.split()[0] for binding in bindings):
        if name not in OPENING_KEYS:
            assert re.fullmatch(EXPECTED_TOASTS[name], ui.press_keys(name))
    assert Image.open(next(Path("screenshots").iterdir())).size == (1280, 720)


def test_an_overlay_pauses_the_screen_below_and_passes_keys_to_it(ui):
    ui.window.push_screen(screen := ReplayScreen(create_replay_config("dunes")))
    plain = ui.capture_frame()
    ui.press_keys("H")
    assert np.abs(ui.capture_frame() - plain).mean() > 5
    ui.window.run_frame(0.1)
    assert screen.playback.clock.seconds == 0
    assert ui.press_keys("G") == "Ghosts off"
    ui.press_keys("L")
    assert [type(each).__name__ for each in ui.window.stack] == ["ReplayScreen", "ChampionPicker"]
    ui.press_keys("ESCAPE")
    assert ui.window.stack == [screen]
    ui.window.run_frame(0.1)
    assert screen.playback.clock.seconds > 0


def test_frames_fill_a_resized_window(ui):
    ui.window.push_screen(ReplayScreen(create_replay_config("dunes")))
    ui.window.run_frame(0)
    ui.window.native.set_size(1500, 900)
    for _ in range(3):  # the back buffer is resized by a flip
        ui.window.native.dispatch_events()
        ui.window.run_frame(0)
    frame = ui.capture_frame()
    assert frame.shape == (900, 1500, 3)
    assert frame.any(axis=2).all()
    with closing(open_offscreen(1500, 900)) as surface:
        assert np.abs(frame - np.asarray(surface.render_image(ui.screen.draw))).mean() < 1


def test_the_stop_event_ends_the_loop():
    window = open_window()
    window.push_screen(ReplayScreen(create_replay_config("dunes")))
    with pytest.raises(StoppedError):
        window.run(stop_event.set)


@pytest.fixture
def _use_private_display(monkeypatch):
    """On a shared display, the window of a parallel test may take the focus and the keys."""
    command = ["Xvfb", "-displayfd", "1", "-noreset"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        monkeypatch.setenv("DISPLAY", f":{server.stdout.readline().strip()}")
        yield
        server.terminate()


@pytest.mark.skipif(
    sys.platform != "linux" or not all(map(shutil.which, ("Xvfb", "xdotool"))),
    reason="needs Xvfb and xdotool",
)
@pytest.mark.usefixtures("_use_private_display")
def test_the_command_handles_real_key_presses_and_closes_cleanly():
    command = [*BIKES, "--out", "run", "--workers", "1", *TINY_OPTIONS]
    process = subprocess.Popen(command, stdout=subprocess.PIPE, text=True)
    try:
        wait_for_champion("run")
        search = ["xdotool", "search", "--sync", "--onlyvisible", "--name", "Neurotic Bikes"]
        subprocess.run([*search, "windowfocus", "--sync"], timeout=30, check=True)
        # Not sent to the window: if it closed before the release, Q would stay held.
        subprocess.run(["xdotool", "key", "s", "x", "Return", "q"], timeout=30, check=True)
        output, _ = process.communicate(timeout=30)
    finally:
        process.kill()
    assert process.returncode == 0
    assert "the window was closed" in output
    assert [path.name for path in Path("genomes").iterdir()] == ["x.json"]


@pytest.fixture
def _lower_frame_rate(monkeypatch):
    """Draw 10 frames a second, the lowest rate at which playback keeps its speed."""
    open_window().close()  # sets the options that pyglet reads when `app` imports it
    monkeypatch.setattr("bikes.viewer.native._FRAME_SECONDS", 0.1)


@pytest.mark.usefixtures("_lower_frame_rate")
@pytest.mark.parametrize("breeding", [(), ("--set", "neat.breeding=steady")])
def test_a_generation_limit_closes_the_window(cli, breeding):
    options = "--set", "track.length=20", "--population", 2, "--workers", 1, *breeding
    assert "all generations done" in cli("--out", "run", "--generations", 1, *options)[1]
    assert len(read_history_rows("run")) == 1


@pytest.mark.usefixtures("_lower_frame_rate")
def test_a_time_limit_closes_the_window_once_there_is_a_champion(cli):
    assert "time is up" in cli("--out", "run", "--seconds", 0.1, "--workers", 1, *TINY_OPTIONS)[1]
    assert Path("run/champion.json").exists()


@pytest.mark.skipif(sys.platform != "linux", reason="limits Mesa to OpenGL 2.1")
def test_a_missing_driver_gets_advice():
    environment = os.environ | {"MESA_GL_VERSION_OVERRIDE": "2.1"}
    result = subprocess.run(BIKES, env=environment, capture_output=True, text=True, timeout=60)
    assert result.returncode == 2
    assert "libgl1-mesa-dri" in result.stderr
    assert "--headless" in result.stderr
