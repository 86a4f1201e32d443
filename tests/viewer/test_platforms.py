"""The window under the behaviour of other systems, displays and keyboard layouts."""

import os
import re
import subprocess
import sys
from pathlib import Path
from string import ascii_uppercase
from types import SimpleNamespace

import pyglet
import pytest

from bikes.runs.directory import RunDirectory
from bikes.viewer.screens.replay import ReplayScreen
from tests.helpers import QUICK_OPTIONS, ROOT, read_history_rows
from tests.viewer.driver import WindowDriver, create_replay_config, requires_display

pytestmark = requires_display


@pytest.mark.skipif(sys.platform == "darwin", reason="AppKit cannot be both real and fake")
@pytest.mark.parametrize(
    ("action", "status", "reason"),
    [
        ("SIGINT", 130, "interrupted"),
        ("SIGTERM", 130, "interrupted"),
        ("terminate", 0, "the window was closed"),
        ("error", 2, "an error"),
    ],
)
def test_a_run_on_the_cocoa_loop_stops_with_everything_saved(action, status, reason):
    options = "--out", "run", "--workers", "1", *QUICK_OPTIONS
    result = subprocess.run(
        [sys.executable, "-m", "tests.viewer.fake_cocoa", action, *options],
        env=os.environ | {"PYTHONPATH": str(ROOT)},
        capture_output=True,
        encoding="utf-8",
    )
    assert (result.returncode, result.stderr) == (
        status,
        "Error: training failed\n" * (status == 2),
    )
    generation = RunDirectory(Path("run")).read_checkpoint().state.generation
    assert f"Stopped after generation {generation}: {reason}." in result.stdout
    assert len(read_history_rows("run")) == generation > 0
    assert float(re.search("timer interval: (.*)", result.stdout)[1]) > 0.001


@pytest.fixture
def replay(ui):
    ui.window.push_screen(ReplayScreen(create_replay_config("dunes")))
    return ui


def press_symbol(ui, symbol):
    ui.window.toast.text = ""
    for event in "on_key_press", "on_key_release":
        ui.send_event(event, symbol, 0)
    return ui.window.toast.text


def test_non_ascii_keys_act_by_position(replay, monkeypatch):
    from pyglet.window import key

    from bikes.viewer.keys import get_key_name, resolve_symbol

    # macOS gives no symbol. pyglet's table of its key codes is read without loading AppKit.
    source = Path(pyglet.__file__).with_name("libs") / "darwin" / "quartzkey.py"
    exec(source.read_text("utf-8"), codes := {})
    event = SimpleNamespace(type=lambda: 10, keyCode=lambda: code)
    application = SimpleNamespace(currentEvent=lambda: event)
    cocoa = SimpleNamespace(NSApplication=SimpleNamespace(sharedApplication=lambda: application))
    monkeypatch.setattr("bikes.viewer.macos.import_module", lambda _: cocoa)
    others = {"PERIOD": "PERIOD", "BRACKETLEFT": "LEFTBRACKET", "BRACKETRIGHT": "RIGHTBRACKET"}
    for name, constant in ({each: each.lower() for each in ascii_uppercase} | others).items():
        code = codes[f"QZ_{constant}"]
        assert get_key_name(resolve_symbol(None)) == name
    code = codes["QZ_g"]
    assert press_symbol(replay, None) == "Ghosts off"
    code = codes["QZ_SEMICOLON"]
    assert press_symbol(replay, None) == ""
    event = None
    assert press_symbol(replay, None) == ""

    # X11 gives the key's code, and Windows a virtual key that is no position.
    for platform, toast in ("linux", "Ghosts on"), ("win32", ""):
        monkeypatch.setattr("bikes.viewer.keys.sys", SimpleNamespace(platform=platform))
        assert press_symbol(replay, key.user_key(42)) == toast
        assert press_symbol(replay, key.user_key(200)) == ""

    replay.press_keys("L")
    replay.type_text("жß\ud83d\ude00")  # Windows sends each half of a surrogate pair
    replay.window.draw()


def test_command_f_is_the_full_screen_key_on_macos(replay, monkeypatch):
    calls = []
    monkeypatch.setattr(replay.window.native, "set_fullscreen", calls.append)
    monkeypatch.setattr("bikes.viewer.app.sys", SimpleNamespace(platform="darwin"))
    replay.press_keys("COMMAND+F", "L", "COMMAND+F")
    assert calls == [True, True]
    assert "Cmd+F" in [binding.label for binding in replay.window.get_bindings()]


def test_dragging_on_windows_presents_no_undrawn_buffer(ui, monkeypatch):
    flips = []
    monkeypatch.setattr(ui.window.native, "flip", lambda: flips.append(1))
    monkeypatch.setattr(pyglet.app.platform_event_loop, "set_timer", lambda *_: None)
    monkeypatch.setattr(pyglet.app.event_loop, "_interval", None)
    pyglet.app.event_loop._blocking_timer()  # what Windows calls during a drag
    assert not flips


@pytest.mark.skipif(sys.platform == "darwin", reason="macOS measures screens in points")
@pytest.mark.parametrize("scale", [1.25, 1.5, 2])
def test_the_first_window_fits_a_scaled_1080p_screen(scale, monkeypatch):
    screen = pyglet.display.get_display().get_default_screen()
    monkeypatch.setattr(type(screen), "get_dpi", lambda _: round(96 * scale))
    monkeypatch.setattr(type(screen.display), "get_default_screen", lambda _: screen)
    monkeypatch.setattr(screen, "width", 1920)
    monkeypatch.setattr(screen, "height", 1080)
    with WindowDriver() as ui:
        width, height = ui.window.native.get_framebuffer_size()
    title_bar, taskbar = 31 * scale, 48 * scale  # px, on Windows 11
    assert 1280 <= width <= 1920
    assert 720 <= height <= 1080 - 2 * max(title_bar, taskbar)  # it is centred
