from contextlib import ExitStack
from pathlib import Path

import numpy as np
import pytest

from bikes.parallel.pool import WorkerPool
from bikes.runs.run import Run
from bikes.training.stop_conditions import StopConditions
from tests.helpers import ROOT
from tests.viewer.driver import WindowDriver, create_replay_config, play_screen, requires_display

pytestmark = requires_display
ENDLESS = "track=endless", "training.warm_up=0", "training.heats=[1]", "training.validation=3"
EASY = "track.height=3", "track.obstacle_start=10", "track.sand_rate=50", "track.sand_size=4"


def collect_titles(ui, condition):
    announcements = {}

    def is_done():
        announcements.update({id(each): each for each in ui.screen.announcer.banner.queue})
        return condition()

    ui.update_until(is_done, step=0.1)
    return [announcement.title for announcement in announcements.values()]


def test_results_appear_only_after_their_ride_and_are_announced_once(ui):
    ui.start_training(*ENDLESS, *EASY)
    screen, result = ui.screen, ui.screen.progress
    assert (screen.revealed.generation, screen.view.record) == (0, 0)
    assert dict(screen.get_status()[1])["Champion"] == "none yet"
    titles = collect_titles(ui, lambda: screen.revealed.generation == 1)
    assert screen.playback.is_over or screen.batch.generation == 2
    assert screen.view.record == result.record
    assert "soft sand" in result.milestones
    expected = [f"First {label} cleared" for label in result.milestones]
    assert titles == [*expected, f"★ New record: {result.record:.0f} m", "♛ First champion"]
    assert dict(screen.get_status()[1])["Champion"].endswith("m, mean of 3")


def test_a_loaded_champion_sets_no_record(ui):
    ui.start_training(*ENDLESS)
    ui.drop_file(ROOT / "genomes/endless.json")
    playback, expected = ui.screen.playback, ui.screen.progress.record
    playback.advance(600)
    ui.screen.update(0)
    assert playback.standings[0].value > expected == ui.screen.view.record


@pytest.mark.parametrize("breeding", ["generations", "steady"])
def test_the_record_survives_resume(breeding):

    with WindowDriver() as ui:
        ui.start_training(*ENDLESS, f"neat.breeding={breeding}")
        ui.update_until(lambda: ui.screen.revealed.generation >= 2, step=0.1)
        record = ui.screen.view.record
    with (
        WindowDriver() as ui,
        Run.resume(Path("run"), WorkerPool(1)) as run,
        ui.window.launcher.attach_run(run, StopConditions(), ExitStack()),
    ):
        ui.screen.update(0)
        assert ui.screen.view.record >= record > 0
        assert not ui.screen.announcer.banner.queue


def test_a_wait_for_training_is_shown(ui, monkeypatch):
    ui.start_training(*ENDLESS)
    assert ui.screen.get_wait_notice() is None
    with monkeypatch.context() as patch:
        patch.setattr(ui.screen.thread, "receive_events", list)
        ui.press_keys("N")
        play_screen(ui.screen, 1)
        assert ui.screen.get_wait_notice().title.startswith("Training")
    ui.update_until(lambda: ui.screen.batch.generation == 2)
    ui.screen.update(0)
    assert ui.screen.get_wait_notice() is None


def test_the_speed_keys_override_automatic_pacing_until_zero_is_pressed(ui):
    ui.start_training()
    assert ui.screen.format_speed().startswith("auto")
    ui.press_keys("RIGHT", "RIGHT", "RIGHT")
    play_screen(ui.screen, 1)
    assert ui.screen.format_speed() == "8×"
    ui.press_keys("_0")
    play_screen(ui.screen, 1)
    assert ui.screen.speed < 8


def test_switching_between_tracks_with_and_without_obstacles_keeps_training(ui):
    ui.start_training("training.heats=[1]", "training.validation=2")
    for name in ("endless", "erg"):
        assert ui.press_keys("K", "N") == "Next generation"
        ui.update_until(lambda name=name: ui.screen.batch.settings.track.name == name)
        assert ui.capture_frame().std() > 15
    assert {genome.inputs for genome in ui.screen.batch.genomes} == {18}


@pytest.mark.parametrize("track", ["rally", "endless"])
def test_a_race_works_on_an_obstacle_track(ui, track):
    from bikes.viewer.screens.race import RaceScreen

    ui.window.push_screen(RaceScreen(create_replay_config(track, "erg")))
    before = ui.capture_frame()
    ui.press_keys("RIGHT")
    play_screen(ui.screen, 9)
    assert ui.screen.get_result()[0] == "Stalled!"
    assert not np.array_equal(before, ui.capture_frame())
