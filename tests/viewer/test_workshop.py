"""Each job of the workshop, by mouse and keyboard in the real window."""

import os
import shutil
from pathlib import Path

import numpy as np
import pytest
from msgspec.structs import replace
from PIL import Image

from bikes.dunes import Bike
from bikes.dunes.terrain.config import load_track_config
from bikes.runs.champion import load_champion
from bikes.runs.listing import list_runs
from bikes.viewer.screens.replay import ReplayScreen
from tests.helpers import QUICK_OPTIONS, ROOT, wait_until
from tests.viewer.driver import WindowDriver, create_replay_config, play_screen, requires_display
from tests.viewer.random_actions import RandomUser

pytestmark = requires_display


@pytest.fixture
def replay(ui):
    ui.window.push_screen(ReplayScreen(create_replay_config("meadow")))
    ui.window.draw()
    return ui


def list_screens(ui):
    return [type(screen).__name__ for screen in ui.window.stack]


def drag_slider(ui, name, fraction):
    rect = ui.find_control(name)
    ui.drag_through(rect.centre, rect.get_point(fraction, 0.5))


def save_as(ui, name):
    ui.send_key_event("on_key_press", "S")
    ui.type_text("s")  # as a keyboard does
    ui.send_key_event("on_key_release", "S")
    ui.type_text(name)
    return ui.press_keys("ENTER")


def test_draw_a_track_evolve_on_it_save_the_champion_quit_and_continue():
    with WindowDriver() as ui:
        ui.start_training()
        ui.click_point(ui.window.get_menu_button().centre)
        ui.click_controls("Track editor", "Recipe")
        editor, recipe = ui.screen, ui.screen.document
        drag_slider(ui, "Length", 0.05)
        drag_slider(ui, "Height", 0)
        ui.click_controls("Sculpt", "Draw")
        ui.drag_through(*editor.view.camera.project(np.array([10 + 0j, 16 + 1j, 22 + 0j])))
        assert editor.track.get_heights(np.array([5, 16, 30])) == pytest.approx([0, 1, 0], abs=0.15)
        ui.click_controls("Obstacles", "Soft sand")
        ui.click_point(editor.view.camera.project(35 + 0j))
        drawn = editor.document
        assert [(each.kind, each.x) for each in drawn.obstacles] == [("sand", 35)]
        ui.press_keys(*["CTRL+Z"] * 4)
        assert editor.document == recipe
        ui.press_keys(*["CTRL+Y"] * 4)
        assert save_as(ui, "Холм") == f"Saved {Path('tracks/Холм.toml')}"
        assert load_track_config("Холм") == replace(drawn, name="Холм")

        ui.click_controls("Evolve")
        assert list_screens(ui) == ["TrackEditor", "TrainingScreen"]
        ui.update_until(lambda: ui.screen.progress.champion, step=0)
        ui.press_keys("S")
        assert ui.window.stack[-1].name.text == "Холм-gen1"
        ui.press_keys("ESCAPE")
        save_as(ui, "砂丘の王")
        champion = load_champion("砂丘の王")
        assert champion.genome == ui.screen.progress.champion.genome
        assert champion.settings.track.points == drawn.points
        ui.press_keys("M")
        ui.click_controls("Quit")
        assert ui.window.run() == "the window was closed"

    with WindowDriver() as ui:
        ui.window.push_screen(ReplayScreen(create_replay_config("meadow")))
        ui.press_keys("M", "RIGHT", "ENTER")
        ui.type_text("холм")
        ui.press_keys("ENTER")
        assert ui.screen.settings.track.points == drawn.points
        ui.update_until(lambda: ui.screen.progress.generation > 1, step=0)
    assert len(list_runs()) == 2


