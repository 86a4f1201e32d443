import os
import sys
from pathlib import Path

import numpy as np
import pytest

from bikes.files.lookup import list_named_files
from bikes.parallel.pool import WorkerPool
from bikes.runs.champion import load_champion
from bikes.runs.run import Run
from bikes.scenes.base import EpisodeConfig
from bikes.training.stop_conditions import StopConditions
from tests.helpers import ROOT, TINY, create_quick_settings, read_history_rows
from tests.viewer.driver import WindowDriver, play_screen, requires_display

pytestmark = requires_display


def test_a_paused_screen_requests_no_further_generation(ui, monkeypatch):
    ui.start_training()
    ui.press_keys("SPACE")
    commands, send_command = [], ui.screen.thread.send_command
    monkeypatch.setattr(
        ui.screen.thread, "send_command", lambda c: (commands.append(c), send_command(c))
    )
    play_screen(ui.screen, 60)
    assert {command.generation for command in commands} == {1}
    ui.press_keys("SPACE")
    ui.update_until(lambda: commands[-1].generation == 2, step=0.1)


def test_watching_does_not_change_the_run(ui):
    ui.start_training(*TINY)
    ui.update_until(lambda: ui.screen.batch.generation == 2, step=0.1)
    ui.press_keys("N")
    ui.update_until(lambda: ui.screen.batch.generation == 3)
    ui.press_keys("T")
    ui.update_until(lambda: ui.screen.progress.generation >= 8)
    with Run.start(Path("unwatched"), create_quick_settings(*TINY), WorkerPool(1)) as run:
        run.train(StopConditions(8))
    assert read_history_rows("run")[:8] == read_history_rows("unwatched")


def test_the_window_shows_the_rides_that_were_scored(ui):
    ui.start_training("track.length=150")
    ui.screen.playback.advance(120)
    distances = [min(standing.value, 150) for standing in ui.screen.playback.standings]
    assert np.mean(distances) == pytest.approx(ui.screen.progress.stats[0].mean, abs=1e-3)


@pytest.mark.parametrize(
    "assignments", [TINY, ("scene=arena", "arena.trials=1")], ids=["dunes", "arena"]
)
def test_cached_panels_equal_redrawn_ones(ui, assignments, monkeypatch):
    ui.start_training(*assignments)
    ui.press_keys("N")
    ui.update_until(lambda: ui.screen.progress.generation == 2, step=0)
    play_screen(ui.screen, 1)
    for name in ("SPACE", "TAB", "G", "G", "PERIOD", "F", "O", "EQUAL", "I", "I"):
        ui.capture_frame()
        ui.press_keys(name)
        cached = ui.capture_frame()
        with monkeypatch.context() as patch:
            patch.setattr(ui.screen, "get_panel_key", object)
            assert np.array_equal(cached, ui.capture_frame()), name


def test_saving_twice_keeps_both_and_a_saved_champion_can_be_loaded(ui):
    ui.start_training()
    ui.press_keys("S", "ENTER", "S", "ENTER")
    saved = sorted(Path("genomes").iterdir())
    assert [load_champion(path).genome for path in saved] == [load_champion("run").genome] * 2
    ui.press_keys("L")
    names = [entry.title for entry in ui.window.stack[-1].list.matches]
    assert saved[1].stem in names
    assert "arena" not in names
    assert ui.press_keys(*["DOWN"] * names.index("meadow"), "ENTER") == "meadow joins in"
    assert "for the arena scene" in ui.drop_file(ROOT / "genomes" / "arena.json")
    ui.drop_file(saved[0])
    assert ui.screen.playback.followed.label == saved[0].stem
    assert "already here" in ui.drop_file(saved[0])


def test_a_run_resumes_on_a_track_of_points_that_was_chosen_just_before_closing(ui):
    ui.start_training()
    Path("tracks").mkdir()
    Path("tracks/dunes2.csv").write_text("0,0\n30,1")
    ui.press_keys("SPACE", "K")
    ui.window.close()
    with WorkerPool(1) as pool, Run.resume(Path("run"), pool) as run:
        assert run.settings.track.points == ((0, 0), (30, 1))


