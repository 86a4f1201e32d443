import numpy as np
import pytest

from bikes.cli.commands.replay import load_replay_config
from bikes.cli.overrides import Overrides
from bikes.neat import Genome
from bikes.plugins import load_plugin, unload_plugins
from bikes.runs.champion import save_genome
from bikes.scenes.evaluation import evaluate_agent
from bikes.viewer.screens.replay import ReplayScreen
from tests.helpers import ROOT
from tests.viewer.driver import create_replay_config, play_screen, requires_display

pytestmark = requires_display


def test_pause_single_step_and_speed(ui):
    ui.window.push_screen(ReplayScreen(create_replay_config("dunes")))
    clock = ui.screen.playback.clock
    ui.press_keys("PERIOD")
    play_screen(ui.screen, 1)
    ui.press_keys("PERIOD")
    assert clock.seconds == pytest.approx(2 * clock.step_seconds)
    assert ui.press_keys(*["RIGHT"] * 6) == "Speed 16×"
    assert ui.press_keys(*["LEFT"] * 9) == "Speed ¼×"


def test_a_click_follows_a_bike_and_a_drag_pans(ui):
    ui.window.push_screen(ReplayScreen(create_replay_config("dunes", "erg")))
    play_screen(ui.screen, 3)
    before = ui.capture_frame()
    _, (row, second) = ui.screen.leaderboard_rows.items()
    ui.click_point(row.centre)
    assert ui.screen.playback.selected is second
    ui.send_event("on_mouse_drag", 600, 300, 80, -40, 1, 0)
    assert ui.screen.view.pan == pytest.approx(80 + 40j)
    assert np.abs(ui.capture_frame() - before).mean() > 3


def test_the_camera_follows_a_bike_into_the_abyss(ui):
    ui.window.push_screen(ReplayScreen(create_replay_config("meadow")))
    ui.press_keys("B")
    playback = ui.screen.playback
    while not (ending := playback.standings[0].ending):
        ui.screen.update(1 / 30)
    ui.window.draw()
    assert ending == "fell"
    assert any(ui.screen.renderer.find_agent(complex(742, y)) for y in range(200, 520, 40))


def click_sensor(ui, name):
    ui.window.draw()
    ui.click_point(
        next(area for area, each in ui.screen.sensor_areas.items() if each == name).centre
    )


@pytest.mark.parametrize("genome", ["dunes", "arena"])
def test_a_click_holds_a_sensor_at_neutral_as_the_setting_does(ui, genome):
    def play_from_start(screen):
        screen.restart()
        play_screen(screen, 1)
        return screen.playback.take_snapshot().readings

    config = load_replay_config([genome], 0, Overrides(disabled_sensors=["speed"]))
    expected = play_from_start(ReplayScreen(config))
    ui.window.push_screen(ReplayScreen(create_replay_config(genome)))
    original = play_from_start(ui.screen)
    ui.screen.restart()
    click_sensor(ui, "speed")
    assert ui.window.toast.text == f"{genome}: speed held at neutral"
    play_screen(ui.screen, 1)
    assert ui.screen.playback.take_snapshot().readings == expected != original
    assert play_from_start(ui.screen) == expected
    click_sensor(ui, "speed")
    assert play_from_start(ui.screen) == original


def test_the_status_shows_the_reward_that_evaluation_gives():
    overrides = Overrides(assignments=["rewards.air_time=1", "track.length=40"])
    config = load_replay_config(["erg"], 0, overrides)
    screen = ReplayScreen(config, is_interactive=False)
    play_screen(screen, 10)
    summary, fields = evaluate_agent(config.champions[0].agent, [0]), dict(screen.get_status()[1])
    assert fields["Reward"] == f"{summary.mean_reward:.2f}"
    assert fields["Air time"] == f"{round(summary.mean_terms['air_time'], 2):g} s"


def test_a_dropped_genome_that_needs_a_plugin_names_the_option(ui):
    load_plugin(ROOT / "examples" / "wheelie.py")
    save_genome(Genome(11, 1, ((0, -1),), (1.0,)), "mine.json", plugin_sensors=["front contact"])
    unload_plugins()
    ui.window.push_screen(ReplayScreen(create_replay_config("dunes")))
    assert "give --plugin" in ui.drop_file("mine.json")
    assert len(ui.screen.champions) == 1
