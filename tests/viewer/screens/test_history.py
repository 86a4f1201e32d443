from pathlib import Path

import numpy as np
import pytest

from bikes.runs.champion import load_champion
from bikes.runs.directory import RunDirectory
from bikes.viewer.overview import load_overview
from bikes.viewer.screens.timelapse import FILM_SECONDS, TimelapseScreen
from tests.helpers import ARENA, TINY, wait_until
from tests.runs.archive.test_archive import train_run
from tests.viewer.driver import requires_display


def train_until(ui, generation):
    ui.press_keys("T")
    ui.update_until(lambda: ui.screen.progress.generation >= generation)
    ui.press_keys("T", "SPACE")


@requires_display
@pytest.mark.parametrize("assignments", [(), ("neat.breeding=steady",), ARENA])
def test_the_timeline_leads_to_the_past_while_training_carries_on(ui, assignments):
    ui.start_training(*TINY, *assignments)
    live, timeline = ui.screen, ui.screen.overview.timeline
    train_until(ui, 4)
    ui.press_keys("SPACE")
    ui.click_point(timeline.get_position(3))
    assert (ui.screen is live, ui.screen.get_status()[0]) == (False, "Generation 3")
    start, end = timeline.get_position(2), timeline.get_position(1)
    point = int(start.real), 720 - int(start.imag)
    ui.send_event("on_mouse_press", *point, 1, 0)
    ui.send_event("on_mouse_drag", *point, int((end - start).real), 0, 1, 0)
    ui.send_event("on_mouse_release", *point, 1, 0)
    ui.screen.update(0)
    assert (ui.screen.generation, ui.screen.view.pan) == (1, 0)
    assert ui.press_keys("U") == "Generation 1 has no parents in this run"
    ui.press_keys("X", "U")
    assert (ui.screen.generation, ui.screen.selection.selected_count > 0) == (2, True)
    target = live.progress.generation + 3
    wait_until(lambda: ui.window.run_frame(0.01) or live.progress.generation >= target)
    ui.press_keys("ENTER", "ESCAPE")
    assert ui.screen is live
    assert live.batch.generation >= target


@requires_display
def test_the_selection_view_holds_the_next_generation_until_it_is_skipped(ui):
    ui.start_training(*TINY)
    screen = ui.screen
    ui.update_until(lambda: screen.selection, step=0.1)
    screen.update(1)
    assert (screen.generation, screen.playback.clock.seconds) == (2, 0)
    ui.press_keys("ENTER")
    screen.update(0.1)
    assert screen.playback.clock.seconds > 0
    ui.update_until(lambda: screen.progress.generation == 2, step=0)
    assert ui.press_keys("U") == "Selection view off"
    ui.update_until(lambda: screen.generation == 3, step=0.1)
    assert screen.selection is None


@requires_display
def test_the_followed_bike_shows_its_birth(ui, monkeypatch):
    ui.start_training(*TINY)
    ui.press_keys("N")
    ui.update_until(lambda: ui.screen.progress.generation == 2 == ui.screen.generation, step=0)
    ui.screen.playback.selected = ui.screen.playback.active[-1]
    ui.screen.update(0)
    birth = ui.screen.overview.find_birth(ui.screen.playback.followed)
    assert {parent.generation for parent in birth.parents} == {1}
    marked = ui.capture_frame()
    monkeypatch.setattr(ui.screen.overview, "find_birth", lambda _: None)
    monkeypatch.setattr(ui.screen, "get_panel_key", object)
    rows, columns, _ = np.nonzero(marked != ui.capture_frame())
    assert (rows[columns < 300] > 400).any()  # in the network
    assert (columns > 1060).any()  # the card


@requires_display
def test_the_march_and_the_family_tree_open_and_close(ui):
    ui.start_training(*TINY)
    live = ui.screen
    train_until(ui, 5)
    ui.press_keys("J")
    generations = [int(champion.name.split()[-1]) for champion in ui.screen.champions]
    assert generations[::-1][:3] == [1, 2, 4]
    assert generations[0] == live.overview.last_generation
    ui.press_keys("ESCAPE", "HOME", "X", "Y")
    dialog = ui.window.stack[-1]
    wait_until(lambda: dialog.tree and len(dialog.knockouts) > len(dialog.tree.origins))
    assert dialog.tree.champion.genome == load_champion("run@2").genome
    ui.press_keys("DOWN", "Y", "END")
    assert ui.window.stack == [live]


@requires_display
def test_the_arena_names_its_preset(ui):
    ui.start_training(*ARENA, "arena.preset=classic", "arena.bearing=absolute")
    assert dict(ui.screen.get_status()[1])["Preset"] == "classic, modified"


def test_the_timelapse_runs_from_the_first_generation_to_the_last():
    train_run("run", 20, "scene=arena", "arena.ticks=400", "arena.trials=1")
    screen = TimelapseScreen(load_overview(RunDirectory(Path("run"))), is_interactive=False)
    assert screen.count_frames(2) == 2 * FILM_SECONDS
    generations = []
    for _ in range(screen.count_frames(2)):
        generations.append(int(screen.get_caption()[0].split()[-1]))
        screen.update(0.5)
    assert generations == sorted(generations)
    assert (generations[0], generations[-1], len(set(generations))) == (1, 20, 6)
