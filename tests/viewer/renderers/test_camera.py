import numpy as np
import pytest

from bikes.viewer.graphics.canvas import Rect
from bikes.viewer.renderers.base import View
from bikes.viewer.renderers.dunes.camera import Camera
from bikes.viewer.renderers.dunes.framing import compute_shot
from tests.viewer.renderers.scenes import create_playback, create_track_config

_PANELS_TOP = 720 - 230  # units


def settle_camera(track, position):
    camera = Camera(position, View())
    for _ in range(200):
        camera.follow_shot(compute_shot(track, position, 0j), 0, 0.05)
    return camera


@pytest.mark.parametrize("speed", [1, 8, 16])
@pytest.mark.parametrize(("kind", "size"), [("drop", 12), ("gap", 3), ("boulders", 0.2)])
def test_bike_stays_clear_of_the_panels_at_any_playback_speed(kind, size, speed):
    playback = create_playback(create_track_config(kind, size))
    camera, points, seconds = Camera(1j, View()), [], speed / 30
    while playback.active and camera.focus.real < 100:
        playback.advance(seconds)
        snapshot = playback.take_snapshot()
        position, velocity = complex(*snapshot.poses[0, :2]), snapshot.followed_bike.velocity
        shot = compute_shot(playback.track, position, velocity)
        camera.follow_shot(shot, 0, seconds)
        points.append(camera.project(shot.position))
    assert camera.focus.real > 62
    assert all(map(Rect(400, 100, 400, _PANELS_TOP - 130).contains, points))


@pytest.mark.parametrize(("kind", "size"), [("drop", 10), ("gap", 16)])
def test_landing_is_in_view_before_the_takeoff(kind, size):
    track = create_track_config(kind, size).build()
    (obstacle,) = track.get_obstacles(0, track.length)
    camera = settle_camera(track, complex(obstacle.start, 1))
    landing = camera.project_ground(track, np.array(obstacle.cliff[1] + 2))
    assert Rect(0, 90, 1280, 460).contains(landing)


def test_camera_stays_at_the_rim_while_a_bike_lies_in_a_pit():
    track = create_track_config("gap", 10).build()
    pit = track.get_obstacles(0, track.length)[0].pit
    x = (pit.left + pit.right) / 2
    camera = settle_camera(track, complex(x, track.get_height(x) + 1))
    assert camera.focus.imag == pytest.approx(pit.rim, abs=1)
