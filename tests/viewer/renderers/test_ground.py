import numpy as np
import pytest

from bikes.dunes.terrain.kinds import OBSTACLE_KINDS
from bikes.viewer.renderers.base import View
from bikes.viewer.renderers.dunes.camera import Camera
from bikes.viewer.renderers.dunes.ground import draw_ground, draw_obstacle_backdrops
from bikes.viewer.renderers.dunes.markers import draw_markers
from bikes.viewer.renderers.dunes.scenery import compute_scenery
from tests.viewer.renderers.scenes import create_track_config, render_pixels, sample_pixels


def build_obstacle(kind, size_name="typical_size"):
    track = create_track_config(kind, getattr(OBSTACLE_KINDS[kind], size_name)).build()
    return track, track.get_obstacles(0, track.length)[0]


def render_coverage(surface, camera, track, draw_layer):
    """Return which pixels `draw_layer` covers: the frame starts black."""
    scenery = compute_scenery(track, 0)
    return render_pixels(surface, lambda canvas: draw_layer(canvas, camera, track, scenery)).any(2)


@pytest.mark.parametrize("size_name", ["min_size", "typical_size", "max_size"])
@pytest.mark.parametrize("kind", OBSTACLE_KINDS)
def test_ground_is_drawn_up_to_its_surface_without_holes(surface, kind, size_name):
    track, obstacle = build_obstacle(kind, size_name)
    camera = Camera(complex((obstacle.start + obstacle.end) / 2, -5), View(zoom=0.4))
    is_covered = render_coverage(surface, camera, track, draw_ground)
    xs = np.linspace(*camera.get_x_range(), 1280)[:, None] + np.linspace(-0.5, 0.5, 9)
    surface_rows, rows = camera.project_ground(track, xs).imag, np.arange(720)[:, None]
    assert is_covered[rows > surface_rows.max(axis=1) + 1].all()
    assert not is_covered[rows < surface_rows.min(axis=1) - 7].any()


def test_boulders_are_drawn_as_they_collide(surface):
    track, obstacle = build_obstacle("boulders", "max_size")
    directions = np.exp(1j * np.linspace(0, np.pi, 20))
    for x, y, radius in obstacle.circles:
        camera = Camera(complex(x, y), View())
        is_covered = render_coverage(surface, camera, track, draw_obstacle_backdrops)
        inner, outer = (complex(x, y) + (radius + gap) * directions for gap in (-0.05, 0.07))
        assert sample_pixels(is_covered, camera.project(inner)).all()
        assert not sample_pixels(is_covered, camera.project(outer)).any()


def test_arch_covers_its_collision_shape_and_leaves_the_passage_open(surface):
    track, obstacle = build_obstacle("arch")
    corners = np.array([complex(*vertex) for vertex in obstacle.arch.vertices])
    camera = Camera(corners.mean(), View())
    is_covered = render_coverage(surface, camera, track, draw_obstacle_backdrops)
    outline = np.linspace(corners, np.roll(corners, 1), 20)
    assert sample_pixels(is_covered, camera.project(np.linspace(outline, corners.mean(), 20))).all()
    below_ceiling = np.linspace(corners[0], corners[1], 20)[1:-1] - 0.1j
    passage = np.linspace(below_ceiling, below_ceiling.real, 10)
    assert not sample_pixels(is_covered, camera.project(passage)).any()


@pytest.mark.parametrize("distance", range(0, 3000, 200))
def test_ground_materials_differ_in_every_scenery(distance):
    ground = compute_scenery(build_obstacle("gap")[0], distance).ground
    for material in ground.rock, ground.soft_sand, ground.slick_rock:
        assert np.linalg.norm(material[1:3] - ground.sand[1:3], axis=1).max() > 0.12


def test_no_sign_stands_in_a_pit(surface, monkeypatch):
    track, obstacle = build_obstacle("gap", "max_size")
    middle, bases = (obstacle.pit.left + obstacle.pit.right) / 2, []
    camera = Camera(complex(middle, obstacle.pit.rim), View(zoom=0.3))

    def draw_signs(canvas):
        monkeypatch.setattr(canvas, "draw_lines", lambda base, *_: bases.append(base))
        draw_markers(canvas, camera, track, record=middle)

    surface.render_image(draw_signs)
    assert len(bases) >= 3  # the record, the warning and a distance
    assert max(base.imag for base in bases) <= camera.project(camera.focus).imag + 1
