import pytest

from bikes.dunes.terrain.config import load_track_config
from bikes.dunes.terrain.kinds import OBSTACLE_KINDS
from bikes.lab.figures.track import plot_track


@pytest.mark.parametrize("name", ["dunes", "rally", "endless"])
def test_plot_lists_the_obstacles_and_flags_only_a_finish(name):
    track = load_track_config(name).build()
    figure = plot_track(track)
    kinds = {OBSTACLE_KINDS[each.kind] for each in track.get_cleared_obstacles(track.length)}
    labels = [text.get_text() for legend in figure.legends for text in legend.get_texts()]
    assert sorted(labels) == sorted(f"{kind.symbol} {kind.label}" for kind in kinds)
    assert any("⚑" in text.get_text() for text in figure.axes[0].texts) == (name != "endless")
