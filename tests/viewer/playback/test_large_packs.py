import numpy as np

from bikes.runs.champion import load_champion
from bikes.scenes.base import EpisodeConfig
from bikes.viewer.playback.dunes import DunesPlayback
from bikes.viewer.snapshots import DisplayedAgent


def create_playback(bike_count):
    spec = load_champion("meadow").agent
    playback = DunesPlayback(spec.settings, EpisodeConfig(0))
    playback.add_agents([DisplayedAgent(spec, "", (1, 1, 1, 1), True) for _ in range(bike_count)])
    return playback


def test_a_step_spreads_over_frames_and_snapshots_never_mix_two_steps(monkeypatch):
    monkeypatch.setattr("bikes.viewer.playback.dunes._BIKES_PER_TASK", 2)
    single, pack = create_playback(1), create_playback(6)
    tick_counts = []
    for fraction in 0.4, 0.4, 0.7, 2.1, 0.3, 0.3:
        for playback in single, pack:
            playback.advance(fraction * playback.clock.step_seconds)
        tick_counts.append(len({bike.ride.ticks for bike in pack.bikes.values()}))
        assert np.allclose(pack.take_snapshot().poses, single.take_snapshot().poses)
    assert tick_counts == [2, 2, 2, 2, 2, 1]