def test_build_a_bike_race_it_and_meet_the_ghost_of_the_best_ride(replay):
    ui = replay
    ui.press_keys("M", "G")
    hub, corner = (ui.find_control(name).centre for name in ("rear wheel", "rear top"))
    ui.drag_through(corner, corner - 80)
    ui.drag_through(hub, hub - 25j)
    drag_slider(ui, "Gearing", 0.5)
    bike = ui.screen.document
    assert abs(ui.find_control("rear wheel").centre - (hub - 25j)) < 2
    assert bike.rear_top > 0.3
    assert (bike.gearing, bike.mass > Bike().mass) == (1.25, True)
    ui.click_controls("Driver")
    ui.type_text("erg")
    ui.press_keys("ENTER", "W")
    assert ui.screen.playback.followed.spec.genome == load_champion("erg").genome
    assert ui.screen.playback.followed.spec.settings.bike == bike

    ui.press_keys("ESCAPE", "R")
    race = ui.screen
    play_screen(race, 1)
    assert race.playback.clock.seconds == 0
    ui.send_key_event("on_key_press", "RIGHT")
    ui.update_until(race.get_result, step=0.5)
    ui.send_key_event("on_key_release", "RIGHT")
    ride = race.playback.bikes[race.player].ride
    assert ride.bike == bike

    ui.press_keys("ESCAPE", "R", "LEFT")
    (ghost,) = (each.ride for agent, each in ui.screen.playback.bikes.items() if agent.is_ghost)
    ui.update_until(lambda: ghost.outcome, step=0.5)
    assert ghost.outcome == ride.outcome
    assert ui.screen.best.distance == ride.outcome.distance
    ui.press_keys("ESCAPE")
    save_as(ui, "van")
    assert load_champion("van").settings.bike == bike


def test_unsaved_work_is_never_lost_silently(replay):
    ui = replay
    ui.press_keys("M", "T", "_3")
    ui.click_controls("Moon")
    ui.drop_file(ROOT / "tracks/erg.toml")
    ui.click_controls("Cancel")
    ui.press_keys("M", "G")
    drag_slider(ui, "Gearing", 1)
    ui.send_event("on_close")
    ui.click_controls("Discard", "Save")
    ui.type_text("a/b")
    assert "cannot contain" in ui.press_keys("ENTER")
    ui.press_keys("ESCAPE")
    assert list_screens(ui)[-1] == "TrackEditor"
    ui.window.close()
    assert load_track_config("my-track-unsaved").gravity == 1.62
    assert not Path("genomes").exists()


def test_the_library_searches_scrolls_and_asks_before_replacing(replay):
    ui = replay
    Path("genomes").mkdir()
    for name in [*(f"bike-{index:03}" for index in range(197)), "Rex", "rex"]:
        shutil.copy(ROOT / "genomes/erg.json", f"genomes/{name}.json")
    Path("genomes/broken.json").write_text("{")
    ui.press_keys("M", "C")
    entries = ui.window.stack[-1].list
    wait_until(lambda: ui.window.stack[-1].update(0) or not entries.is_loading)
    assert {path.stem for path in Path("genomes").iterdir()} < {e.title for e in entries.matches}
    ui.press_keys("PAGEDOWN")
    page_size = entries.index
    ui.send_key_event("on_key_press", "DOWN")
    for _ in range(10):
        ui.window.input.update(0.1)
    ui.send_key_event("on_key_release", "DOWN")
    assert entries.index > page_size + 5 > 10
    ui.send_mouse_event("on_mouse_scroll", 300 + 300j, 0, -50)
    ui.click_controls("row 112")
    assert entries.index == 112
    ui.type_text("broken")
    assert "not valid JSON" in ui.press_keys("ENTER")
    ui.press_keys("CTRL+A")
    ui.type_text("BIKE-042 erg")
    assert ui.click_controls("Ride along") == "bike-042 joins in"
    save_as(ui, "bike-007")
    assert load_champion("bike-007").genome == load_champion("erg").genome
    ui.click_controls("Replace")
    assert load_champion("bike-007").genome == load_champion("meadow").genome


