from collections import deque

import pytest

from bikes.cli.commands.replay import load_replay_config
from bikes.cli.overrides import Overrides
from bikes.viewer.screens.race import RaceScreen
from tests.viewer.driver import create_replay_config, play_screen, requires_display

pytestmark = requires_display


@pytest.mark.parametrize("seed", range(4))
def test_a_player_with_slow_reactions_finishes_the_meadow(ui, seed):
    ui.window.push_screen(race := RaceScreen(create_replay_config("meadow", seed=seed)))
    ride = race.playback.bikes[race.player].ride
    play_screen(race, 2)
    assert ride.ticks == 0  # it waits for a key
    speeds = deque([0.0] * 4, maxlen=4)  # a reaction time of 0.3 s
    while not ride.outcome:
        speeds.append(ride.velocity.real)
        ui.send_key_event("on_key_press" if speeds[0] < 7 else "on_key_release", "RIGHT")
        race.update(0.1)
    assert ride.outcome.ending == "finished"
    assert "behind the winner" in race.get_result()[1]
    ui.press_keys("R")
    assert race.get_result() is None


def test_losing_the_focus_releases_the_keys_and_the_player_stalls(ui):
    ui.window.push_screen(race := RaceScreen(create_replay_config("meadow")))
    ui.send_key_event("on_key_press", "RIGHT")
    ui.send_event("on_deactivate")
    play_screen(race, 9)
    ui.window.draw()
    assert race.get_result() == ("Stalled!", "0 m")
    assert dict(race.get_status()[1])["Gap"].endswith("behind")


def test_a_bottomless_race_ends_after_the_fall(ui):
    assignments = "track.length=20", "track.height=0", "rewards.fall_seconds=1"
    config = load_replay_config(["meadow"], 0, Overrides(bottomless=True, assignments=assignments))
    ui.window.push_screen(RaceScreen(config))
    ui.send_key_event("on_key_press", "RIGHT")
    ui.update_until(ui.screen.get_result, step=0.1)
    assert ui.screen.playback.bikes[ui.screen.player].ride.outcome.ending == "fell"
