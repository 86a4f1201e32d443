import pickle

import pytest

from bikes.viewer.playback.clock import Clock
from bikes.viewer.screens.replay import ReplayScreen
from tests.viewer.driver import create_replay_config


def test_the_clock_carries_the_remainder_and_drops_steps_after_a_timeout():
    clock, times = Clock(0.25), []
    assert clock.advance(0.625, lambda *_: times.append(clock.seconds), timeout=60)
    assert (times, clock.fraction) == ([0.25, 0.5], 0.5)
    assert not clock.advance(100, lambda *_: times.append(clock.seconds), timeout=0)
    clock.advance(0, lambda *_: times.append(clock.seconds), timeout=60)
    assert times == [0.25, 0.5, 0.75]


@pytest.mark.parametrize("name", ["dunes", "arena"])
def test_later_steps_do_not_change_a_snapshot(name):
    playback = ReplayScreen(create_replay_config(name)).playback
    playback.advance(1)
    snapshot = playback.take_snapshot()
    expected = pickle.dumps(snapshot)
    playback.advance(3)
    assert pickle.dumps(snapshot) == expected
    assert playback.take_snapshot().readings != snapshot.readings
