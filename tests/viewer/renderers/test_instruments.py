from itertools import combinations

import numpy as np
import pytest

from bikes.dunes.sensors import ALL_SENSORS
from bikes.dunes.terrain.config import load_track_config
from bikes.dunes.terrain.kinds import OBSTACLE_KINDS
from bikes.viewer.graphics.canvas import Rect
from bikes.viewer.renderers.base import View
from bikes.viewer.renderers.dunes.minimap import compute_map_range
from bikes.viewer.renderers.dunes.renderer import DunesRenderer
from bikes.viewer.widgets.panels import ROW_HEIGHT
from tests.viewer.renderers.scenes import (
    create_playback,
    create_sensing_agent,
    create_track_config,
    move_bike,
)


@pytest.fixture
def record_text(surface, monkeypatch):
    """Return a function that lists the text that a renderer's method draws for a snapshot."""

    def record_text(method, snapshot):
        texts = []

        def draw_frame(canvas):
            monkeypatch.setattr(canvas, "draw_text", lambda text, *_, **__: texts.append(text))
            method(canvas, snapshot)

        for _ in range(100):
            method.__self__.animate(snapshot, 0.05)
        surface.render_image(draw_frame)
        return texts

    return record_text


def test_endless_map_range_grows_in_few_steps_and_contains_the_leader():
    track, reaches = load_track_config("endless").build(), np.arange(0, 5000, 5)
    ranges = np.array([compute_map_range(track, reach) for reach in reaches])
    assert (ranges > reaches).all()
    assert (np.diff(ranges) >= 0).all()
    assert len(set(ranges)) < 15


def test_minimap_shows_every_kind_and_a_scale(record_text):
    texts = record_text(
        DunesRenderer(View()).draw_instruments, create_playback("rally").take_snapshot()
    )
    assert {"⚑", "100 m", *(kind.symbol for kind in OBSTACLE_KINDS.values())} <= set(texts)


def test_endless_minimap_has_no_finish_and_a_bounded_number_of_symbols(record_text):
    renderer = DunesRenderer(View(record=20_000))
    texts = record_text(renderer.draw_instruments, create_playback("endless").take_snapshot())
    assert {"★", "20 km"} <= set(texts)
    assert "⚑" not in texts
    assert len(texts) < 120


def test_signs_continue_past_the_length_of_an_endless_track(record_text):
    snapshot = move_bike(create_playback("endless").take_snapshot(), 1500)
    texts = record_text(DunesRenderer(View(zoom=0.3, record=1505)).draw_world, snapshot)
    assert "★ record 1505 m" in texts
    assert {"1475 m", "1500 m", "1525 m"} & set(texts)


@pytest.mark.parametrize("has_sensors", [False, True])
def test_obstacle_sensor_is_drawn_only_for_a_genome_that_has_it(record_text, has_sensors):
    spec = create_sensing_agent() if has_sensors else None
    snapshot = move_bike(create_playback(create_track_config("gap", 5), spec).take_snapshot(), 43)
    texts = record_text(DunesRenderer(View()).draw_world, snapshot)
    assert ({f"{OBSTACLE_KINDS['gap'].symbol} gap", "17 m"} <= set(texts)) == has_sensors


@pytest.mark.parametrize("size", [(975, 600), (975, 731), (1280, 720)])
def test_network_panel_fits_every_sensor_beside_the_other_panels(size):
    snapshot = create_playback("rally", create_sensing_agent()).take_snapshot()
    layout = DunesRenderer(View()).compute_layout(frame := Rect(0, 0, *size), snapshot)
    assert layout.network.height - 54 >= 13 * (len(ALL_SENSORS) + 1)
    layout = layout._replace(status=layout.status._replace(height=46 + 7 * ROW_HEIGHT))
    panels = layout.status, layout.leaderboard, layout.network, layout.progress, layout.species
    assert all(frame.contains(corner) for panel in panels for corner in panel.corners)
    for a, b in combinations(panels, 2):
        assert min(a.right, b.right) <= max(a.x, b.x) or min(a.bottom, b.bottom) <= max(a.y, b.y)