def test_a_world_preset_is_recorded_and_a_race_starts_inside_the_run(ui):
    ui.start_training()
    ui.press_keys("M")
    assert ui.click_controls("Moon", "Wet") == "World: Moon, grip 40%"
    assert ui.press_keys("ESCAPE", "W", "N") == "Next generation"
    assert ui.screen.playback.track.gravity == 3.71
    ui.update_until(lambda: ui.screen.progress.settings.track.gravity == 3.71, step=0.1)
    assert "track.gravity=3.71" in Path("run/changes.csv").read_text()
    training = ui.screen
    ui.press_keys("R")
    assert ui.screen.champions[0].genome == load_champion("run").genome
    assert ui.screen.playback.track.friction == 0.4
    ui.press_keys("ESCAPE")
    assert ui.screen is training

    ui.press_keys("M", "N")
    ui.type_text("meadow")
    ui.click_controls("Evolve them too", "Jupiter")
    drag_slider(ui, "Population", 0)
    ui.click_controls("Start")
    settings = ui.screen.settings
    assert (settings.track.name, settings.track.gravity) == ("meadow", 24.79)
    assert (settings.population, settings.evolve_body) == (4, True)
    assert list_screens(ui) == ["TrainingScreen"]


def test_a_clip_holds_the_last_ten_seconds(replay):
    ui = replay
    assert ui.press_keys("C") == "There is nothing to save yet"
    for index in range(26):
        # Only the first seconds of the clip differ by their panels, whatever the champion does.
        ui.screen.view.shows_panels = index not in range(3, 10)
        ui.window.run_frame(0.5)
    expected = ui.window.canvas.read_image().resize((960, 540))
    assert ui.press_keys("C") == "Saving the last 10 s"
    wait_until(lambda: ui.window.run_frame(0) or ui.window.toast.text.startswith("Saved"))
    (path,) = Path("clips").iterdir()
    with Image.open(path) as clip:
        frames, duration = [], 0
        for index in range(clip.n_frames):
            clip.seek(index)
            frames.append(np.asarray(clip.convert("RGB")).astype(int))
            duration += clip.info["duration"]
    first, last = (np.abs(frames[index] - expected).mean() for index in (0, -1))
    assert duration == 10_000
    assert last < 5 < first


def test_names_in_other_scripts_have_glyphs():
    from bikes.viewer.graphics.fonts import select_font

    def render_character(character):
        font, text = select_font(character, 20, bold=True)
        return bytes(font.getmask(text))

    # Only CI is sure to have a system font for Chinese, Japanese and Korean.
    characters = "Жλעש\U0010fffd" + "砂丘の사막" * ("CI" in os.environ)
    assert len(set(map(render_character, characters))) == len(characters)


def test_random_actions_raise_nothing_and_lose_nothing(ui):
    ui.start_training()
    ui.press_keys("M", "T")
    user = RandomUser(ui, seed=1)
    user.run_actions(150)
    user.close_window()


def test_edit_opens_its_argument_and_the_launch_mentions_an_earlier_run(cli, monkeypatch):
    from bikes.viewer.app import Window

    def close_at_once(window, *_):
        opened.append((window.screen, window.toast.text))
        window.close()

    opened = []
    monkeypatch.setattr(Window, "run", close_at_once)
    assert "no such track" in cli("edit", "track", "nowhere")[2]
    assert "for the arena scene" in cli("edit", "bike", "arena")[2]
    cli("edit", "track", "rally")
    cli("edit", "bike", "erg-body")
    cli("--headless", "--out", "first", "--generations", 1, "--workers", 1, *QUICK_OPTIONS)
    output = cli("--workers", 1, *QUICK_OPTIONS)[1]
    (editor, _), (garage, _), (_, toast) = opened
    assert editor.document == load_track_config("rally")
    assert garage.document == load_champion("erg-body").settings.bike
    assert all("first (dunes, generation 1)" in text for text in (output, toast))