def test_changes_are_recorded_even_if_the_window_closes_at_once():
    with WindowDriver() as ui:
        ui.start_training()
        ui.press_keys("B", "N")
        assert ui.screen.playback.track.bottomless
        ui.update_until(lambda: ui.screen.progress.generation == 2)
        ui.press_keys("UP", "K")
        expected = ui.screen.settings
    with Run.resume(Path("run"), WorkerPool(1)) as run:
        first, second = run.checkpoint.changes
    assert (first.generation, *first.assignments) == (1, "track.bottomless=true")
    assert {"track", "neat.weight_step"} <= {text.split("=")[0] for text in second.assignments}
    assert run.settings == expected


def test_switching_scenes_keeps_the_progress_of_both(ui):
    ui.start_training()
    dunes = ui.screen
    ui.press_keys("A")
    ui.update_until(lambda: ui.screen.progress.generation == 1)
    arena = ui.screen
    assert arena.settings.scene == "arena"
    ui.press_keys("A")
    assert ui.screen is dunes
    ui.press_keys("A")
    assert ui.screen is arena
    assert load_champion("run/arena").scene.name == "arena"


def test_under_steady_breeding_children_keep_the_track_full(ui):
    ui.start_training("neat.breeding=steady")
    playback, seen = ui.screen.playback, set()
    ui.update_until(lambda: seen.update(playback.active) or len(seen) > 60, step=0.1)
    assert ui.screen.playback is playback
    assert playback.course == EpisodeConfig(playback.course.seed)
    assert 0 < len(playback.active) <= 12
    ui.press_keys("B")
    assert ui.screen.batch.generation > 3


@pytest.mark.parametrize(
    ("scene", "suffix"), [("dunes", "of 10 tracks"), ("arena", "on 10 layouts")]
)
def test_the_champions_success_is_shown_with_its_count(ui, scene, suffix):
    ui.start_training(f"scene={scene}", "training.warm_up=0", "training.validation=10")
    expected = f"{load_champion('run').origin.success:.0%} {suffix}"
    ui.screen.playback.advance(1000)
    ui.screen.update(0)
    assert dict(ui.screen.get_status()[1])["Champion"] == expected


def create_invalid_files(directory, suffix):
    """Return the paths, whose names sort after those of the shipped files."""
    directory.mkdir()
    contents = [b"=", b"\xff\xfe\x00", b"[" * 100_000, b"length = -1", b'{"scene": 3}']
    paths = [directory / f"zz{index}{suffix}" for index in range(len(contents) + 1)]
    for path, content in zip(paths, contents, strict=False):
        path.write_bytes(content)
    paths[-1].mkdir()
    return paths


def test_invalid_tracks_and_genomes_get_messages_and_change_nothing(ui):
    ui.start_training()
    tracks = create_invalid_files(Path("tracks"), ".toml")
    names = sorted(list_named_files("track"))
    ui.press_keys(*["K"] * (names.index("zz0") - names.index("dunes") - 1))
    expected = ui.screen.settings
    for path in tracks:
        assert path.stem in ui.press_keys("K")
        assert ui.screen.settings == expected
    assert ui.press_keys("K") == f"Track: {names[0]}"
    genomes = create_invalid_files(Path("genomes"), ".json")
    ui.press_keys("L")
    for path in genomes:
        ui.type_text(path.stem)
        assert path.stem in ui.press_keys("ENTER", "CTRL+A")
    assert ui.screen.champions == []


@pytest.mark.skipif(sys.platform != "linux", reason="other systems refuse these names")
def test_file_names_with_invalid_utf8_do_not_break_the_window(ui):
    ui.start_training()
    stem = os.fsdecode(b"dunes\xe9")
    for directory in "tracks", "genomes":
        Path(directory).mkdir()
    Path("tracks", f"{stem}.toml").write_text("length = 30")
    Path("genomes", f"{stem}.json").write_bytes((ROOT / "genomes/dunes.json").read_bytes())
    ui.press_keys("L")
    assert ui.drop_file(Path("genomes", f"{stem}.json")).endswith("joins in")
    assert ui.press_keys("K").startswith("Track: dunes")
    ui.press_keys("N")
    ui.update_until(lambda: ui.screen.progress.settings.track.length == 30)
    assert ui.press_keys("S", "ENTER").startswith("Saved")
