"""The worst frame after each key press, click or drag in the real window. It needs a display."""

import time
from contextlib import chdir
from pathlib import Path

import numpy as np

from benchmarks.interfaces.inputs import copy_inputs, format_growth
from benchmarks.window import time_frames
from bikes.runs.directory import RunDirectory
from bikes.viewer.overview import load_overview
from bikes.viewer.screens.history import HistoryScreen
from bikes.viewer.screens.replay import ReplayScreen
from bikes.viewer.screens.timelapse import TimelapseScreen
from tests.viewer.driver import WindowDriver, create_replay_config

_FRAME_COUNT = 6  # after each event


def _press(*names):
    """Return an event for each of the keys `names`."""

    def create_event(name):
        return lambda ui: [ui.send_key_event(e, name) for e in ("on_key_press", "on_key_release")]

    return list(map(create_event, names))


def _type(text):
    return [lambda ui, character=character: ui.type_text(character) for character in text]


def _drop(path):
    return [lambda ui: ui.drop_file(Path(path).resolve())]


def _drag(get_area, *points):
    """Return a press, moves and a release at `points`, in fractions of the area `get_area(ui)`."""

    def create_event(name, point, *offset):
        def send_event(ui):
            ui.send_mouse_event(name, get_area(ui).get_point(point.real, point.imag), *offset, 1, 0)

        return send_event

    moves = [create_event("on_mouse_drag", point, 40, 0) for point in points[1:]]
    press, release = (
        create_event("on_mouse_press", points[0]),
        create_event("on_mouse_release", points[-1]),
    )
    return [press, *moves, release]


def _drag_control(name, *points):
    return _drag(lambda ui: ui.window.stack[-1].form.controls[name].rect, *points)


def _click(name):
    return _drag_control(name, 0.5 + 0.5j)


def _create_replay(name="dunes"):
    return ReplayScreen(create_replay_config(name))


def _create_history(path, generation):
    return HistoryScreen(load_overview(RunDirectory(Path(path))), generation)


_TIMELINE = _drag(lambda ui: ui.screen.overview.timeline.rect, 0.3 + 0.5j, 0.4 + 0.5j, 0.5 + 0.5j)
_STROKE = _drag_control("ground", 0.5 + 0.6j, 0.55 + 0.55j, 0.6 + 0.5j)
_SENSOR = _drag(lambda ui: next(iter(ui.screen.sensor_areas)), 0.5 + 0.5j)
# The first screen, then steps of a label, the small input, and events.
_SESSIONS = (
    (
        _create_replay,
        ("No event", "", [lambda ui: None] * 3),
        ("M, menu; H, help", "", _press("M", "ESCAPE", "H", "ESCAPE")),
        ("Open the library", "100 genomes", _press("M", "C")),
        ("… page and search", "100 genomes", _press("PAGEDOWN", "END") + _type("7 e")),
        ("… watch one", "100 genomes", _press("ENTER", "ESCAPE")),
        ("New run, and page", "20 tracks", _press("M", "N", "PAGEDOWN", "ESCAPE", "ESCAPE")),
        ("K, B, W: track and world", "20 tracks", _press("K", "B", "W")),
        ("S, save a genome", "100 genomes", _press("S", "ENTER")),
        ("P, screenshot; C, clip", "", _press("P", "C")),
    ),
    (
        _create_replay,
        ("Drop a genome", "10 neurons", _drop("large.json") + _press("TAB", "TAB")),
    ),
    (
        lambda: _create_replay("large.json"),
        ("Disable a sensor; N, new course", "10 neurons", _SENSOR + _press("N")),
    ),
    (
        _create_replay,
        ("Open the garage", "", _press("M", "G")),
        ("… drag a slider, undo", "", _drag_control("Gearing", 0.5j + 0.3, 0.5j + 0.7)),
        ("… D, choose a driver", "100 genomes", _press("CTRL+Z", "D", "ENTER")),
        ("Open the track editor", "", _press("M", "T")),
        ("… O, choose a track", "20 tracks", _press("O", "END", "ESCAPE")),
        ("… drop a CSV file", "500 rows", _drop("profile.csv")),
        ("… sculpt, undo", "500 rows", _STROKE + _press("CTRL+Z")),
        ("… drop a recipe with obstacles", "300 m", _drop("obstacles.toml")),
        ("… drag its height", "300 m", _press("_3") + _drag_control("Height", 0.3 + 0.5j, 0.4)),
        ("… sculpt it", "300 m", _press("_1") + _STROKE),
        ("… add an obstacle", "300 m", _press("_2") + _click("ground")),
        ("… save it", "300 m", _press("S", "ENTER")),
        ("… W, watch; R, ride", "300 m", _press("W", "ESCAPE", "R", "RIGHT", "ESCAPE")),
        ("… E, evolve", "300 m", _press("E")),
    ),
    (
        lambda: _create_history("long", 10),
        ("Z, X, Home, End: generations", "20 generations", _press("Z", "X", "HOME", "END")),
        ("Drag the timeline", "20 generations", _TIMELINE),
        ("J, march", "20 generations", _press("J", "ESCAPE")),
        ("Y, family tree", "20 generations", _press("END", "Y", "DOWN", "PAGEDOWN", "ESCAPE")),
    ),
    (
        lambda: TimelapseScreen(load_overview(RunDirectory(Path("long")))),
        ("Space, in a timelapse", "20 generations", _press("SPACE", "SPACE")),
    ),
    (
        lambda: _create_history("pack", 1),
        ("X, next generation", "48 bikes", _press("X")),
        ("U, selection view", "48 bikes", _press("U", "U")),
        ("→, up to 16×; Tab", "48 bikes", _press(*["RIGHT"] * 4, "TAB")),
    ),
    (
        _create_replay,
        ("List the runs", "10 runs", _press("M", "U")),
        ("… continue one", "20 generations", _type("long") + _press("ENTER")),
        ("… N, next; T, turbo", "20 generations", _press("N", "T", "T")),
        ("… Z, go back and return", "20 generations", _press("Z", "ESCAPE")),
        ("… A, switch scenes", "20 generations", _press("A", "A")),
    ),
)


def _time_event(ui, event):
    """Return the longest of the frames from `event` on, in ms. The first includes `event`."""
    ui.window.toast.text, start_time = "", time.perf_counter()
    event(ui)
    milliseconds = 1000 * (time.perf_counter() - start_time)
    times = time_frames(ui.window, _FRAME_COUNT)
    return max(milliseconds + times[0], *times[1:])


def _run_session(create_screen, steps, directory):
    with chdir(directory), WindowDriver() as ui:
        ui.window.push_screen(create_screen())
        time_frames(ui.window, 15)
        return [max(_time_event(ui, event) for event in events) for *_, events in steps]


def measure_keys():
    rows = []
    with copy_inputs() as directories:
        for create_screen, *steps in _SESSIONS:
            times = [_run_session(create_screen, steps, path) for path in directories.values()]
            rows += [(*s[:2], *pair) for s, pair in zip(steps, np.transpose(times), strict=True)]
    return format_growth(rows, "ms", 0)
